#include "layout/box_index.h"

namespace hushpage::layout {

template <typename Visit>
void BoxIndex::for_each_tile(const Box& area, const Visit& visit) const {
  const auto tile_at = [&](double offset, double length) -> std::size_t {
    const double tile = offset / length * static_cast<double>(side_);
    return tile > 0 ? static_cast<std::size_t>(std::min(tile, static_cast<double>(side_ - 1))) : 0;
  };
  const std::size_t first = tile_at(area.left - extent_.left, extent_.width());
  const std::size_t last = tile_at(area.right - extent_.left, extent_.width());
  const std::size_t last_row = tile_at(area.bottom - extent_.top, extent_.height());
  for (std::size_t row = tile_at(area.top - extent_.top, extent_.height()); row <= last_row;
       ++row) {
    for (std::size_t column = first; column <= last; ++column) visit(row * side_ + column);
  }
}

BoxIndex::BoxIndex(std::vector<Box> boxes) : boxes_(std::move(boxes)) {
  if (!boxes_.empty()) extent_ = boxes_.front();
  double area = 0;
  for (const Box& box : boxes_) {
    extent_ = extent_.joined(box);
    area += std::abs(box.area());
  }
  extent_ = extent_.padded(1, 1);
  // Boxes that lie on top of one another get larger tiles, so that memory stays linear.
  const double depth = std::max(1.0, area / extent_.area());
  side_ += static_cast<std::size_t>(std::sqrt(static_cast<double>(boxes_.size()) / depth) / 2);
  tiles_.resize(side_ * side_);
  for (std::size_t i = 0; i < boxes_.size(); ++i)
    for_each_tile(boxes_[i], [&](std::size_t tile) { tiles_[tile].push_back(i); });
}

std::vector<std::size_t> BoxIndex::touching(const Box& area) const {
  std::vector<std::size_t> found;
  for_each_tile(area, [&](std::size_t tile) {
    for (const std::size_t i : tiles_[tile]) {
      if (boxes_[i].overlap_across(area) >= 0 && boxes_[i].overlap_down(area) >= 0)
        found.push_back(i);
    }
  });
  std::ranges::sort(found);
  found.erase(std::ranges::unique(found).begin(), found.end());
  return found;
}

}  // namespace hushpage::layout
