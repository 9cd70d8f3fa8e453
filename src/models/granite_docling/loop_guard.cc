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
constexpr std::string_view kPatternCharacters[] = {".", "_", "-", "=", "*", "~", "·",
                                                   "…", "–", "—", "─", "•", "0", "1"};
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
    element.remove_prefix(std::from_chars(element.begin(), element.end(), edge).ptr -
                          element.begin());
    edges.push_back(std::clamp(edge, 0, 500));
  }
  parts.text += element;
  if (edges.size() >= 4) parts.box = {edges[0], edges[1], edges[2], edges[3]};
  return parts;
}

// The length of `text` up to its last closing tag, if that ends an element with a box; otherwise 0.
// The box tells an element from markup that is printed on the page.
std::size_t closed_size(std::string_view text) {
  const std::size_t start = text.rfind("</");
  const std::size_t end = text.find('>', start);
  if (end == std::string_view::npos) return 0;
  const std::string opening = "<" + std::string(text.substr(start + 2, end - start - 1)) + "<loc_";
  return text.rfind(opening, start) == std::string_view::npos ? 0 : end + 1;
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
  if (piece.find('>') != std::string_view::npos) {
    if (const std::size_t size = closed_size(open_element_); size > 0) {
      if (const auto sound = close_element(size)) return sound;
    }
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
  const bool is_loop =
      has_cells ? overflows_table(occurs("<nl>")) : !is_pattern || cycle.length >= kPatternTokens;
  return is_loop ? std::optional(tokens_.end_of_first_turn(cycle)) : std::nullopt;
}

bool DocTagsLoopGuard::overflows_table(bool by_rows) const {
  const Box box = split_box(open_element_).box.value_or(Box{0, 0, 500, 500});
  const int extent = by_rows ? box[3] - box[1] : box[2] - box[0];
  return static_cast<int>(by_rows ? rows_ : cells_in_row_) * kSmallestCell > extent;
}

std::optional<std::size_t> DocTagsLoopGuard::close_element(std::size_t size) {
  Parts parts = split_box(trim(open_element_.substr(0, size)));
  open_element_.erase(0, size);
  rows_ = cells_in_row_ = 0;
  texts_.push(std::move(parts.text));
  elements_.push_back({parts.box.value_or(Box{}), tokens_.items().size()});

  const auto cycle = texts_.find(3, kMisplacedElements + 1);
  if (cycle.period == 0) return std::nullopt;
  // The repeats that have a place of their own may be real, and are kept.
  const auto first = elements_.end() - static_cast<std::ptrdiff_t>(cycle.length);
  auto last_placed = elements_.end() - 1;
  for (; last_placed >= first + static_cast<std::ptrdiff_t>(cycle.period); --last_placed) {
    const auto covers = [&](const Element& earlier) {
      return mostly_covers(earlier.box, last_placed->box);
    };
    if (std::none_of(first, last_placed, covers)) break;
  }
  const auto misplaced = static_cast<std::size_t>(elements_.end() - 1 - last_placed);
  if (misplaced >= std::max(kMisplacedElements, 2 * cycle.period) ||
      cycle.length >= kElementTurns * cycle.period) {
    return last_placed->end_token;
  }
  return std::nullopt;
}

}  // namespace hushpage::granite_docling
