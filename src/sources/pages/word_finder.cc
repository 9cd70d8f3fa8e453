#include "sources/pages/word_finder.h"

namespace hushpage::pages {
namespace {

std::vector<Box> ink_boxes(const std::vector<PlacedWord>& words) {
  std::vector<Box> boxes;
  boxes.reserve(words.size());
  for (const PlacedWord& word : words) boxes.push_back(bounds_of(word.ink()));
  return boxes;
}

}  // namespace

WordFinder::WordFinder(const std::vector<PlacedWord>& words)
    : words_(words), index_(ink_boxes(words)) {}

std::optional<std::size_t> WordFinder::at(Point point, double size) const {
  std::optional<std::size_t> best;
  double least = 0;
  for (const std::size_t id : index_.touching({point.x, point.y, point.x, point.y})) {
    const PlacedWord& word = words_[id];
    const Point within = word.to_page().inverse()(point);
    if (word.is_from_model || !Box{0, 0, word.width, word.height}.contains(within)) continue;
    const double distance = std::abs(within.y / word.height - 0.5) +
                            (size > 0 ? std::abs(std::log(size / word.size)) : 0);
    if (best && !(distance < least)) continue;
    best = id;
    least = distance;
  }
  return best;
}

}  // namespace hushpage::pages
