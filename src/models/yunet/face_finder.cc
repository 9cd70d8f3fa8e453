#include "models/yunet/face_finder.h"

namespace hushpage::yunet {
namespace {

using nn::FeatureMap;

constexpr std::size_t kCoarsest = 32;
constexpr std::size_t kWidth = 64;

std::vector<Face> without_repeats(std::vector<Face> all) {
  constexpr double kSameFace = 0.45;
  std::ranges::stable_sort(all, std::greater(), &Face::score);
  std::vector<Face> faces;
  for (const Face& face : all) {
    if (std::ranges::none_of(faces, [&](const Face& known) {
          const double shared = known.box.shared_area(face.box);
          return shared > kSameFace * (known.box.area() + face.box.area() - shared);
        }))
      faces.push_back(face);
  }
  return faces;
}

}  // namespace

FaceFinder::Unit::Unit(const Weights& w, std::size_t inputs, std::size_t outputs)
    : pointwise(w["pw"], {inputs, outputs}),
      depthwise(w["dw"], {outputs, outputs, {3, 3}, {}, nn::Filter::Kind::depthwise}) {}

FeatureMap FaceFinder::Unit::operator()(Ops& ops, const FeatureMap& x,
                                        Activation activation) const {
  return depthwise(ops, pointwise(ops, x), activation);
}

FaceFinder::FaceFinder(const StoredTensors& tensors, std::shared_ptr<Ops> ops)
    : ops_(std::move(ops)),
      first_(Weights(*ops_, tensors)["backbone.model0.pw"], {3, 16, {3, 3}, {2, 2}}) {
  const Weights w(*ops_, tensors);
  const auto unit = [&](const std::string& name, std::size_t inputs, std::size_t outputs) {
    return Unit(w["backbone.model" + name], inputs, outputs);
  };
  stages_ = {{unit("0.dp", 16, 16)},
             {unit("1.dp1", 16, 16), unit("1.dp2", 16, 32), unit("2.dp1", 32, 32),
              unit("2.dp2", 32, kWidth)}};
  for (const std::string stage : {"3", "4", "5"})
    stages_.push_back({unit(stage + ".dp1", kWidth, kWidth), unit(stage + ".dp2", kWidth, kWidth)});
  for (const std::size_t i : {2, 1, 0}) {
    levels_.push_back({{w["neck.lateral_convs"][i], kWidth, kWidth},
                       {w["bbox_head.multi_level_cls"][i], kWidth, 1},
                       {w["bbox_head.multi_level_obj"][i], kWidth, 1},
                       {w["bbox_head.multi_level_bbox"][i], kWidth, 4}});
  }
}

// For each level: two probabilities and a box for each of its cells.
std::vector<Tensor> FaceFinder::run(const FeatureMap& pixels) const {
  Ops& ops = *ops_;
  std::vector<FeatureMap> features;
  FeatureMap x = first_(ops, pixels, Activation::relu);
  for (const std::vector<Unit>& stage : stages_) {
    if (!features.empty()) x = nn::pool(ops, x, {2, 2}, {2, 2}, Pooling::largest);
    for (const Unit& unit : stage) x = unit(ops, x, Activation::relu);
    features.push_back(x);
  }
  std::vector<Tensor> results;
  for (const Level& level : levels_) {
    if (!results.empty()) x = nn::enlarge(ops, x, 2, features.back().values);
    features.pop_back();
    x = level.lateral(ops, x, Activation::relu);
    results.push_back(
        ops.join_columns(std::array{level.is_face(ops, x, Activation::sigmoid).values,
                                    level.is_object(ops, x, Activation::sigmoid).values,
                                    level.box(ops, x, Activation::none).values}));
  }
  return results;
}

std::vector<Face> FaceFinder::find(const Image& image, float least_score) const {
  const Sides grid{round_up(image.height, kCoarsest), round_up(image.width, kCoarsest)};
  std::vector<float> pixels(3 * grid.size());
  for (std::size_t y = 0; y < image.height; ++y) {
    for (std::size_t x = 0; x < image.width; ++x)  // It takes blue first.
      std::reverse_copy(image.at(x, y), image.at(x, y) + 3, &pixels[3 * (y * grid.width + x)]);
  }
  std::vector<Face> faces;
  std::size_t stride = kCoarsest;
  for (const std::vector<float>& level : nn::run_on_pixels(
           *ops_, "face_finder", pixels, grid, [&](const FeatureMap& x) { return run(x); })) {
    constexpr std::size_t kValues = 6;
    const auto size = static_cast<double>(stride);
    for (std::size_t cell = 0; cell < level.size() / kValues; ++cell) {
      const float* values = &level[cell * kValues];
      const float score = std::sqrt(values[0] * values[1]);
      if (score < least_score) continue;
      const std::size_t row = cell / (grid.width / stride);
      const double x = size * (static_cast<double>(cell % (grid.width / stride)) + values[2]);
      const double y = size * (static_cast<double>(row) + values[3]);
      faces.push_back(
          {Box{x, y, x, y}.padded(size * std::exp(values[4]) / 2, size * std::exp(values[5]) / 2),
           score});
    }
    stride /= 2;
  }
  return without_repeats(std::move(faces));
}

}  // namespace hushpage::yunet
