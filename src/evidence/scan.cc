#include "evidence/scan.h"

#include "evidence/coloured_areas.h"
#include "evidence/faint_ink.h"
#include "evidence/mark_shapes.h"
#include "evidence/photo.h"
#include "image/warp.h"
#include "text/unicode.h"

namespace hushpage::evidence {
namespace {

using Mapping = std::function<Point(Point)>;

// OCR finds a letter or two in any picture, and in a desk's grain.
bool is_real_word(const PageWord& word) {
  return word.confidence > 0.75F && count_code_points(skeleton_of(word.text)) >= 4;
}

// With print on it, it is a coloured panel.
void add_picture(const Quad& outline, Evidence& evidence) {
  Box box = bounds_of(evidence.frame.from_page(outline));
  const auto is_inside = [&](const auto& item) { return box.contains(item.box.centre()); };
  if (std::ranges::any_of(evidence.words, [&](const PageWord& word) {
        return is_inside(word) && is_real_word(word);
      }))
    return;
  for (const Blot& blot : evidence.unread) {
    if (blot.kind == Blot::Kind::picture && is_inside(blot)) box = box.joined(blot.box);
  }
  std::erase_if(evidence.unread, [&](const Blot& blot) {
    return is_inside(blot) &&
           (blot.kind == Blot::Kind::picture || blot.box.width() < 4 * blot.box.height());
  });
  std::erase_if(evidence.words, [&](const PageWord& word) {
    return is_inside(word) && count_code_points(word.text) < 3;
  });
  evidence.unread.push_back(
      {Blot::Kind::picture, evidence.frame.from_page.inverse()(corners_of(box)), box});
}

void read_flat(const Image& pixels, const PageOcr& ocr, const PageOcr::Known& known,
               const Observer& observer, Evidence& evidence) {
  const GreyImage levelled = level_with_faint_ink(pixels);
  const double of_layer = kLetterPerEm * known.em * extent_of(pixels).right / evidence.width;
  const double letter = known.text_angle && of_layer > 0 ? std::clamp(of_layer, 3.0, 400.0)
                                                         : letter_on(levelled, of_layer);
  ocr.read(levelled, letter, known, observer, evidence);
  const Affine to_page = Affine::scale(evidence.width / extent_of(pixels).right,
                                       evidence.height / extent_of(pixels).bottom);
  for (const Box& area : coloured_areas(pixels, letter))
    add_picture(to_page(corners_of(area)), evidence);
}

// The rectangle around a quad that perspective has skewed.
Quad mapped(Quad quad, const Mapping& to_page) {
  for (Point& corner : quad) corner = to_page(corner);
  const Affine onto = Affine::turn(angle_of(quad));
  return onto(corners_of(bounds_of(onto.inverse()(quad))));
}

// Moves what was read elsewhere onto the page.
void add_mapped(Evidence read, const Mapping& to_page, Evidence& evidence) {
  const Affine from_frame = read.frame.from_page.inverse();
  const auto in_frame = [&](const Box& box) {
    return bounds_of(evidence.frame.from_page(mapped(from_frame(corners_of(box)), to_page)));
  };
  for (PageWord& word : read.words) {
    const Quad band = mapped(from_frame(corners_of(word.box)), to_page);
    const double height = std::hypot(band[3].x - band[0].x, band[3].y - band[0].y);
    word.size *= height / word.box.height();
    word.outline = mapped(word.outline, to_page);
    word.box = in_frame(word.box);
    word.box = word.box.padded(0, (height - word.box.height()) / 2);
    evidence.words.push_back(std::move(word));
  }
  for (const Box& rule : read.rules) evidence.rules.push_back(in_frame(rule));
  for (const auto& [kind, outline, box] : read.unread)
    evidence.unread.push_back({kind, mapped(outline, to_page), in_frame(box)});
  for (const auto& [box, is_flourished] : read.scrawls)
    evidence.scrawls.push_back({in_frame(box), is_flourished});
}

}  // namespace

double letter_on(const GreyImage& levelled, double otherwise) {
  constexpr double kSmallestFrame = 24;
  std::vector<Box> marks = marks_of(levelled);
  std::erase_if(marks, [&](const Box& mark) {
    return std::min(mark.width(), mark.height()) > kSmallestFrame && mark.width() > mark.height() &&
           is_made_of_rules(levelled, mark);
  });
  const double of_ink = letter_of(marks, extent_of(levelled));
  const double usual = extent_of(levelled).bottom / 170;
  return std::clamp(of_ink > 0 ? of_ink : otherwise > 0 ? otherwise : usual, 3.0, 400.0);
}

void read_scan(const Image& pixels, const PageOcr& ocr, const PageOcr::Known& known,
               const Observer& observer, Evidence& evidence) {
  const auto sheet = known.text_angle ? std::nullopt : PhotographedSheet::find(pixels);
  if (!sheet) return read_flat(pixels, ocr, known, observer, evidence);
  const auto read = [&](const Image& image) {
    Evidence result{extent_of(image).right, extent_of(image).bottom};
    read_flat(image, ocr, {}, observer, result);
    return result;
  };
  const Affine to_page = Affine::scale(evidence.width / extent_of(pixels).right,
                                       evidence.height / extent_of(pixels).bottom);
  const Mapping from_sheet = [&](Point point) { return to_page(sheet->in_photo(point)); };
  Evidence own = read(sheet->straighten(pixels));
  // A shadow may pass for the sheet's edge, and then cuts through its lines.
  const Box inner{0, 0, own.width, own.height};
  const auto is_cut = [&](const PageWord& word) {
    const Box room = bounds_of(word.outline).padded(word.size / 5, word.size / 5);
    return word.is_plausible() && word.text.size() > 1 && room.joined(inner) != inner;
  };
  if (std::ranges::any_of(own.words, is_cut))
    return read_flat(pixels, ocr, known, observer, evidence);
  const Box middle_line{0, own.frame.height / 2, own.frame.width, own.frame.height / 2 + 1};
  evidence.frame = {
      evidence.width, evidence.height,
      angle_of(mapped(own.frame.from_page.inverse()(corners_of(middle_line)), from_sheet))};
  evidence.ocr_engine = own.ocr_engine;
  evidence.ocr_languages = own.ocr_languages;
  add_mapped(std::move(own), from_sheet, evidence);
  // What seemed a desk may be another paper, or the rest of a poster.
  if (Evidence around = read(sheet->without_sheet(pixels));
      std::ranges::any_of(around.words, is_real_word))
    add_mapped(std::move(around), to_page, evidence);
}

}  // namespace hushpage::evidence
