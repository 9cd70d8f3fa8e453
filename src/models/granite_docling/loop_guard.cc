#include "models/granite_docling/loop_guard.h"

#include <algorithm>
#include <charconv>

#include "text/unicode.h"

namespace hushpage::granite_docling {
namespace {

using Box = std::array<int, 4>;

// No prose says the same thing this often, at this length.
constexpr std::size_t kTextTurns = 12;
constexpr std::size_t kTextTokens = 80;
// Without letters, a repeat may be a dot leader, a rule or a matrix of zeros, a few lines long.
constexpr std::size_t kPatternTokens = 600;
constexpr std::string_view kPatternCharacters[] = {".", "_", "-", "=", "*", "~", "·", "…", "–",
                                                   "—", "─", "•", "0", "1"};
// A row or column narrower than this, of 500, is 12 pixels to the model: too small to read.
constexpr int kSmallestCell = 3;
// Elements in a cycle loop if this many in a row have no place of their own, or at the latest here.
constexpr std::size_t kMisplacedElements = 6;
constexpr std::size_t kElementTurns = 100;

bool is_cell(std::string_view piece) {
  constexpr std::string_view kCells[] = {"<fcel>", "<ecel>", "<lcel>", "<ucel>",
                                         "<xcel>", "<ched>", "<rhed>"};
  return std::ranges::count(kCells, piece) > 0;
}

struct Parts {
  std::string text;
  std::optional<Box> box;
};

// Takes the <loc_N> tags out of an element. The first four are its box.
Parts split_box(std::string_view element) {
  constexpr std::string_view kTag = "<loc_";
  Parts parts;
  std::vector<int> edges;
  for (std::size_t at = element.find(kTag); at != std::string_view::npos; at = element.find(kTag)) {
    parts.text += element.substr(0, at);
    element.remove_prefix(at + kTag.size());
    int edge = 0;
    element.remove_prefix(std::from_chars(element.begin(), element.end(), edge).ptr - element.begin());
    edges.push_back(std::clamp(edge, 0, 500));
  }
  parts.text += element;
  if (edges.size() >= 4) parts.box = {edges[0], edges[1], edges[2], edges[3]};
  return parts;
}

int area(const Box& box) { return std::max(box[2] - box[0], 0) * std::max(box[3] - box[1], 0); }

bool mostly_covers(const Box& earlier, const Box& box) {
  const Box shared = {std::max(earlier[0], box[0]), std::max(earlier[1], box[1]),
                      std::min(earlier[2], box[2]), std::min(earlier[3], box[3])};
  return 2 * area(shared) >= area(box);
}

}  // namespace

std::optional<std::size_t> DocTagsLoopGuard::push(std::string_view piece) {
  tokens_.push(piece);
  open_element_ += piece;
  if (is_cell(piece)) ++cells_in_row_;
  if (piece == "<nl>") {
    ++rows_;
    cells_in_row_ = 0;
  }
  // Only control tokens are whole closing tags; a key's or value's comes without its number.
  if (piece.starts_with("</") && piece.size() > 4 && (piece.ends_with('>') || piece.ends_with('_'))) {
    if (const auto sound = close_element()) return sound;
  }
  return check_tokens();
}

std::optional<std::size_t> DocTagsLoopGuard::check_tokens() const {
  const auto cycle = tokens_.find(kTextTurns, kTextTokens);
  if (cycle.period == 0) return std::nullopt;
  std::string turn;
  bool has_cells = false;
  const std::vector<std::string_view>& pieces = tokens_.items();
  for (std::size_t i = pieces.size() - cycle.period; i < pieces.size(); ++i) {
    turn += pieces[i];
    has_cells |= is_cell(pieces[i]);
  }
  const auto occurs = [&](std::string_view part) { return turn.find(part) != std::string::npos; };
  const bool is_pattern = !has_letter(turn) && std::ranges::any_of(kPatternCharacters, occurs);
  const bool is_loop = has_cells ? overflows_table(occurs("<nl>"))
                                 : !is_pattern || cycle.length >= kPatternTokens;
  return is_loop ? std::optional(tokens_.end_of_first_turn(cycle)) : std::nullopt;
}

bool DocTagsLoopGuard::overflows_table(bool by_rows) const {
  const Box box = split_box(open_element_).box.value_or(Box{0, 0, 500, 500});
  const int extent = by_rows ? box[3] - box[1] : box[2] - box[0];
  return static_cast<int>(by_rows ? rows_ : cells_in_row_) * kSmallestCell > extent;
}

std::optional<std::size_t> DocTagsLoopGuard::close_element() {
  Parts parts = split_box(trim(open_element_));
  open_element_.clear();
  rows_ = cells_in_row_ = 0;
  texts_.push(std::move(parts.text));
  elements_.push_back({parts.box, tokens_.items().size()});

  const auto cycle = texts_.find(3, kMisplacedElements + 1);
  if (cycle.period == 0) return std::nullopt;
  // The repeats that have a place of their own may be real, and are kept. Tags that only close a
  // list have no box, and count for neither side.
  const auto first = elements_.end() - static_cast<std::ptrdiff_t>(cycle.length);
  auto last_placed = elements_.end() - 1;
  for (; last_placed >= first + static_cast<std::ptrdiff_t>(cycle.period); --last_placed) {
    const auto covers = [&](const Element& earlier) {
      return earlier.box && mostly_covers(*earlier.box, *last_placed->box);
    };
    if (last_placed->box && std::none_of(first, last_placed, covers)) break;
  }
  const auto misplaced = static_cast<std::size_t>(elements_.end() - 1 - last_placed);
  if (misplaced >= std::max(kMisplacedElements, 2 * cycle.period) ||
      cycle.length >= kElementTurns * cycle.period) {
    return last_placed->end_token;
  }
  return std::nullopt;
}

}  // namespace hushpage::granite_docling
