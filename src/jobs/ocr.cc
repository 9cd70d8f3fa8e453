#include "hushpage/ocr.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/observe.h"
#include "jobs/input_files.h"
#include "jobs/transcriber_engine.h"
#include "sources/registry.h"

namespace hushpage {
namespace {

qwen3_5::Canvas bucket_named(const std::string& name) {
  std::string known;
  for (const qwen3_5::Canvas& canvas : qwen3_5::kBuckets) {
    if (canvas.name() == name) return canvas;
    known += " " + canvas.name();
  }
  fail(ErrorCode::usage, "a tensor needs its --bucket, one of:", known);
}

qwen3_5::Patches patches_in(const Bytes& file, qwen3_5::Canvas canvas) {
  const std::size_t count = canvas.patches() * qwen3_5::kPatchValues;
  if (file.size() != count * sizeof(float)) {
    fail(ErrorCode::input, "it has ", file.size(), " bytes, but the bucket ", canvas.name(),
         " takes ", count * sizeof(float), ": ", canvas.patches(), " by ", qwen3_5::kPatchValues,
         " raw little-endian FP32 values");
  }
  qwen3_5::Patches patches{canvas, std::vector<float>(count)};
  std::memcpy(patches.values.data(), file.data(), file.size());
  if (!std::ranges::all_of(patches.values, [](float value) { return std::abs(value) <= 1; })) {
    fail(ErrorCode::input, "its values are not little-endian FP32 from -1 to 1");
  }
  return patches;
}

template <typename Work>
auto naming_input(const std::filesystem::path& path, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    if (error.code() == ErrorCode::model || error.code() == ErrorCode::interrupted) throw;
    fail(error.code(), "cannot read ", describe_input(path), ": ", error.what());
  }
}

}  // namespace

Transcriber::Transcriber(ReaderOptions options)
    : engine_(std::make_shared<Engine>(std::move(options))) {}

std::vector<Transcript> Transcriber::read_file(const std::filesystem::path& path,
                                               const OcrOptions& options,
                                               const Observer& observer) const {
  return naming_input(
      path, [&] { return engine_->read_all(sources::read_input(path), options, observer); });
}

std::vector<Transcript> Transcriber::read_bytes(std::string content, const std::string& name,
                                                const OcrOptions& options,
                                                const Observer& observer) const {
  return naming_input(name, [&] {
    return engine_->read_all(sources::take_input(std::move(content)), options, observer);
  });
}

Transcript Transcriber::read_tensor(const std::filesystem::path& path, const std::string& bucket,
                                    std::size_t max_tokens, const Observer& observer) const {
  const qwen3_5::Canvas canvas = bucket_named(bucket);
  return naming_input(path, [&] {
    const qwen3_5::Patches patches = patches_in(sources::read_input(path), canvas);
    return engine_->get(observer).transcribe_bucket(patches, max_tokens, observer);
  });
}

}  // namespace hushpage
