#include "readers/table_fit.h"

#include <limits>
#include <map>
#include <optional>

#include "text/unicode.h"

namespace hushpage::reconciling {
namespace {

using layout::Interval;

// Where each row, or each column, lies: the medians of its cells' edges.
class Tracks {
 public:
  Tracks(const Table& table, const std::vector<std::optional<Box>>& boxes, bool is_rows)
      : is_rows_(is_rows), places_(is_rows ? table.rows : table.columns) {
    std::vector<std::vector<Interval>> seen(places_.size());
    for (std::size_t i = 0; i < boxes.size(); ++i) {
      const Range range = range_of(table.cells[i]);
      if (const std::optional<Box>& box = boxes[i]; box && range.size() == 1)
        seen[range.begin].push_back(extent_of(*box));
    }
    for (std::size_t i = 0; i < seen.size(); ++i) {
      std::vector<double> starts;
      std::vector<double> ends;
      for (const Interval& interval : seen[i]) {
        starts.push_back(interval.from);
        ends.push_back(interval.to);
      }
      if (!starts.empty()) places_[i] = {median_of(starts), median_of(ends)};
    }
  }

  // Of a box from the tracks that a cell spans; nothing if none of them is known.
  std::optional<double> distance(const Cell& cell, const Box& box) const {
    std::optional<Interval> all;
    for (std::size_t i = range_of(cell).begin; i < range_of(cell).end; ++i) {
      if (const std::optional<Interval>& place = places_[i])
        all = {std::min(all.value_or(*place).from, place->from),
               std::max(all.value_or(*place).to, place->to)};
    }
    if (!all) return std::nullopt;
    const Interval own = extent_of(box);
    return std::max({all->from - own.middle(), own.middle() - all->to, 0.0}) *
           (own.from <= all->middle() && own.to >= all->middle() ? 0 : 1);
  }

  // Whether a box lies squarely in a track that the cell does not span, and not in its own.
  bool is_astray(const Cell& cell, const Box& box) const {
    if (distance(cell, box).value_or(0) == 0) return false;
    for (std::size_t i = 0; i < places_.size(); ++i) {
      const std::optional<Interval>& place = places_[i];
      const double middle = extent_of(box).middle();
      if (place && !range_of(cell).overlaps({i, i + 1}) && middle > place->from &&
          middle < place->to)
        return true;
    }
    return is_rows_ && distance(cell, box) > 2 * box.height();
  }

 private:
  Range range_of(const Cell& cell) const {
    return is_rows_ ? Range{cell.row, cell.row + cell.row_span}
                    : Range{cell.column, cell.column + cell.column_span};
  }
  Interval extent_of(const Box& box) const {
    return is_rows_ ? Interval{box.top, box.bottom} : Interval{box.left, box.right};
  }

  bool is_rows_;
  std::vector<std::optional<Interval>> places_;
};

class Fitter {
 public:
  Fitter(const Table& table, const Evidence& page, const WordIds& words)
      : table_(table), page_(page), fit_{std::vector<WordIds>(table.cells.size())} {
    for (const layout::Fragment& line : layout::lines_of(layout::fragments_of(page, words))) {
      for (const std::size_t id : line.words) free_[key_of(page.words[id].text)].push_back(id);
    }
    for (std::size_t cell = 0; cell < table.cells.size(); ++cell) {
      for (const std::string& key : Tokens(table.cells[cell].text).keys)
        wanted_[key].push_back(cell);
    }
  }

  TableFit run() && {
    claim_unique_words();
    claim_nearest_words();
    const std::vector<std::optional<Box>> boxes = cell_boxes();
    const Tracks rows(table_, boxes, true);
    const Tracks columns(table_, boxes, false);
    for (std::size_t i = 0; i < boxes.size(); ++i) {
      const std::optional<Box>& box = boxes[i];
      if (box && (rows.is_astray(table_.cells[i], *box) ||
                  columns.is_astray(table_.cells[i], *box) || straddles(i, rows)))
        ++fit_.faults;
    }
    for (const auto& [key, ids] : free_) {
      for (const std::size_t id : ids) place_loose_word(id, boxes, rows, columns);
    }
    return std::move(fit_);
  }

