#include "evidence/mark_shapes.h"

#include "evidence/ink.h"
#include "image/warp.h"

namespace hushpage::evidence {
namespace {

// The share of a box's ink that lies in level or upright runs of at least those lengths.
double share_in_runs(const GreyImage& image, const PixelBox& part, double across, double down) {
  std::vector<bool> is_in_run(part.width() * part.height());
  const auto is_ink = [&](std::size_t at) {
    return *image.at(part.left + at % part.width(), part.top + at / part.width()) < kInkLevel;
  };
  const auto mark_runs = [&](std::size_t first, std::size_t step, std::size_t count, double least) {
    for (std::size_t i = 0, start = 0; i <= count; ++i) {
      if (i < count && is_ink(first + i * step)) continue;
      for (std::size_t j = start; j < i && static_cast<double>(i - start) >= least; ++j)
        is_in_run[first + j * step] = true;
      start = i + 1;
    }
  };
  for (std::size_t y = 0; y < part.height(); ++y)
    mark_runs(y * part.width(), 1, part.width(), across);
  for (std::size_t x = 0; x < part.width(); ++x) mark_runs(x, part.width(), part.height(), down);
  return static_cast<double>(std::ranges::count(is_in_run, true)) /
         std::max(share_of_ink(image, part.box()) * part.box().area(), 1.0);
}

// Whether `bar` goes on a row of them.
bool follows(const std::vector<Box>& row, const Box& bar) {
  const Box& last = row.back();
  const double step = bar.centre().x - last.centre().x;
  const double usual =
      row.size() < 2 ? step
                     : (last.centre().x - row[0].centre().x) / static_cast<double>(row.size() - 1);
  return step > last.width() && step < 4 * last.width() &&
         std::abs(step - usual) <= 1 + usual / 8 &&
         std::abs(bar.width() - last.width()) <= 1 + last.width() / 4 && last.overlap_down(bar) > 0;
}

}  // namespace

bool is_made_of_rules(const GreyImage& writing, const Box& mark) {
  const double stroke = std::min(mark.width(), mark.height()) / 5 + 1;
  const Box inside = mark.padded(-stroke, -stroke);
  return (inside.height() <= 0 || inside.width() <= 0 || share_of_ink(writing, inside) < 0.02) &&
         share_in_runs(writing, {mark, writing}, 0.7 * mark.width(), 0.7 * mark.height()) > 0.9;
}

bool is_solid(const GreyImage& writing, const Box& mark, double size) {
  return std::min(mark.width(), mark.height()) > size && share_of_ink(writing, mark) > 0.65 &&
         share_of_ink(writing, mark.padded(-mark.width() / 5, -mark.height() / 5)) > 0.95;
}

std::vector<Box> striped_areas(const std::vector<Box>& marks, double letter) {
  constexpr std::ptrdiff_t kFewestBars = 14;
  std::vector<Box> bars;
  std::ranges::copy_if(marks, std::back_inserter(bars), [&](const Box& mark) {
    return mark.height() > 2.5 * letter && mark.height() > 4 * mark.width();
  });
  std::vector<Box> areas = group_marks(bars, 2 * letter, 0);
  std::erase_if(areas, [&](const Box& area) {
    return std::ranges::count_if(bars, [&](const Box& bar) {
             return area.contains(bar.centre()) && bar.height() > 0.8 * area.height();
           }) < kFewestBars;
  });
  return areas;
}

std::vector<Box> postal_codes_among(const std::vector<Box>& marks) {
  constexpr std::size_t kFewestBars = 24;
  std::vector<Box> bars;
  std::ranges::copy_if(marks, std::back_inserter(bars), [](const Box& mark) {
    return mark.height() >= 1.2 * mark.width() && mark.height() < 16 * mark.width();
  });
  std::ranges::sort(bars, {}, &Box::left);
  std::vector<Box> codes;
  std::vector<std::vector<Box>> rows;
  const auto ends_before = [&](const std::vector<Box>& row, double x) {
    if (x <= row.back().right + 4 * row.back().width()) return false;
    const auto [low, high] = std::ranges::minmax(row, {}, &Box::height);
    if (row.size() >= kFewestBars && high.height() > 1.5 * low.height() &&
        high.height() > 3.5 * high.width()) {
      codes.push_back(row[0]);
      for (const Box& bar : row) codes.back() = codes.back().joined(bar);
    }
    return true;
  };
  for (const Box& bar : bars) {
    std::erase_if(rows, [&](const auto& row) { return ends_before(row, bar.left); });
    const auto row =
        std::ranges::find_if(rows, [&](const auto& open) { return follows(open, bar); });
    (row != rows.end() ? *row : rows.emplace_back()).push_back(bar);
  }
  for (const std::vector<Box>& row : rows) ends_before(row, HUGE_VAL);
  return codes;
}

}  // namespace hushpage::evidence
