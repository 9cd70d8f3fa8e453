#include "layout/fragments.h"

#include <map>

#include "layout/box_index.h"
#include "layout/wording.h"
#include "text/unicode.h"

namespace hushpage::layout {
namespace {

constexpr double kWidestSpace = 0.85;  // In ems. Columns can be as close as one.

bool share_a_line(const Box& a, const Box& b) {
  return a.overlap_down(b) > 0.5 * std::min(a.height(), b.height());
}

bool continues(const Evidence& page, const Fragment& fragment, const PageWord& word,
               const std::vector<Box>& uprights) {
  const PageWord& last = page.words[fragment.words.back()];
  const double gap = word.box.left - fragment.box.right;
  const double size = std::min(last.size, word.size);
  // Boxes from OCR lack the letters' side bearings.
  const double widest = fragment.words.size() == 1 && is_list_marker(last.text) ? 3
                        : word.origin == evidence::Origin::ocr                  ? 1.1
                                                                                : kWidestSpace;
  if (gap > widest * size || gap < -size || !share_a_line(last.box, word.box) ||
      !page.is_level(last) || !page.is_level(word))
    return false;
  // Text that flows around a picture comes close to its caption.
  const bool is_of_other_text = std::abs(&word - &last) > 2 && gap > 0.3 * size &&
                                fragment.words.size() > 3 && word.face.font != last.face.font &&
                                !last.text.ends_with(':');
  return !is_of_other_text && std::ranges::none_of(uprights, [&](const Box& rule) {
    return rule.centre().x > last.box.right - size / 8 &&
           rule.centre().x < word.box.left + size / 8 && rule.overlap_down(word.box) > size / 2;
  });
}

void absorb(Fragment& fragment, const Fragment& next) {
  if (next.words.size() > fragment.words.size()) fragment.size = next.size;
  fragment.words.insert(fragment.words.end(), next.words.begin(), next.words.end());
  fragment.box = fragment.box.joined(next.box);
}

// The gap between two columns goes on through the lines above and below. That between two words
// meets a word in one of them.
bool is_loose_space(const Evidence& page, const Fragment& left, const Fragment& right,
                    const std::vector<Box>& boxes, const BoxIndex& index) {
  const Box gap{left.box.right, left.box.top, right.box.left, left.box.bottom};
  const PageWord& last = page.words[left.words.back()];
  const PageWord& next = page.words[right.words[0]];
  if (right.words[0] != left.words.back() + 1 || gap.width() < 0 || gap.width() > 5 * left.size ||
      !share_a_line(left.box, right.box) || std::abs(last.size - next.size) > 0.1 * last.size ||
      (!is_in_lower_case(last.text) && !is_in_lower_case(next.text)))
    return false;
  std::array<Fragments, 2> neighbours;
  for (const std::size_t i : index.touching(gap.padded(6 * left.size, 1.1 * left.size))) {
    if (!share_a_line(boxes[i], gap))
      neighbours[boxes[i].top < gap.top ? 0 : 1].push_back({{}, boxes[i]});
  }
  return std::ranges::any_of(
             neighbours,
             [&](const Fragments& line) {
               const auto goes_on = [&](const Interval& gutter) {
                 return std::min(gutter.to, gap.right) - std::max(gutter.from, gap.left) >
                        0.7 * left.size;
               };
               return !line.empty() && box_of(line).overlap_across(gap) > 0.99 * gap.width() &&
                      std::ranges::none_of(gutters_of(line, 0), goes_on);
             }) &&
         std::ranges::none_of(neighbours, [&](const Fragments& line) {
           return std::ranges::any_of(line, [&](const Fragment& other) {
             return std::abs(other.box.left - gap.right) < 0.05 * left.size;
           });
         });
}

// A cell that nearly fills its column ends little more than a space before the next. That one still
// starts where the cells above and below it do.
Fragments parted_at_columns(const Evidence& page, Fragments fragments) {
  std::vector<Box> starts;
  for (const Band& band : bands_of(fragments)) {
    for (const Fragment& fragment : band.fragments) {
      const Box& box = fragment.box;
      if (box.left > band.fragments[0].box.right)
        starts.push_back({box.left, box.top, box.left, box.bottom});
    }
  }
  if (starts.size() < 2) return fragments;
  const BoxIndex index(starts);
  Fragments parts;
  for (const Fragment& fragment : fragments) {
    const auto gap_before = [&](std::size_t i) {
      return page.words[fragment.words[i]].box.left - page.words[fragment.words[i - 1]].box.right;
    };
    double space = 0.3 * fragment.size;
    std::vector<double> gaps;
    for (std::size_t i = 1; i < fragment.words.size(); ++i) gaps.push_back(gap_before(i));
    if (gaps.size() > 2) space = median_of(gaps);
    for (std::size_t i = 0; i < fragment.words.size(); ++i) {
      const PageWord& word = page.words[fragment.words[i]];
      const Fragment one{{fragment.words[i]}, word.box, fragment.size};
      const Box edge{word.box.left, word.box.top, word.box.left, word.box.bottom};
      const bool starts_cell =
          i == 0 || (gaps[i - 1] > 1.3 * space && word.origin == evidence::Origin::text_layer &&
                     !(i == 1 && is_list_marker(page.words[fragment.words[0]].text)) &&
                     index.touching(edge.padded(0.06 * word.size, 7 * word.size)).size() >= 2);
      starts_cell ? parts.push_back(one) : absorb(parts.back(), one);
    }
  }
  return parts;
}

double left_of(const Fragment& fragment) { return fragment.box.left; }
double middle_of(const Fragment& fragment) { return fragment.box.centre().y; }

}  // namespace

Fragments fragments_of(const Evidence& page, WordIds words) {
  std::vector<Box> uprights;
  std::ranges::copy_if(page.rules, std::back_inserter(uprights),
                       [](const Box& rule) { return rule.height() > rule.width(); });
  std::ranges::stable_sort(words, {}, [&](std::size_t id) { return page.words[id].box.left; });
  Fragments fragments;
  std::multimap<double, std::size_t> open;  // By the height of their last word.
  for (const std::size_t id : words) {
    const PageWord& word = page.words[id];
    const double y = word.box.centre().y;
    auto best = open.end();
    for (auto at = open.lower_bound(y - word.size);
         at != open.end() && at->first < y + word.size;) {
      if (word.box.left - fragments[at->second].box.right > 4 * fragments[at->second].size) {
        at = open.erase(at);
        continue;
      }
      if (continues(page, fragments[at->second], word, uprights) &&
          (best == open.end() || std::abs(at->first - y) < std::abs(best->first - y)))
        best = at;
      ++at;
    }
    if (best == open.end()) {
      open.emplace(y, fragments.size());
      fragments.push_back({{id}, word.box, word.size});
    } else {
      absorb(fragments[best->second], {{id}, word.box});
      open.emplace(y, best->second);
      open.erase(best);
    }
  }
  for (Fragment& fragment : fragments) fragment.size = size_of(page, fragment.words);
  return fragments;
}

Fragments phrases_of(const Evidence& page, WordIds words) {
  Fragments fragments = fragments_of(page, std::move(words));
  std::ranges::sort(fragments, {}, [](const Fragment& fragment) { return fragment.words[0]; });
  std::vector<Box> boxes;
  for (const Fragment& fragment : fragments) boxes.push_back(fragment.box);
  const BoxIndex index(boxes);
  Fragments phrases;
  for (std::size_t i = 0; i < fragments.size(); ++i) {
    if (i > 0 && is_loose_space(page, fragments[i - 1], fragments[i], boxes, index)) {
      absorb(phrases.back(), fragments[i]);
    } else {
      phrases.push_back(fragments[i]);
    }
  }
  return parted_at_columns(page, std::move(phrases));
}

std::vector<Band> bands_of(Fragments fragments) {
  std::ranges::stable_sort(fragments, {},
                           [](const Fragment& fragment) { return fragment.box.top; });
  std::vector<Band> bands;
  for (Fragment& fragment : fragments) {
    if (bands.empty() || bands.back().box.overlap_down(fragment.box) <
                             0.3 * std::min(fragment.size, bands.back().size))
      bands.push_back({{}, fragment.box, fragment.size});
    bands.back().box = bands.back().box.joined(fragment.box);
    bands.back().size = std::min(bands.back().size, fragment.size);
    bands.back().fragments.push_back(std::move(fragment));
  }
  for (Band& band : bands) std::ranges::stable_sort(band.fragments, {}, left_of);
  return bands;
}

Fragments fragments_in(std::span<const Band> bands) {
  Fragments fragments;
  for (const Band& band : bands)
    fragments.insert(fragments.end(), band.fragments.begin(), band.fragments.end());
  return fragments;
}

Fragments lines_of(Fragments fragments) {
  std::ranges::stable_sort(fragments, {}, middle_of);
  Fragments lines;
  for (auto first = fragments.begin(); first != fragments.end();) {
    const auto end = std::find_if(first + 1, fragments.end(), [&](const Fragment& next) {
      return !share_a_line(first->box, next.box);
    });
    std::ranges::stable_sort(first, end, {}, left_of);
    lines.push_back(*first);
    while (++first != end) absorb(lines.back(), *first);
  }
  return lines;
}

std::vector<Interval> gutters_of(const Fragments& fragments, double width) {
  std::vector<Interval> covered;
  for (const Fragment& fragment : fragments)
    covered.push_back({fragment.box.left, fragment.box.right});
  std::ranges::sort(covered, {}, &Interval::from);
  std::vector<Interval> gutters;
  double reach = covered.empty() ? 0 : covered.front().to;
  for (const Interval& next : covered) {
    if (next.from - reach >= width) gutters.push_back({reach, next.from});
    reach = std::max(reach, next.to);
  }
  return gutters;
}

Box box_of(const Fragments& fragments) {
  Box box = fragments.front().box;
  for (const Fragment& fragment : fragments) box = box.joined(fragment.box);
  return box;
}

WordIds words_of(const Fragments& fragments) {
  WordIds words;
  for (const Fragment& fragment : fragments)
    words.insert(words.end(), fragment.words.begin(), fragment.words.end());
  return words;
}

std::string text_of(const Evidence& page, const WordIds& words) {
  std::string text;
  for (const std::size_t id : words)
    text.append(text.empty() ? "" : " ").append(page.words[id].text);
  return text;
}

bool reads_right_to_left(const Evidence& page, const Fragments& fragments) {
  std::string text;
  for (const Fragment& fragment : fragments) {
    for (const std::size_t id : fragment.words) text += page.words[id].text;
  }
  return is_mostly_right_to_left(text);
}

Box level_box_of(const PageWord& word, double angle) {
  const Box ink = bounds_of(Affine::turn(-angle)(word.outline));
  return ink.padded(0, (word.size - ink.height()) / 2);
}

double size_of(const Evidence& page, const WordIds& words) {
  std::vector<double> sizes;
  for (const std::size_t id : words) sizes.push_back(page.words[id].size);
  return median_of(sizes);
}

}  // namespace hushpage::layout