 private:
  std::vector<std::optional<Box>> cell_boxes() const {
    std::vector<std::optional<Box>> boxes(fit_.words.size());
    for (std::size_t i = 0; i < boxes.size(); ++i) {
      for (const std::size_t id : fit_.words[i])
        boxes[i] = boxes[i].value_or(page_.words[id].box).joined(page_.words[id].box);
    }
    return boxes;
  }

  // One cell that holds the words of several rows.
  bool straddles(std::size_t cell, const Tracks& rows) const {
    return std::ranges::any_of(fit_.words[cell], [&](std::size_t id) {
      const Box& box = page_.words[id].box;
      return rows.distance(table_.cells[cell], box) < 2 * box.height() &&
             rows.is_astray(table_.cells[cell], box);
    });
  }

  void claim_unique_words() {
    std::erase_if(wanted_, [&](const auto& entry) {
      WordIds& ids = free_[entry.first];
      if (ids.size() != 1 || entry.second.size() != 1) return ids.empty();
      fit_.words[entry.second[0]].push_back(ids[0]);
      ids.clear();
      return true;
    });
  }

  // Equal words go to their cells in reading order, unless the unique ones show a nearer.
  void claim_nearest_words() {
    const std::vector<std::optional<Box>> boxes = cell_boxes();
    const Tracks rows(table_, boxes, true);
    const Tracks columns(table_, boxes, false);
    for (auto& [key, cells] : wanted_) {
      WordIds& ids = free_[key];
      const auto distance = [&](std::size_t cell, std::size_t id) {
        const Box& box = page_.words[id].box;
        return 4 * rows.distance(table_.cells[cell], box).value_or(0) +
               columns.distance(table_.cells[cell], box).value_or(0);
      };
      for (const bool is_strict : {true, false}) {
        std::erase_if(cells, [&](std::size_t cell) {
          const auto nearest =
              std::ranges::min_element(ids, {}, [&](std::size_t id) { return distance(cell, id); });
          if (nearest == ids.end() ||
              (is_strict && distance(cell, *nearest) > page_.words[*nearest].size))
            return false;
          fit_.words[cell].push_back(*nearest);
          ids.erase(nearest);
          return true;
        });
      }
    }
  }

  // A word that the reader misread or left out belongs to the cell in whose place it stands.
  void place_loose_word(std::size_t id, const std::vector<std::optional<Box>>& boxes,
                        const Tracks& rows, const Tracks& columns) {
    constexpr double kFar = std::numeric_limits<double>::max();
    const PageWord& word = page_.words[id];
    std::size_t best = 0;
    double nearest = kFar;
    for (std::size_t i = 0; i < boxes.size(); ++i) {
      const Cell& cell = table_.cells[i];
      const std::optional<Box>& box = boxes[i];
      double down = rows.distance(cell, word.box).value_or(kFar);
      double across = columns.distance(cell, word.box).value_or(kFar);
      if (box) {
        down = std::min(down, std::max(word.size / 2 - box->overlap_down(word.box), 0.0));
        across = std::min(across, std::max(-box->overlap_across(word.box), 0.0));
      }
      const bool may_wrap =
          box && has_letter(word.text) && has_letter(cell.text) && across < word.size;
      if (down > (may_wrap ? 1 : 0.2) * word.size || across > 3 * word.size ||
          4 * down + across >= nearest)
        continue;
      nearest = 4 * down + across;
      best = i;
    }
    (nearest == kFar ? fit_.outside : fit_.words[best]).push_back(id);
    if (nearest == kFar && word.is_sound() && has_letter_or_digit(word.text)) ++fit_.faults;
  }

  const Table& table_;
  const Evidence& page_;
  std::map<std::string, WordIds> free_;
  std::map<std::string, std::vector<std::size_t>>
      wanted_;  // Cells, once for each time that they hold the word.
  TableFit fit_;
};

}  // namespace

TableFit fit_table(const Table& table, const Evidence& page, const WordIds& words) {
  return Fitter(table, page, words).run();
}

}  // namespace hushpage::reconciling
