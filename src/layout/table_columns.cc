#include "layout/table_columns.h"

#include "layout/wording.h"
#include "text/unicode.h"

namespace hushpage::layout {
namespace {

constexpr double kNarrowestGutter = 0.4;  // In ems.

// The parts of the width that text covers, from the left. The lines with most cells come first, and
// whatever would close a gap that they leave is taken to span it.
std::vector<Interval> covered_parts(std::vector<Band> bands, double em) {
  std::ranges::stable_sort(bands, std::greater(), [&](const Band& band) {
    return gutters_of(band.fragments, kNarrowestGutter * em).size();
  });
  std::vector<Interval> parts;
  for (const Fragment& fragment : fragments_in(bands)) {
    const Box reach = fragment.box.padded(kNarrowestGutter * em, 0);
    const auto first = std::ranges::lower_bound(parts, reach.left, {}, &Interval::to);
    const auto end = std::ranges::upper_bound(parts, reach.right, {}, &Interval::from);
    if (first == end) {
      parts.insert(first, {fragment.box.left, fragment.box.right});
    } else if (first + 1 == end) {
      *first = {std::min(first->from, fragment.box.left), std::max(first->to, fragment.box.right)};
    }
  }
  return parts;
}

// The line with most cells may itself have one that spans, so each part is looked at again alone.
std::vector<Interval> finer_parts(const std::vector<Interval>& coarse,
                                  const std::vector<Band>& bands, double em) {
  std::vector<Interval> parts;
  for (const Interval& part : coarse) {
    std::vector<Band> own;
    std::size_t parted = 0;
    for (const Band& band : bands) {
      Fragments& fragments = own.emplace_back().fragments;
      std::ranges::copy_if(band.fragments, std::back_inserter(fragments),
                           [&](const Fragment& fragment) {
                             return fragment.box.left >= part.from && fragment.box.right <= part.to;
                           });
      parted += gutters_of(fragments, em).empty() ? 0 : 1;
    }
    std::ranges::copy(parted >= 3 ? covered_parts(own, em) : std::vector{part},
                      std::back_inserter(parts));
  }
  return parts;
}

// The index of the word before which a fragment parts at a gutter; 0 if it runs across. A cell that
// nearly fills its column ends only a space before the next, which still starts at its own edge.
std::size_t parting_at(const Evidence& page, const Fragment& fragment, const Interval& gutter) {
  double space = fragment.size;
  for (std::size_t i = 1; i < fragment.words.size(); ++i)
    space = std::min(space, -page.words[fragment.words[i]].box.overlap_across(
                                page.words[fragment.words[i - 1]].box));
  for (std::size_t i = 1; i < fragment.words.size(); ++i) {
    const double from = page.words[fragment.words[i - 1]].box.right;
    const double to = page.words[fragment.words[i]].box.left;
    const double em = fragment.size;
    // The spaces that OCR gives are uneven.
    const bool is_exact = page.words[fragment.words[i]].origin == evidence::Origin::text_layer;
    const bool is_at_edge =
        std::abs(to - gutter.to) < 0.06 * em ||
        (to - from > 1.25 * space && from < gutter.to && to > gutter.from - em / 2);
    if ((is_exact && is_at_edge) || (to - from > (is_exact ? 0.5 : 0.9) * em &&
                                     to > gutter.from + 0.2 * em && from < gutter.to - 0.2 * em))
      return i;
  }
  return 0;
}

bool crosses(const Fragment& fragment, const Interval& gap) {
  const double slack =
      gap.width() == 0 ? -0.2 * fragment.size : std::min(0.3 * fragment.size, gap.width() / 2);
  return fragment.box.left < gap.from + slack && fragment.box.right > gap.to - slack;
}

struct Votes {
  std::size_t both = 0;     // Bands with text in the columns on both sides.
  std::size_t against = 0;  // Bands that run across.
  std::size_t markers = 0;  // Bands with only a bullet or a sign before it.
  std::array<std::size_t, 2> last_used{};
};

Votes votes_on(const Evidence& page, const std::vector<Band>& bands, Interval left,
               Interval right) {
  Votes votes;
  const Interval gutter{left.to, right.from};
  for (std::size_t i = 0; i < bands.size(); ++i) {
    std::array<bool, 2> is_used{};
    bool is_crossed = false;
    for (const Fragment& fragment : bands[i].fragments) {
      is_crossed |= crosses(fragment, gutter) && parting_at(page, fragment, gutter) == 0;
      const bool is_left = fragment.box.left < left.to && fragment.box.right > left.from;
      is_used[0] |= is_left;
      is_used[1] |= fragment.box.left < right.to && fragment.box.right > right.from;
      const std::string text = is_left ? text_of(page, fragment.words) : "";
      votes.markers += text == "$" || text == "€" || text == "£" || text == "•" ? 1 : 0;
    }
    votes.against += is_crossed ? 1 : 0;
    votes.both += is_used[0] && is_used[1] && !is_crossed ? 1 : 0;
    for (const std::size_t side : {0, 1}) {
      if (is_used[side] && !is_crossed) votes.last_used[side] = i;
    }
  }
  return votes;
}

bool is_drawn_beside(const Fragment& fragment, double x, const Borders& borders) {
  return std::ranges::any_of(
             borders.down,
             [&](const Box& border) {
               return border.padded(fragment.size / 2, 0).contains({x, fragment.box.centre().y});
             }) ||
         std::ranges::any_of(borders.joints, [&](const Point& joint) {
           return std::abs(joint.x - x) < fragment.size / 2 && joint.y > fragment.box.centre().y &&
                  joint.y < fragment.box.bottom + fragment.size;
         });
}

std::vector<double> drawn_divides(const Evidence& page, const std::vector<Band>& bands,
                                  const Borders& borders, double em) {
  std::vector<double> middles;
  for (const std::size_t id : words_of(fragments_in(bands)))
    middles.push_back(page.words[id].box.centre().x);
  std::ranges::sort(middles);
  std::vector<double> xs;
  const Fragments fragments = fragments_in(bands);
  // A short border may belong to one row, and pass through the words of the others.
  const auto add = [&](double x) {
    const auto cut = std::ranges::count_if(fragments, [&](const Fragment& fragment) {
      return fragment.box.left + em / 2 < x && x < fragment.box.right - em / 2 &&
             !is_drawn_beside(fragment, x, borders);
    });
    if (cut <= 2 || 10 * cut <= std::ssize(bands)) xs.push_back(x);
  };
  for (const Box& border : borders.down) add(border.centre().x);
  for (const Point& joint : borders.joints) add(joint.x);
  std::ranges::sort(xs);
  // Two borders with no word between them are one, unless they leave room for an empty column.
  const auto words_before = [&](double x) {
    return std::ranges::lower_bound(middles, x) - middles.begin();
  };
  std::vector<double> kept;
  for (const double x : xs) {
    if (kept.empty() || x - kept.back() > 2 * em ||
        (x - kept.back() > em / 2 && words_before(x) > words_before(kept.back())))
      kept.push_back(x);
  }
  std::erase_if(kept, [&](double x) {
    return words_before(x) == 0 || words_before(x) == std::ssize(middles);
  });
  return kept;
}

Fragment part_of(const Evidence& page, std::span<const std::size_t> words, double size) {
  Fragment part{{words.begin(), words.end()}, page.words[words[0]].box, size};
  for (const std::size_t id : words) part.box = part.box.joined(page.words[id].box);
  return part;
}

// 0 if it runs across.
std::size_t parting_at(const Evidence& page, const Fragment& fragment, const Divide& divide,
                       const Borders& borders) {
  if (!divide.is_drawn()) return parting_at(page, fragment, divide.gap);
  const double x = divide.gap.from;
  const auto after = std::ranges::find_if(
      fragment.words, [&](std::size_t id) { return page.words[id].box.centre().x > x; });
  if (after == fragment.words.begin() || after == fragment.words.end()) return 0;
  const double gap = page.words[*after].box.left - page.words[*(after - 1)].box.right;
  return gap > 0.5 * fragment.size || is_drawn_beside(fragment, x, borders)
             ? static_cast<std::size_t>(after - fragment.words.begin())
             : 0;
}

bool is_drawn_in(const Interval& gap, const std::vector<double>& drawn, double em) {
  return std::ranges::any_of(drawn, [&](double x) { return x > gap.from - em && x < gap.to + em; });
}

// Joins the parts between which the lines show no gutter.
std::vector<Interval> columns_of(const Evidence& page, const std::vector<Band>& bands,
                                 const std::vector<Interval>& parts,
                                 const std::vector<double>& drawn, double em) {
  std::vector<Interval> columns{parts.front()};
  for (const Interval& right : std::span(parts).subspan(1)) {
    const Interval gap{columns.back().to, right.from};
    const Votes votes = votes_on(page, bands, columns.back(), right);
    // A heading that stands off its column makes no column of its own.
    const bool is_stray = votes.both == 0 && std::ranges::min(votes.last_used) < 2;
    const bool is_likely =
        !is_stray && 2 * votes.both >= votes.against && (votes.both > 1 || votes.against < 2);
    // Where borders are drawn, it takes more to believe in one that is not.
    const bool is_plain = 4 * votes.against <= votes.both && votes.both >= 3 &&
                          (gap.width() > em ? 5 : 2) * votes.both >= bands.size();
    if (is_drawn_in(gap, drawn, em) ||
        (2 * votes.markers <= votes.both && (drawn.empty() ? is_likely : is_plain))) {
      columns.push_back(right);
    } else {
      columns.back().to = right.to;
    }
  }
  return columns;
}

}  // namespace

std::vector<Divide> divides_of(const Evidence& page, const std::vector<Band>& bands,
                               const Borders& borders) {
  const double em = size_of(page, words_of(fragments_in(bands)));
  const std::vector<double> drawn = drawn_divides(page, bands, borders, em);
  std::vector<Interval> columns = columns_of(page, bands, covered_parts(bands, em), drawn, em);
  columns = columns_of(page, bands, finer_parts(columns, bands, em), drawn, em);
  std::vector<Divide> divides;
  divides.reserve(drawn.size());
  for (const double x : drawn) divides.push_back({{x, x}});
  for (std::size_t i = 1; i < columns.size(); ++i) {
    const Interval gap{columns[i - 1].to, columns[i].from};
    if (!is_drawn_in(gap, drawn, em)) divides.push_back({gap});
  }
  std::ranges::sort(divides, {}, [](const Divide& divide) { return divide.gap.from; });
  return divides;
}

std::vector<Slot> slots_of(const Evidence& page, const Band& band,
                           const std::vector<Divide>& divides, const Borders& borders) {
  Fragments parts;
  for (Fragment rest : band.fragments) {
    for (const Divide& divide : divides) {
      const std::size_t at =
          crosses(rest, divide.gap) ? parting_at(page, rest, divide, borders) : 0;
      if (at == 0) continue;
      parts.push_back(part_of(page, std::span(rest.words).first(at), rest.size));
      rest = part_of(page, std::span(rest.words).subspan(at), rest.size);
    }
    parts.push_back(std::move(rest));
  }
  std::ranges::stable_sort(parts, {}, [](const Fragment& part) { return part.box.left; });
  std::vector<Slot> slots;
  for (Fragment& part : parts) {
    Range columns;
    for (const Divide& divide : divides) {
      const bool is_across =
          crosses(part, divide.gap) &&
          !(divide.is_drawn() && is_drawn_beside(part, divide.gap.from, borders));
      const bool is_before = divide.gap.middle() < part.box.centre().x;
      columns.begin += is_before && !is_across ? 1 : 0;
      columns.end += is_before || is_across ? 1 : 0;
    }
    if (slots.empty() || columns.begin >= slots.back().cell.column + slots.back().cell.column_span)
      slots.push_back({{.column = columns.begin}});
    Cell& cell = slots.back().cell;
    cell.column_span = std::max(cell.column + cell.column_span, columns.end + 1) - cell.column;
    slots.back().fragments.push_back(std::move(part));
  }
  return slots;
}

}  // namespace hushpage::layout
