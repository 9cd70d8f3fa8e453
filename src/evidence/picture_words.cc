#include "evidence/picture_words.h"

#include "evidence/written_areas.h"
#include "hushpage/error.h"
#include "image/warp.h"
#include "text/bidi.h"

namespace hushpage::evidence {
namespace {

using AreaKind = WrittenArea::Kind;

// Reads an area as if it were a page, and gives the result in the places of `frame`.
Evidence read_area(const BornDigitalPage& page, const PageImage& sharp, const Box& area,
                   const Frame& frame) {
  const Image& pixels = without_layer(sharp);
  const PixelBox part(sharp.to_pixels().bounds(area), pixels);
  if (part.empty()) return {};
  const Box exact = sharp.to_pixels().inverse().bounds(part.box());
  const GreyImage levelled =
      level_paper(crop(pixels, part.left, part.top, part.width(), part.height()));
  const double letter = letter_of(marks_of(levelled), extent_of(levelled));
  Evidence read{exact.width(), exact.height()};
  if (letter == 0) return read;
  page.ocr.read(levelled, letter,
                {.text_angle = page.layer.angle,
                 .is_left_to_right = !has_right_to_left(text_of(page.layer.words)),
                 .is_figure = 2 * area.area() < sharp.width * sharp.height},
                page.observer, read);
  const Affine to_page = Affine::shift(exact.left, exact.top);
  const Affine to_frame = read.frame.from_page.inverse().then(to_page).then(frame.from_page);
  for (PageWord& word : read.words) {
    word.outline = to_page(word.outline);
    word.box = to_frame.bounds(word.box);
  }
  for (Box& rule : read.rules) rule = to_frame.bounds(rule);
  for (Blot& blot : read.unread)
    blot = {blot.kind, to_page(blot.outline), to_frame.bounds(blot.box)};
  return read;
}

bool reads_well(const Evidence& read) {
  double sure = 0;
  double rest = 0;
  for (const PageWord& word : read.words)
    (word.confidence > 0.75 ? sure : rest) += word.box.width();
  for (const Blot& blot : read.unread) rest += blot.kind == Blot::Kind::text ? blot.box.width() : 0;
  return sure > 2 * rest;
}

// A formula's signs are beyond OCR, so all its words are doubtful, and those that it lacks no loss.
void add_formula(Evidence read, const Box& box, double em, Evidence& evidence) {
  constexpr float kDoubtful = 0.7F;
  std::ranges::stable_sort(read.words, {}, [](const PageWord& word) { return word.box.left; });
  std::string text = text_of(read.words);
  text = text.empty() ? "\uFFFD" : std::string(trim(text));
  evidence.words.push_back({.text = std::move(text),
                            .outline = evidence.frame.from_page.inverse()(corners_of(box)),
                            .box = box.padded(0, (em - box.height()) / 2),
                            .size = em,
                            .origin = Origin::ocr,
                            .confidence = kDoubtful,
                            .face = {.is_mathematical = true}});
}

// False if the area stays a picture.
bool add_reading(Evidence read, AreaKind kind, const Box& box, double em, Evidence& evidence) {
  if (!read.ocr_engine.empty()) {
    evidence.ocr_engine = read.ocr_engine;
    evidence.ocr_languages = read.ocr_languages;
  }
  if (kind == AreaKind::formula) {
    add_formula(std::move(read), box, em, evidence);
    return true;
  }
  const bool is_large = box.area() > 0.4 * evidence.width * evidence.height;
  const bool is_text = kind == AreaKind::text && (reads_well(read) || is_large);
  for (PageWord& word : read.words) {
    if (is_text || (word.confidence > 0.75 && has_letter_or_digit(word.text)))
      evidence.words.push_back(std::move(word));
  }
  if (!is_text) return false;
  evidence.rules.insert(evidence.rules.end(), read.rules.begin(), read.rules.end());
  std::ranges::copy_if(read.unread, std::back_inserter(evidence.unread), [&](const Blot& blot) {
    return blot.kind == Blot::Kind::text || blot.box.area() < box.area() / 2;
  });
  return true;
}

}  // namespace

void read_pictures(const BornDigitalPage& page, std::vector<Drawing>& drawings,
                   Evidence& evidence) {
  const double em = page.layer.median_size();
  for (const Box& rule : rules_in_backgrounds(page.image, without_layer(page.image), em))
    evidence.rules.push_back(evidence.frame.from_page.bounds(rule));
  std::vector<Box> doubtful;
  for (const PageWord& word : page.layer.words) {
    if (needs_ocr(word) && !word.face.is_mathematical)
      doubtful.push_back(bounds_of(word.outline).padded(1, 1));
  }
  std::vector<WrittenArea> areas = written_areas(page.image, without_layer(page.image), em);
  for (const Box& box : group_marks(doubtful, em, em)) areas.push_back({box});
  if (areas.empty()) return;
  // Lifting the text layer takes a second drawing.
  const bool meets_text = std::ranges::any_of(areas, [&](const WrittenArea& area) {
    return std::ranges::any_of(page.image.layer.glyphs, [&](const Glyph& glyph) {
      return glyph.ink.shared_area(area.box) > 0;
    });
  });
  PageImage sharp = page.source.render(page.index, {kOcrDpi, Ground::contrasting, meets_text});
  for (const Box& box : sharp.layer.rest.bytes.empty() ? std::vector<Box>() : doubtful)
    copy_box(sharp.pixels, sharp.to_pixels().bounds(box), sharp.layer.rest);
  try {
    for (const auto& [area, kind] : areas) {
      const Box box = evidence.frame.from_page.bounds(area);
      if (!add_reading(read_area(page, sharp, area, evidence.frame), kind, box, em, evidence))
        continue;
      std::erase_if(drawings, [&](const Drawing& drawing) {
        return drawing.box.joined(box) == box && drawing.kind != Drawing::Kind::fill;
      });
    }
  } catch (const Error& error) {
    if (error.code() != ErrorCode::model) throw;
    evidence.ocr_problem = error.what();
  }
}

}  // namespace hushpage::evidence
