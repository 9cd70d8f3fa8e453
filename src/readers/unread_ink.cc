#include "readers/unread_ink.h"

namespace hushpage::reconciling {

UnreadInk::UnreadInk(const evidence::Evidence& page) {
  // A line's ink is under an em high, and a letter about half as wide. This leaves some to spare.
  constexpr double kLettersPerSquare = 3;
  std::vector<double> sizes;
  sizes.reserve(page.words.size());
  for (const evidence::PageWord& word : page.words) sizes.push_back(word.size);
  const double em = sizes.empty() ? page.frame.height / 80 : median_of(sizes);
  // A picture's words are not known, but no more than would fill it.
  for (const auto& [kind, outline, box] : page.unread) {
    const bool is_line = kind == evidence::Blot::Kind::text;
    patches_.push_back({box, is_line ? kLettersPerSquare * box.width() / box.height() + 1
                                     : box.area() / (em * em)});
  }
  for (const Drawing& drawing : page.drawings) {
    if (drawing.kind != Drawing::Kind::fill && drawing.box.area() < page.width * page.height / 2)
      patches_.push_back({drawing.box, drawing.box.area() / (em * em)});
  }
}

bool UnreadInk::take(const Box& place, std::size_t letters) {
  const auto share_of = [&](const Patch& patch) {
    const double shared = patch.box.shared_area(place);
    return shared > 0.4 * std::min(patch.box.area(), place.area()) ? patch.letters : 0;
  };
  auto wanted = static_cast<double>(letters);
  double room = 0;
  for (const Patch& patch : patches_) room += share_of(patch);
  if (room < wanted) return false;
  for (Patch& patch : patches_) {
    const double taken = std::min(share_of(patch), wanted);
    patch.letters -= taken;
    wanted -= taken;
  }
  return true;
}

}  // namespace hushpage::reconciling
