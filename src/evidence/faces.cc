#include "evidence/faces.h"

#include "checkpoint/checkpoint.h"
#include "image/resample.h"
#include "image/warp.h"
#include "models/yunet/face_finder.h"
#include "ops/device.h"

namespace hushpage::evidence {
namespace {

constexpr float kUprightScore = 0.7F;
// Each further way of looking is another chance to see a face that is not there.
constexpr float kTurnedScore = 0.8F;

class FaceSearch {
 public:
  explicit FaceSearch(const PageImage& page)
      : page_(page),
        finder_(parse_safetensors(Bytes(std::string(face_model_files().at(kWeightsFile)))),
                make_ops({1, false, Device::cpu})) {}

  // `area` is in pixels, and is shown to the network with a longer side of at most `side`.
  void look(const Box& area, double side, double angle, float least_score) {
    const PixelBox part(area, page_.pixels);
    if (part.empty()) return;
    const Box box = part.box();
    const double scale = std::min(side / std::max(box.width(), box.height()), 4.0);
    const auto scaled = [&](double length) {
      return static_cast<std::size_t>(std::ceil(length * scale));
    };
    const Image small =
        resize_bicubic(crop(page_.pixels, part.left, part.top, part.width(), part.height()),
                       scaled(box.width()), scaled(box.height()));
    const Box size = extent_of(small);
    const Affine to_page =
        Frame(size.right, size.bottom, angle)
            .from_page.inverse()
            .then(Affine::scale(box.width() / size.right, box.height() / size.bottom))
            .then(Affine::shift(box.left, box.top))
            .then(page_.to_pixels().inverse());
    for (const auto& [face, score] : finder_.find(turn_level(small, angle), least_score)) {
      Box head = face.padded(0.2 * face.width(), 0.1 * face.height());
      head.top -= 0.15 * face.height();
      const Point middle = to_page(face.centre());
      if (std::ranges::none_of(
              heads_, [&](const Quad& known) { return bounds_of(known).contains(middle); }))
        heads_.push_back(to_page(corners_of(head)));
    }
  }

  std::vector<Quad> heads() && { return std::move(heads_); }

 private:
  const PageImage& page_;
  yunet::FaceFinder finder_;
  std::vector<Quad> heads_;
};

}  // namespace

std::vector<Quad> find_faces(const PageImage& page, const Evidence& evidence) {
  constexpr double kSideForLarge = 320;
  constexpr double kSideForSmall = 960;
  constexpr double kSideForCrowds = 2048;
  constexpr std::size_t kMostPictures = 12;
  // A page with fewer may be a photo, which its words do not show the top of.
  constexpr std::size_t kFewestWords = 5;
  if (evidence.unread.empty() && evidence.ocr_engine.empty() && !evidence.words.empty()) return {};
  const Box whole = extent_of(page.pixels);
  const double angle = evidence.frame.angle;
  std::vector<Box> pictures;
  for (const Blot& blot : evidence.unread) {
    const Box box = page.to_pixels().bounds(bounds_of(blot.outline));
    if (blot.kind == Blot::Kind::picture && std::min(box.width(), box.height()) > whole.right / 30)
      pictures.push_back(box.padded(box.width() / 8, box.height() / 8));
  }
  std::ranges::sort(pictures, std::greater(), &Box::area);
  pictures.resize(std::min(pictures.size(), kMostPictures));
  if (evidence.words.size() < kFewestWords) pictures.insert(pictures.begin(), whole);

  FaceSearch search(page);
  search.look(whole, kSideForLarge, angle, kUprightScore);
  search.look(whole, kSideForSmall, angle, kUprightScore);
  for (const Box& picture : pictures) {
    const double side = std::min(std::max(picture.width(), picture.height()), kSideForCrowds);
    search.look(picture, std::max(side, kSideForLarge), angle, kUprightScore);
    for (const double turn : {90, 180, 270})
      search.look(picture, kSideForLarge, angle + turn, kTurnedScore);
  }
  return std::move(search).heads();
}

}  // namespace hushpage::evidence
