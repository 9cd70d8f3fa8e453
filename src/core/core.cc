#include "hushpage/core.h"

#include <algorithm>

#include "base/fail.h"
#include "base/limits.h"
#include "core/entity_reader.h"
#include "generate/text_stream.h"
#include "models/granite_docling/model.h"
#include "models/granite_docling/prompt.h"
#include "models/qwen3_5/model.h"
#include "ops/device.h"

namespace hushpage::core {
namespace {

Compute compute_of(const ModelOptions& options) {
  return {options.threads, options.fast, options.device};
}

Image image_of(const Pixels& pixels) {
  if (pixels.rgb == nullptr || pixels.width == 0 || pixels.height == 0)
    fail(ErrorCode::input, "the image is empty");
  if (std::max(pixels.width, pixels.height) > limits::kImageSide ||
      pixels.width * pixels.height > limits::kImagePixels) {
    fail(ErrorCode::input, "an image is limited to ", limits::kImagePixels, " pixels, and ",
         limits::kImageSide, " a side");
  }
  const std::size_t row = Image::kChannels * pixels.width;
  const std::size_t stride = pixels.stride == 0 ? row : pixels.stride;
  if (stride < row) fail(ErrorCode::usage, "the stride is less than three times the width");
  Image image(pixels.width, pixels.height);
  for (std::size_t y = 0; y < pixels.height; ++y)
    std::copy_n(pixels.rgb + y * stride, row, image.at(0, y));
  return image;
}

template <typename Tokenizer>
Reading reading_of(Generation generation, const Tokenizer& tokenizer) {
  return {tokenizer.decode(generation.tokens), std::move(generation.tokens),
          generation.stop == StopReason::end    ? PageStatus::complete
          : generation.stop == StopReason::loop ? PageStatus::loop
                                                : PageStatus::token_limit};
}

std::string context_of(const std::filesystem::path& folder) {
  return concat("cannot use the model ", folder);
}

}  // namespace

struct ImageModel::Networks {
  std::optional<granite_docling::Model> granite;
  std::optional<qwen3_5::Model> qwen;
  std::string usual_instruction;  // For Qwen3.5, when no prompt is given.
};

ImageModel::ImageModel(const std::filesystem::path& folder, const ModelOptions& options) {
  const auto networks = std::make_shared<Networks>();
  with_context(context_of(folder), [&] {
    qwen3_5::is_qwen3_5(folder)
        ? void(networks->qwen.emplace(folder, make_ops(compute_of(options))))
        : void(networks->granite.emplace(folder, make_ops(compute_of(options))));
  });
  networks->usual_instruction =
      qwen3_5::knows_transcript_prompt(folder) ? qwen3_5::kTranscriptPrompt : qwen3_5::kBlockPrompt;
  networks_ = networks;
}

Reading ImageModel::read(const Pixels& pixels, const std::string& prompt, std::size_t max_tokens,
                         const Observer& observer) const {
  const Image image = image_of(pixels);
  const OnText on_text = text_of_page(observer, 1);
  if (const auto& model = networks_->granite) {
    const granite_docling::Request request{
        &image, granite_docling::instruction_for(prompt.empty() ? "page" : prompt), max_tokens,
        model->drafter(""), stream_text(model->tokenizer(), on_text)};
    return reading_of(model->read({&request, 1}, observer).front(), model->tokenizer());
  }
  const qwen3_5::Model& model = *networks_->qwen;
  const qwen3_5::Request request{.instruction = prompt.empty() ? networks_->usual_instruction
                                                               : qwen3_5::instruction_for(prompt),
                                 .is_bucket = prompt.empty(),
                                 .max_tokens = max_tokens,
                                 .watcher = stream_text(model.tokenizer(), on_text)};
  qwen3_5::Patches patches = request.is_bucket
                                 ? qwen3_5::bucket_patches(image)
                                 : qwen3_5::natural_patches(image, model.pixel_limits());
  return reading_of(model.read(std::move(patches), request, observer), model.tokenizer());
}

struct TextModel::Networks : EntityReader {
  using EntityReader::EntityReader;
};

TextModel::TextModel(const std::filesystem::path& folder, const ModelOptions& options)
    : networks_(with_context(context_of(folder), [&] {
        return std::make_shared<Networks>(folder, compute_of(options), nullptr);
      })) {}

Extraction TextModel::extract(std::string_view text, const ExtractOptions& options,
                              const Observer& observer) const {
  return networks_->extract({text, options}, observer);
}

}  // namespace hushpage::core
