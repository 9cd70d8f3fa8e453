#include "evidence/gather.h"

#include "evidence/drawn_marks.h"
#include "evidence/faint_ink.h"
#include "evidence/hyphens.h"
#include "evidence/layer_words.h"
#include "evidence/picture_words.h"
#include "evidence/scan.h"
#include "evidence/scrawls.h"
#include "hushpage/error.h"
#include "image/warp.h"
#include "text/unicode.h"

namespace hushpage::evidence {
namespace {

// With fewer, the layer may be a stamp or a page number on a scan.
constexpr std::size_t kWordsOfATextPage = 20;
constexpr int kPalestInk = 239;
constexpr std::size_t kMarksWorthOcr = 600;

// A watermark runs at a slant.
double upright_angle_of(const LayerWords& layer) {
  return std::abs(std::remainder(layer.angle, 90)) < 10 ? layer.angle : 0;
}

bool has_body_text(const LayerWords& layer) {
  return layer.words.size() >= kWordsOfATextPage && upright_angle_of(layer) == layer.angle;
}

// The ink that the text layer does not account for.
struct Survey {
  Survey(const PageImage& page, const LayerWords& layer)
      : Survey(page, layer, level_with_faint_ink(without_layer(page)),
               kLetterPerEm * layer.median_size() * page.to_pixels().magnification()) {}
  Survey(const PageImage& page, const LayerWords& layer, const GreyImage& levelled, double letter)
      : sheet(levelled,
              has_body_text(layer) ? std::clamp(letter, 3.0, 400.0) : letter_on(levelled, letter),
              {0, 0, page.width, page.height}, upright_angle_of(layer), 1),
        marks(sheet.writing_among(sheet.ink.marks)),
        // A few marks on a born-digital page are bullets, boxes and logos.
        shapes(shapes_of(marks, sheet.letter, layer.words.empty() ? 1 : 3)),
        is_text_page(has_body_text(layer) && shapes.lines.size() < layer.words.size()) {}

  // A scan may be turned against the stamp on it, and then shows no lines.
  bool may_hold_print() const {
    constexpr std::size_t kLettersOfAWord = 5;
    return !shapes.lines.empty() || !stretches_of(marks, sheet.letter, kLettersOfAWord).empty();
  }

