#include "evidence/drawn_marks.h"

#include <optional>

#include "text/unicode.h"

namespace hushpage::evidence {
namespace {

using Kind = Drawing::Kind;

constexpr std::size_t kMostMarks = 2000;  // More are a chart's points.

bool is_square(const Box& box) { return std::abs(box.width() - box.height()) < 0.2 * box.height(); }

// The nearest word on its line, after it or before it, within `reach` ems.
const PageWord* word_beside(const Box& box, bool is_after, double reach, const Evidence& evidence) {
  const PageWord* nearest = nullptr;
  for (const PageWord& word : evidence.words) {
    const double gap = is_after ? word.box.left - box.right : box.left - word.box.right;
    if (gap < -0.1 * word.size || gap > reach * word.size ||
        std::abs(word.box.centre().y - box.centre().y) > 0.5 * word.size)
      continue;
    reach = std::max(gap, 0.0) / word.size;
    nearest = &word;
  }
  return nearest;
}

void add_mark(const char* text, const Box& box, const PageWord* beside, Evidence& evidence) {
  const Box band =
      beside == nullptr ? box : Box{box.left, beside->box.top, box.right, beside->box.bottom};
  PageWord mark{text, evidence.frame.from_page.inverse()(corners_of(box)), band, band.height()};
  if (beside != nullptr) mark.tag = beside->tag;
  evidence.words.push_back(std::move(mark));
}

bool is_tick(const PageWord& word) {
  // ZapfDingbats has its ticks at the codes of digits.
  return count_code_points(word.text) == 1 &&
         (!has_letter_or_digit(word.text) || word.text == "x" || word.text == "X" ||
          !word.is_sound());
}

// An outline of a letter's size beside a word. A legend's swatch is filled with a colour, and the
// boxes of a comb have neighbours.
std::optional<CheckBox> drawn_box(const Drawing& outline, const std::vector<Drawing>& small,
                                  const Evidence& evidence) {
  const Box& box = outline.box;
  const PageWord* label = word_beside(box, true, 2, evidence);
  if (label == nullptr) label = word_beside(box, false, 4, evidence);
  if (label == nullptr || box.height() < 0.55 * label->size || box.height() > 1.8 * label->size)
    return std::nullopt;
  // A browser paints a ticked box in colour, with no outline.
  const auto is_pale_tick = [&](const Drawing& other) {
    return other.kind == Kind::shape && other.colour == 0xFFFFFF &&
           box.contains(other.box.centre()) && other.box.area() < 0.7 * box.area();
  };
  if (outline.kind == Kind::fill)
    return std::ranges::any_of(small, is_pale_tick) ? std::optional(CheckBox{box, true})
                                                    : std::nullopt;
  CheckBox result{box};
  for (const Drawing& other : small) {
    if (&other == &outline || other.box.shared_area(box.padded(2, 0)) == 0) continue;
    const bool is_as_large = other.box.area() > 0.8 * box.area();
    if (other.kind == Kind::frame && !box.contains(other.box.centre())) return std::nullopt;
    if (other.kind == Kind::fill && is_as_large && other.colour != 0 &&
        (other.colour & 0xE0E0E0) != 0xE0E0E0)
      return std::nullopt;
    result.is_checked |= (other.kind == Kind::shape && other.colour != 0xFFFFFF) ||
                         (other.kind == Kind::fill && other.colour == 0);
  }
  for (const PageWord& word : evidence.words) {
    if (!box.contains(word.box.centre())) continue;
    if (!is_tick(word)) return std::nullopt;
    result.is_checked = true;
  }
  return result;
}

bool is_bullet(const Box& box, const PageWord* next, const Evidence& evidence) {
  return next != nullptr && box.height() > 0.2 * next->size && box.height() < 0.45 * next->size &&
         next->box.left - box.right > 0.25 * next->size &&
         word_beside(box, false, 1.2, evidence) == nullptr;
}

}  // namespace

void read_drawn_marks(std::vector<CheckBox> fields, std::vector<Drawing>& drawings,
                      Evidence& evidence) {
  constexpr double kLargest = 30;  // In points.
  std::vector<Drawing> small;
  std::ranges::copy_if(drawings, std::back_inserter(small), [](const Drawing& drawing) {
    return drawing.kind != Kind::rule && drawing.kind != Kind::image &&
           std::max(drawing.box.width(), drawing.box.height()) < kLargest;
  });
  if (small.size() > kMostMarks) small.clear();
  std::vector<Box> taken;
  const auto is_taken = [&](const Box& box) {
    return std::ranges::any_of(taken, [&](const Box& mark) {
      return mark.contains(box.centre()) && box.width() < 2 * mark.width();
    });
  };
  for (const CheckBox& field : fields) taken.push_back(field.box);
  for (const Drawing& drawing : small) {
    if (drawing.kind == Kind::shape || !is_square(drawing.box) || is_taken(drawing.box)) continue;
    if (const std::optional<CheckBox> box = drawn_box(drawing, small, evidence)) {
      fields.push_back(*box);
      taken.push_back(box->box);
    }
  }
  std::erase_if(evidence.words, [&](const PageWord& word) {
    return count_code_points(word.text) == 1 && is_taken(word.box);
  });
  for (const auto& [box, is_checked] : fields)
    add_mark(is_checked ? "☒" : "☐", box, word_beside(box, true, 3, evidence), evidence);
  for (const Drawing& drawing : small) {
    if (!is_square(drawing.box) || is_taken(drawing.box)) continue;
    const PageWord* next = word_beside(drawing.box, true, 2, evidence);
    if (!is_bullet(drawing.box, next, evidence) || drawing.colour != next->face.colour) continue;
    add_mark("•", drawing.box, next, evidence);
    taken.push_back(drawing.box);
  }
  std::erase_if(drawings, [&](const Drawing& drawing) { return is_taken(drawing.box); });
}

}  // namespace hushpage::evidence
