#include <map>

#include "layout/tables.h"
#include "text/unicode.h"

namespace hushpage::layout {
namespace {

constexpr std::size_t kMostRules = 2000;  // More are a drawing.

bool is_upright(const Box& rule) { return rule.height() > rule.width(); }

std::vector<std::vector<Box>> touching_rules(std::vector<Box> rules, double slack) {
  std::vector<std::vector<Box>> groups;
  while (!rules.empty()) {
    std::vector<Box>& group = groups.emplace_back(1, rules.back());
    rules.pop_back();
    for (std::size_t i = 0; i < group.size(); ++i) {
      const Box reach = group[i].padded(slack, slack);
      const auto touching = std::ranges::partition(
          rules, [&](const Box& rule) { return rule.shared_area(reach) == 0; });
      group.insert(group.end(), touching.begin(), touching.end());
      rules.erase(touching.begin(), touching.end());
    }
  }
  return groups;
}

std::vector<double> distinct(std::vector<double> edges, double slack) {
  std::ranges::sort(edges);
  std::vector<double> kept;
  for (const double edge : edges) {
    if (kept.empty() || edge - kept.back() > slack) kept.push_back(edge);
  }
  return kept;
}

std::size_t slot_at(const std::vector<double>& edges, double place) {
  return static_cast<std::size_t>(std::upper_bound(edges.begin() + 1, edges.end() - 1, place) -
                                  edges.begin() - 1);
}

class Lattice {
 public:
  Lattice(const Evidence& page, std::vector<Box> rules, double em)
      : page_(page), rules_(std::move(rules)), em_(em), extent_(rules_.front()) {
    for (const Box& rule : rules_) {
      extent_ = extent_.joined(rule);
      is_upright(rule) ? xs_.push_back(rule.centre().x) : ys_.push_back(rule.centre().y);
    }
    xs_.insert(xs_.end(), {extent_.left, extent_.right});
    ys_.insert(ys_.end(), {extent_.top, extent_.bottom});
    xs_ = distinct(xs_, 0.7 * em);
    ys_ = distinct(ys_, 0.7 * em);
  }

  bool holds(std::size_t id) const { return extent_.contains(page_.words[id].box.centre()); }

  std::optional<Block> table(const WordIds& words) {
    if (xs_.size() < 3 || ys_.size() < 2) return std::nullopt;
    WordIds inside;
    std::ranges::copy_if(words, std::back_inserter(inside),
                         [&](std::size_t id) { return holds(id); });
    fragments_ = fragments_of(page_, inside);
    part_rows_of_numbers();
    const std::size_t rows = ys_.size() - 1;
    const std::size_t columns = xs_.size() - 1;
    if (rows < 2 || rows * columns > 8 * fragments_.size()) return std::nullopt;
    std::vector<Slot> slots = fill(rows, columns);
    // A chart has a grid too, and columns of prose have rules between them.
    const auto filled = static_cast<std::size_t>(
        std::ranges::count_if(slots, [](const Slot& slot) { return !slot.fragments.empty(); }));
    if (filled < 3 || 4 * filled < slots.size() || inside.size() > 40 * filled) return std::nullopt;
    return table_of(page_, std::move(slots), rows, columns);
  }

 private:
  // One ruled row may hold several lines of figures.
  void part_rows_of_numbers() {
    std::map<std::pair<std::size_t, std::size_t>, Fragments> figures;
    for (const Fragment& fragment : fragments_) {
      if (!has_letter(page_.words[fragment.words.front()].text) && fragment.words.size() <= 2)
        figures[{slot_at(ys_, fragment.box.centre().y), slot_at(xs_, fragment.box.centre().x)}]
            .push_back(fragment);
    }
    std::vector<double> cuts;
    for (const auto& [slot, stack] : figures) {
      const Fragments lines = lines_of(stack);
      for (std::size_t i = 1; i < lines.size(); ++i) cuts.push_back(lines[i].box.top);
    }
    for (const double cut : distinct(cuts, em_ / 2)) {
      if (std::ranges::count_if(
              cuts, [&](double other) { return std::abs(other - cut) <= em_ / 2; }) >= 2)
        soft_cuts_.push_back(cut);
    }
    ys_.insert(ys_.end(), soft_cuts_.begin(), soft_cuts_.end());
    std::ranges::sort(ys_);
  }

  bool has_rule(Point point, bool upright) const {
    return std::ranges::any_of(rules_, [&](const Box& rule) {
      return is_upright(rule) == upright &&
             rule.padded(upright ? em_ : 0, upright ? 0 : em_ * 0.8).contains(point);
    });
  }

  bool has_edge_above(std::size_t row, std::size_t column) const {
    if (!std::ranges::binary_search(soft_cuts_, ys_[row]))
      return has_rule({(xs_[column] + xs_[column + 1]) / 2, ys_[row]}, false);
    return std::ranges::none_of(fragments_, [&](const Fragment& fragment) {
      return slot_at(xs_, fragment.box.centre().x) == column &&
             std::abs(fragment.box.centre().y - ys_[row]) < 0.3 * fragment.size;
    });
  }

  std::vector<Slot> fill(std::size_t rows, std::size_t columns) const {
    std::vector<Slot> slots;
    std::vector<std::optional<std::size_t>> owners(rows * columns);
    for (std::size_t at = 0; at < owners.size(); ++at) {
      if (owners[at]) continue;
      Cell cell{.row = at / columns, .column = at % columns};
      const double y = (ys_[cell.row] + ys_[cell.row + 1]) / 2;
      while (cell.column + cell.column_span < columns && !owners[at + cell.column_span] &&
             !has_rule({xs_[cell.column + cell.column_span], y}, true))
        ++cell.column_span;
      while (cell.row + cell.row_span < rows &&
             !has_edge_above(cell.row + cell.row_span, cell.column))
        ++cell.row_span;
      for (std::size_t down = 0; down < cell.row_span; ++down)
        std::fill_n(&owners[at + down * columns], cell.column_span, slots.size());
      slots.push_back({cell});
    }
    for (const Fragment& fragment : fragments_) {
      const Point centre = fragment.box.centre();
      slots[owners[slot_at(ys_, centre.y) * columns + slot_at(xs_, centre.x)].value_or(0)]
          .fragments.push_back(fragment);
    }
    return slots;
  }

  const Evidence& page_;
  std::vector<Box> rules_;
  double em_;
  Box extent_;
  std::vector<double> xs_, ys_, soft_cuts_;
  Fragments fragments_;
};

}  // namespace

std::vector<Block> take_ruled_tables(const Evidence& page, WordIds& words) {
  std::vector<Block> tables;
  if (page.rules.size() > kMostRules) return tables;
  const double em = size_of(page, words);
  for (std::vector<Box>& rules : touching_rules(page.rules, em / 3)) {
    Lattice lattice(page, std::move(rules), em);
    if (auto table = lattice.table(words)) {
      tables.push_back(std::move(*table));
      std::erase_if(words, [&](std::size_t id) { return lattice.holds(id); });
    }
  }
  return tables;
}

}  // namespace hushpage::layout
