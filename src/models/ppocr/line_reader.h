#pragma once

#include "checkpoint/checkpoint.h"
#include "image/image.h"
#include "models/ppocr/backbone.h"
#include "nn/layers.h"

namespace hushpage::ppocr {

inline constexpr const char* kLineReaderType = "pp_ocrv6_small_rec";

struct Character {
  std::string text;
  double x = 0;  ///< About its middle, in pixels.
  float probability = 0;
};

/// PP-OCRv6's text recogniser, transformers' PPOCRV6SmallRecForTextRecognition.
class LineReader {
 public:
  static constexpr std::size_t kHeight = 48;
  /// It names a character, or none, for each stretch of this many pixels.
  static constexpr std::size_t kStep = 8;

  LineReader(const Checkpoint& checkpoint, std::shared_ptr<Ops> ops);

  /// `line` is kHeight high, and a multiple of kStep wide. Spaces are characters too.
  std::vector<Character> read(const GreyImage& line) const;

 private:
  struct Layer {
    nn::LayerNorm before_attention, before_mlp;
    nn::Linear qkv, projection, widen, narrow;
  };

  LineReader(const Config& config, const StoredTensors& tensors, std::shared_ptr<Ops> ops);
  Tensor encode(const FeatureMap& pixels) const;

  std::shared_ptr<Ops> ops_;
  Backbone backbone_;
  std::size_t width_;
  float epsilon_;
  nn::LayerNorm norm_;
  nn::Linear head_;
  Heads heads_;
  std::vector<Convolution> convolutions_;
  std::vector<Layer> layers_;
  std::vector<std::string> alphabet_;  // The first stands for no character.
};

}  // namespace hushpage::ppocr
