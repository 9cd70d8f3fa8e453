#include "hushpage/ocr.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/observe.h"
#include "pipeline/names.h"
#include "pipeline/transcriber_engine.h"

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
  return naming_input(path, [&] {
    const auto source = open_pages(read_input(path), options.password, "");
    if (options.geometries.size() > 1 && !engine_->get(observer).has_buckets()) {
      fail(ErrorCode::usage, "this reader has only one geometry, so there is nothing to compare");
    }
    const auto pages = static_cast<std::uint64_t>(source->page_count());
    std::vector<Transcript> transcripts;
    for (int index = 0; index < source->page_count();) {
      notify(observer, {Stage::page_done, static_cast<std::uint64_t>(index), pages});
      std::vector<Engine::Place> places;
      for (const std::size_t count = engine_->batch_size_for(options);
           places.size() < count && index < source->page_count(); ++index)
        places.push_back({source.get(), index});
      for (const Geometry geometry : options.geometries) {
        std::ranges::move(engine_->read_pages(places, geometry, options, observer),
                          std::back_inserter(transcripts));
      }
    }
    notify(observer, {Stage::page_done, pages, pages});
    return transcripts;
  });
}

Transcript Transcriber::read_tensor(const std::filesystem::path& path, const std::string& bucket,
                                    std::size_t max_tokens, const Observer& observer) const {
  const qwen3_5::Canvas canvas = bucket_named(bucket);
  return naming_input(path, [&] {
    const qwen3_5::Patches patches = patches_in(read_input(path), canvas);
    return engine_->get(observer).transcribe_bucket(patches, max_tokens, observer);
  });
}

}  // namespace hushpage