  Sheet sheet;
  std::vector<Box> marks;
  Shapes shapes;
  bool is_text_page;
};

void read_by_ocr(const PageImage& page, const LayerWords& layer, bool is_text_page,
                 const PageOcr& page_ocr, const Observer& observer, Evidence& evidence) {
  Image pixels;
  if (std::ranges::any_of(layer.words, needs_ocr)) pixels = without_layer(page);
  for (const PageWord& word : layer.words) {
    if (needs_ocr(word))
      copy_box(page.pixels, page.to_pixels().bounds(bounds_of(word.outline)).padded(2, 2), pixels);
  }
  const auto read = [&](std::optional<double> angle) {
    evidence = {evidence.width, evidence.height, evidence.frame};
    read_scan(pixels.bytes.empty() ? without_layer(page) : pixels, page_ocr,
              {angle, false, layer.median_size()}, observer, evidence);
  };
  read(is_text_page ? std::optional(layer.angle) : std::nullopt);
  // What OCR makes of a signature or a logo must not turn a short letter on its side.
  constexpr std::ptrdiff_t kWordsOfAScan = 4;
  if (!layer.words.empty() && evidence.frame.angle != upright_angle_of(layer) &&
      std::ranges::count_if(evidence.words, &PageWord::is_sound) < kWordsOfAScan)
    read(upright_angle_of(layer));
}

void add_drawings(const std::vector<Drawing>& drawings, Evidence& evidence) {
  for (const Drawing& drawing : drawings) {
    const auto [left, top, right, bottom] = drawing.box;
    constexpr double kHair = 0.3;
    if (drawing.kind == Drawing::Kind::frame) {
      for (const Box& side : {Box{left, top, right, top}, Box{left, bottom, right, bottom},
                              Box{left, top, left, bottom}, Box{right, top, right, bottom}})
        evidence.rules.push_back(side.padded(kHair, kHair));
    } else if (drawing.kind == Drawing::Kind::rule) {
      evidence.rules.push_back(drawing.box);
    } else {
      evidence.drawings.push_back(drawing);
    }
  }
}

// Its text layer holds its text, but for what some pictures may show.
bool is_born_digital(const PageImage& page, const LayerWords& layer) {
  double pictured = 0;
  for (const Drawing& drawing : page.layer.drawings)
    pictured += drawing.kind == Drawing::Kind::image ? drawing.box.area() : 0;
  constexpr std::size_t kMostWordsOfAStamp = 3;
  const bool may_be_scan =
      pictured > 0.6 * page.width * page.height || layer.words.size() <= kMostWordsOfAStamp;
  return 5 * std::ranges::count_if(layer.words, needs_ocr) < std::ssize(layer.words) &&
         (!may_be_scan || has_body_text(layer));
}

// A doubtful word gives way to what OCR made of the same ink. A sound one was lifted from the page
// before OCR, so what OCR found in its place lies under it, unless that is the same word again.
void add_layer(LayerWords layer, Evidence& evidence) {
  std::vector<PageWord> words;
  for (std::size_t i = 0; i < layer.words.size(); ++i) {
    PageWord& word = layer.words[i];
    word.box = bounds_of(evidence.frame.from_page(layer.bands[i]));
    const auto overlaps = [&](const PageWord& other) {
      return other.box.shared_area(word.box) > 0.4 * std::min(other.box.area(), word.box.area());
    };
    if (!word.is_sound() && std::ranges::any_of(evidence.words, [&](const PageWord& read) {
          return read.is_plausible() && overlaps(read);
        }))
      continue;
    std::erase_if(evidence.words, [&](const PageWord& read) {
      return overlaps(read) &&
             (!word.is_sound() || skeleton_of(read.text) == skeleton_of(word.text));
    });
    words.push_back(std::move(word));
  }
  std::ranges::move(evidence.words, std::back_inserter(words));
  evidence.words = std::move(words);
  evidence.hidden = std::move(layer.hidden);
}

// Every piece of ink becomes a word, a rule or a blot.
void read_all_ink(PageSource& source, int index, const PageImage& page, const LayerWords& layer,
                  const PageOcr& page_ocr, const Observer& observer, Ocr ocr, Evidence& evidence) {
  const bool has_doubts = std::ranges::any_of(layer.words, needs_ocr);
  const Image& rest = without_layer(page);
  if (!has_doubts && std::ranges::min(rest.bytes) > kPalestInk) return;
  // Without a text layer, all ink is for OCR, and a first look would only cost time.
  std::optional<Survey> seen;
  if (!layer.words.empty() || ocr == Ocr::if_much_text) seen.emplace(page, layer);
  const bool is_text_page = seen && seen->is_text_page;
  bool is_scanned = !seen || has_doubts || seen->may_hold_print();
  if (ocr == Ocr::if_much_text)
    is_scanned = seen->sheet.ink.marks.size() > std::max(kMarksWorthOcr, 2 * layer.words.size());
  try {
    if (is_scanned && source.is_scalable()) {
      read_by_ocr(source.render(index, {kOcrDpi, Ground::contrasting, !layer.words.empty()}), layer,
                  is_text_page, page_ocr, observer, evidence);
    } else if (is_scanned) {
      read_by_ocr(page, layer, is_text_page, page_ocr, observer, evidence);
    }
  } catch (const Error& error) {
    if (error.code() != ErrorCode::model) throw;
    if (!seen) seen.emplace(page, layer);
    evidence = {page.width, page.height, seen->sheet.frame};
    evidence.ocr_problem = error.what();
    is_scanned = false;
  }
  if (is_scanned) return;
  evidence.frame = seen->sheet.frame;
  evidence.scrawls = scrawls_on(seen->sheet, {}, layer.median_size());
  seen->sheet.describe(seen->shapes, evidence);
}

// A form's check box, ticked or not, is no writing that stayed unread.
void explain_check_boxes(const std::vector<CheckBox>& fields, Evidence& evidence) {
  constexpr double kLargest = 30;  // In points.
  for (const CheckBox& field : fields) {
    const Box box = field.box.padded(field.box.width() / 4, field.box.height() / 4);
    if (std::max(field.box.width(), field.box.height()) > kLargest) continue;
    const auto is_inside = [&](const Box& ink) { return box.joined(ink) == box; };
    std::erase_if(evidence.unread, [&](const Blot& blot) { return is_inside(blot.box); });
    std::erase_if(evidence.words,
                  [&](const PageWord& word) { return !word.is_sound() && is_inside(word.box); });
  }
}

}  // namespace

Evidence gather(PageSource& source, int index, const PageImage& page, const PageOcr& page_ocr,
                const Observer& observer, Ocr ocr) {
  LayerWords layer = words_of_layer(page.layer.glyphs);
  Evidence evidence{page.width, page.height, {page.width, page.height, layer.angle}};
  const bool trusts_file = ocr == Ocr::where_written && is_born_digital(page, layer);
  if (!trusts_file) read_all_ink(source, index, page, layer, page_ocr, observer, ocr, evidence);
  std::vector<Drawing> drawings = page.layer.drawings;
  for (Drawing& drawing : drawings) drawing.box = evidence.frame.from_page.bounds(drawing.box);
  if (trusts_file)
    read_pictures({source, index, page, layer, page_ocr, observer}, drawings, evidence);
  std::vector<CheckBox> fields = page.layer.check_boxes;
  for (CheckBox& field : fields) field.box = evidence.frame.from_page.bounds(field.box);
  explain_check_boxes(fields, evidence);
  add_layer(std::move(layer), evidence);
  find_own_hyphens(evidence.words);
  if (ocr == Ocr::where_written) read_drawn_marks(std::move(fields), drawings, evidence);
  if (trusts_file) add_drawings(drawings, evidence);
  evidence.links = page.layer.links;
  evidence.tags = page.layer.tags;
  return evidence;
}

bool mark_gaps(Evidence& evidence) {
  std::vector<double> sizes;
  sizes.reserve(evidence.words.size());
  for (const PageWord& word : evidence.words) sizes.push_back(word.size);
  const double em = median_of(sizes);
  for (const Blot& blot : evidence.unread) {
    const auto holds = [&](const Blot& other) {
      return other.kind == Blot::Kind::picture && other.box.contains(blot.box.centre());
    };
    if (em > 0 && blot.kind == Blot::Kind::text &&
        blot.box.width() > std::max(0.9 * em, blot.box.height()) &&
        std::ranges::none_of(evidence.unread, holds))
      evidence.words.push_back({"\uFFFD", blot.outline,
                                blot.box.padded(0, (em - blot.box.height()) / 2), em, Origin::ocr,
                                0});
  }
  return evidence.words.size() > sizes.size();
}

}  // namespace hushpage::evidence
