#include "evidence/sheet.h"

#include "evidence/mark_shapes.h"
#include "image/warp.h"

namespace hushpage::evidence {

namespace {

Shapes shapes_at(const std::vector<Box>& marks, double letter, std::size_t fewest_letters) {
  std::vector<Box> small;
  std::vector<Box> large;
  std::vector<Box> letters;
  for (const Box& mark : marks) {
    const double longer = std::max(mark.width(), mark.height());
    const bool is_large =
        mark.height() > 8 * letter || (mark.width() > 14 * letter && mark.height() > 3 * letter);
    if (longer >= 0.22 * letter) (is_large ? large : small).push_back(mark);
    if (!is_large && mark.height() >= 0.7 * letter && mark.width() >= 0.12 * letter)
      letters.push_back(mark);
  }
  std::ranges::sort(letters, {}, &Box::top);
  Shapes shapes;
  for (const Box& group : group_marks(small, 2.4 * letter, 0)) {
    double tallest = 0;
    std::size_t count = 0;
    for (auto mark = std::ranges::lower_bound(letters, group.top - 1, {}, &Box::top);
         mark != letters.end() && mark->top < group.bottom; ++mark) {
      if (!group.contains(mark->centre())) continue;
      tallest = std::max(tallest, mark->height());
      count += static_cast<std::size_t>(
          std::clamp(mark->width() / mark->height(), 1.0, 3.0));  // Joined letters.
    }
    if (count < fewest_letters) continue;
    (group.height() < 2.2 * tallest ? shapes.lines : large).push_back(group);
  }
  shapes.drawings = group_marks(large, 3 * letter, 3 * letter);
  return shapes;
}

}  // namespace

// Beside large print, a caption's letters would pass for dust. Unlike dust, they stand upright.
Shapes shapes_of(const std::vector<Box>& marks, double letter, std::size_t fewest_letters) {
  constexpr std::ptrdiff_t kFewestUpright = 4;
  Shapes shapes = shapes_at(marks, letter, fewest_letters);
  std::vector<Box> rest;
  std::ranges::copy_if(marks, std::back_inserter(rest), [&](const Box& mark) {
    return mark.height() < letter && std::ranges::none_of(shapes.lines, [&](const Box& line) {
             return line.contains(mark.centre());
           });
  });
  rest = without_dotted_lines(std::move(rest));
  const double small = std::max(letter_of(rest, {}), letter / 5);
  for (const Box& line : shapes_at(rest, small, kFewestUpright).lines) {
    if (std::ranges::count_if(rest, [&](const Box& mark) {
          return line.contains(mark.centre()) &&
                 mark.height() > std::max(1.15 * mark.width(), line.height() / 2);
        }) >= kFewestUpright)
      shapes.lines.push_back(line);
  }
  return shapes;
}

std::vector<Box> stretches_of(const std::vector<Box>& marks, double letter,
                              std::size_t fewest_letters) {
  std::vector<Box> small;
  std::ranges::copy_if(marks, std::back_inserter(small), [&](const Box& mark) {
    return std::min(mark.width(), mark.height()) < 8 * letter &&
           std::max(mark.width(), mark.height()) < 30 * letter;
  });
  std::ranges::sort(small, {}, &Box::top);
  std::vector<Box> stretches = group_marks(small, 1.5 * letter, 1.5 * letter);
  std::erase_if(stretches, [&](const Box& group) {
    double letters = 0;
    for (auto mark = std::ranges::lower_bound(small, group.top - 1, {}, &Box::top);
         mark != small.end() && mark->top < group.bottom; ++mark) {
      const auto [shorter, longer] = std::minmax({mark->width(), mark->height()});
      if (shorter >= 0.6 * letter && group.contains(mark->centre()))
        letters += std::min(longer / shorter, 2.0);  // Joined letters.
    }
    return letters < static_cast<double>(fewest_letters);
  });
  return stretches;
}

Sheet::Sheet(const GreyImage& levelled, double levelled_letter, const Box& page, double text_angle,
             double zoom)
    : frame(page.right, page.bottom, text_angle), letter(levelled_letter * zoom) {
  const Box pixels = extent_of(levelled);
  const Affine to_page = Affine::scale(page.right / pixels.right, page.bottom / pixels.bottom);
  const Frame turned(pixels.right, pixels.bottom, text_angle);
  const Affine onto = turned.from_page.then(Affine::scale(zoom, zoom));
  to_frame = onto.inverse().then(to_page).then(frame.from_page);
  ink = separate_ink(text_angle == 0 && zoom == 1
                         ? levelled
                         : warp(levelled, onto, turned.width * zoom, turned.height * zoom),
                     letter);
}

GreyImage Sheet::cut_out(const Box& box, Affine& onto) const {
  const Box part = PixelBox(box.padded(2, 2), ink.writing).box();
  const double margin = std::round(letter);
  onto = Affine::shift(margin - part.left, margin - part.top);
  return warp(warp(ink.writing, Affine::shift(-part.left, -part.top), part.width(), part.height()),
              Affine::shift(margin, margin), part.width() + 2 * margin, part.height() + 2 * margin);
}

std::vector<Box> Sheet::writing_among(std::vector<Box> marks) const {
  std::erase_if(marks, [&](const Box& mark) {
    const bool is_long = std::max(mark.width(), mark.height()) > 2.2 * letter;
    const bool is_box = std::min(mark.width(), mark.height()) > letter;
    return is_solid(ink.writing, mark, letter) ||
           ((is_long || is_box) && is_made_of_rules(ink.writing, mark));
  });
  return marks;
}

void Sheet::describe(const Shapes& unread, Evidence& evidence) const {
  for (const Box& rule : ink.rules) evidence.rules.push_back(to_frame.bounds(rule));
  const auto add = [&](Blot::Kind kind, const Box& box) {
    evidence.unread.push_back({kind, on_page(box), to_frame.bounds(box)});
  };
  for (const Box& code : ink.postal_codes) add(Blot::Kind::postal_code, code);
  std::vector<Box> pictures = unread.drawings;
  // The edges of a photographed sheet.
  std::erase_if(pictures, [sheet = extent_of(ink.writing), this](const Box& box) {
    const bool is_tall = box.height() > 0.7 * sheet.bottom && box.width() < 0.3 * sheet.right;
    const bool is_wide = box.width() > 0.7 * sheet.right && box.height() < 0.3 * sheet.bottom;
    const Box inner = sheet.padded(-0.05 * sheet.right, -0.05 * sheet.bottom);
    if (std::min(box.width(), box.height()) < 2.5 * letter) return true;  // What is left of a rule.
    return ((is_tall && (box.left < inner.left || box.right > inner.right)) ||
            (is_wide && (box.top < inner.top || box.bottom > inner.bottom))) &&
           share_of_ink(ink.writing, box) < 0.05;
  });
  pictures.insert(pictures.end(), ink.pictures.begin(), ink.pictures.end());
  pictures = group_marks(pictures, letter, letter);
  for (const Box& picture : pictures) add(Blot::Kind::picture, picture);
  for (const Box& line : unread.lines) {
    // A photograph's grain forms lines too.
    if (std::ranges::none_of(ink.pictures,
                             [&](const Box& picture) { return picture.contains(line.centre()); }))
      add(Blot::Kind::text, line);
  }
}

}  // namespace hushpage::evidence
