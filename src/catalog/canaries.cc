#include "catalog/canaries.h"

#include <algorithm>
#include <iomanip>

#include "base/base64.h"
#include "base/fail.h"
#include "catalog/answers.h"
#include "codecs/image_file.h"
#include "core/entity_reader.h"
#include "evidence/ink.h"
#include "models/gliner2/model.h"
#include "ops/arithmetic_probe.h"
#include "ops/device.h"
#include "pii/detectors/detector.h"
#include "readers/reader.h"

namespace hushpage {
namespace {

// Without its digits, which a Persian model may write as its own.
constexpr std::string_view kSampleWords = "Garden water";
// A PNG of "Garden water 2468", 420 by 64 pixels.
constexpr std::string_view kSamplePng =
    "iVBORw0KGgoAAAANSUhEUgAAAaQAAABAAgMAAAAogOuGAAAADFBMVEX///+qqqpVVVUAAAABM1s0AAAEzUlEQVR42u2X"
    "v2sbZxjHP+/5ZCk5ii5gg9u0WIMLbRZ77nJv/gMNkZYM9ZwlWTrrsrYZ1MHN0sFDhjbOkLkE9DoUCs2iUmihNfSgMTGN"
    "oFcQ9tl6fU+HO1lnndwMLpSCvoMk3vd7z1fPz/c9mGOOOeaYY445/lsE5t+15+TfrVuXtdRqnv1ULQ2o1iyaJ9K9nE/X"
    "JQVQAqzKEOhJMoPXk9LyG5Ru6JKFPrAgQE9SqIqILsdQ9m9PL79BaWrbka3eEPAEFtK2hKymbemXHqufQs9cRqma4Flg"
    "VcCL6UQEEetxqSIav8Nm4zL1UEtIFNAA1vps++ht9tySUncbBkuXUfIjUgV0AD9k4KIN1i3xBFhIzsqzCS0dGFhuAlSm"
    "ylW1dB69lga4BawbEHCsQA+qCQILtlQQp4Bj4a4kIF7CdUkCw6KkmnrckT6w3mdBYDXiriTURQzX5RiC5ykQhCBQHQqk"
    "oG6VlJyzJhCF6lLVsAaPqAIforbBCfkAiP0sTHHOAh6xGMIVgLxwa4PMmjzBACWfqgnA11TTthik03Vkq9cz9PbvJtSP"
    "jm+nQD2mKprAVNO2mKu9P0JHtnoRwW8v86CmsG4Edaoea+hpvFLresO82IcEfWSIl+CJcVKcU+oSKtHgDfEkJAgzVmDw"
    "ErwhwWkhBx0tOHZdEgj6rMYz5l5W7HtEPuyxdMARVE5IFUgoJguOG2m0yVmwdEDiwtG4UAQ6BqBLFaI1NqNpJXccz5jY"
    "h6c0YlKoJXBfI2A0WBc/9tEmZ0EjIq3AYNJSTgoo9VEVwyvvz/DeRT5h8k/9FAx+BEYzytatC88gGLNAh4iCcYjWBlQS"
    "AOfnE91ghH9sLlL6IRwrGTD4mY3cYVH4xlcyZoE2eSAyNCNqmX/3iHyuwqKepdQRC9A8cy43c0YWhf/MV1JgAbuTfg5D"
    "GhGAGAYua4fO/eJJdH5evLPPX5Pu8AOB3YJPwbcutsCS4rOLqaEZ5hPHunQ/kwefTPtkXXj9BJz9fxpthkBcZS9irRyh"
    "stITsK7SIUltlk9fPBzxljz8/vPC5msDP02UNIJrC6ydotLmHs5JYTimkDozZ4RjCV5Sj5Fs4gYmO4LqcT5Og9Aq60U5"
    "KzBI8aBSovFERMSxsGAXLJDOih6A/nK8rGeEJ75pRblxgTWdptIhoaaVRGWr2hT6ShP7sDzRjK9Zdv24wNLQKqSJ0c7O"
    "DjuiCrNgWskBaqAN/pkNTQzcKfiEZTdrNn/8f9RXhTRx2G63aUvWhCo/I84rmRCyIze30Rz7VAijvQbGNwWWnoRHFSbP"
    "c6gh6nzw8s4NN+FjQOc2Yh8H7BKqcDGxSzE0TYHVpDIqpOmsSEMaA1GaSsknordRHTA6nwzRClcgucJigWtrMfGE5ROt"
    "sWILaRrj6SbdSEyXlVGpnw4Wt34ZuYTf/BorgKS6dSO8mTr7nx4VLxsxsZCz4vf1d97Wjb1xmhYfQztP6Hu39U3uvWjd"
    "OSjVhRKRyLIq8mKIgBJJA0NHpD/pJyUhdUvOWpVQiYjO+0lERPIBURU5BU9EwlL05F1kE16R78kGh8ADZOP8BcraMWsA"
    "ssHxrOvnseFHODSchBe+KSw3z70tFN8fClhu5oycVUJ2batcsDvHHHPMMcf/Fn8D7nhAJco3oxQAAAAASUVORK5CYII=";

// GLiNER2-PII's published answer to it has this person at 0.99.
constexpr std::string_view kSampleText =
    "Contact Maria Jensen at maria.jensen@example.dk or +45 20 12 34 56.";
constexpr std::string_view kSamplePerson = "Maria Jensen";

Image sample_image() { return open_image(Bytes(decode_base64(kSamplePng)))->render(0).pixels; }

Image sample_on_canvas(std::size_t width, std::size_t height) {
  const Image sample = sample_image();
  Image image(width, height, 255);
  for (std::size_t y = 0; y < sample.height; ++y)
    std::copy_n(sample.at(0, y), sample.width * Image::kChannels, image.at(32, 32 + y));
  return image;
}

// A model that reads only whole pages takes a line that fills the image for a picture.
Image sample_for(const Reader& reader) {
  return reader.has_buckets() ? sample_image() : sample_on_canvas(2048, 512);
}

Extraction extract_sample(const EntityReader& reader, const Checkpoint& checkpoint,
                          const Observer& observer, std::optional<float> threshold = {}) {
  ExtractOptions options{.threshold = threshold};
  if (gliner2::is_gliner2(checkpoint.folder))
    options.labels = {{"person"}, {"email"}, {"phone_number"}, {"address"}, {"city"}};
  return reader.extract({kSampleText, options}, observer);
}

// As the redactor asks: with all its labels, and its thresholds.
bool finds_sample_person(const Checkpoint& checkpoint, Device device, const Observer& observer) {
  const pii::Policy policy = pii::Policy::load("default");
  const std::array texts = {std::string(kSampleText)};
  Range found{kSampleText.size(), 0};
  const auto claims =
      pii::load_detector(checkpoint, policy, {0, false, device})->detect(texts, observer);
  for (const pii::Claim& claim : claims.front()) {
    // The e-mail address after it holds the name too.
    if (claim.type == pii::TypeId::person && claim.place.begin < kSampleText.find(" at "))
      found = {std::min(found.begin, claim.place.begin), std::max(found.end, claim.place.end)};
  }
  return found.end != 0 && found.in(kSampleText) == kSamplePerson;
}

ModelCheck check_that(std::string name, bool holds, const char* otherwise) {
  return {std::move(name), holds ? CheckResult::passed : CheckResult::failed,
          holds ? "" : otherwise};
}

// The sample, on a tinted canvas of each bucket's size.
std::vector<ModelCheck> run_buckets(const Reader& reader, const Observer& observer) {
  const auto read = [&](qwen3_5::Canvas canvas) {
    // A little narrower, so that it is resampled, and since 512 by 1024 itself takes another
    // bucket.
    Image image = sample_on_canvas(canvas.width - 2, canvas.height);
    for (std::size_t i = 2; i < image.bytes.size(); i += Image::kChannels)
      image.bytes[i] -= image.bytes[i] / 8;
    return reader.transcribe(image, {.max_tokens = 8, .geometry = Geometry::buckets}, observer);
  };
  std::vector<ModelCheck> checks;
  std::vector<Transcript> alone;
  for (const qwen3_5::Canvas canvas : qwen3_5::kBuckets) {
    alone.push_back(read(canvas));
    checks.push_back(check_that("bucket " + canvas.name(), alone.back().bucket == canvas.name(),
                                "it took another bucket"));
  }
  // These two have the same number of patches, so whatever one leaves behind would fit the other.
  constexpr std::array<std::size_t, 3> kSequence = {2, 5, 2};
  const auto is_as_before = [&](std::size_t i) {
    return read(qwen3_5::kBuckets[i]).tokens == alone[i].tokens;
  };
  checks.push_back(check_that("sequence 1024x512, 512x1024, 1024x512",
                              std::ranges::all_of(kSequence, is_as_before), "an answer changed"));
  return checks;
}

ModelCheck check_difference(std::string name, double difference, double most) {
  ModelCheck check = check_that(std::move(name), difference <= most, "they are too far apart");
  check.measured =
      concat("largest difference ", std::setprecision(2), difference, ", of ", most, " allowed");
  return check;
}

// The CPU reads each image alone and a token a step; the GPU reads both at once, with drafts.
ModelCheck compare_readers(const Checkpoint& checkpoint, const Observer& observer) {
  const std::unique_ptr<Reader> cpu = load_reader(checkpoint.folder, {0, false, Device::cpu});
  const std::unique_ptr<Reader> gpu = load_reader(checkpoint.folder, {0, false, Device::gpu});
  std::array images = {sample_for(*cpu), sample_for(*cpu)};
  // The second loses its first word.
  for (std::size_t y = 0; y < images[1].height; ++y)
    std::fill_n(images[1].at(0, y), 170 * Image::kChannels, 255);
  ReadOptions options{.max_tokens = 48, .raw = true, .geometry = Geometry::buckets};
  const std::vector<Transcript> together = gpu->transcribe_all(images, options, observer);
  options.drafts = false;
  std::size_t agreed = 0;
  std::size_t total = 0;
  for (std::size_t i = 0; i < images.size(); ++i) {
    const std::vector<TokenId> alone = cpu->transcribe(images[i], options, observer).tokens;
    agreed += agreed_tokens(together[i].tokens, alone);
    total += std::max(together[i].tokens.size(), alone.size());
  }
  ModelCheck check = check_that("the GPU writes the CPU's tokens", agreed == total, "they differ");
  check.measured = concat(agreed, " of ", total, " tokens agree");
  return check;
}

ModelCheck compare_detectors(const Checkpoint& checkpoint, const Observer& observer) {
  const auto answer_on = [&](Device device) {
    // With no threshold, even random weights give scores to compare.
    return nlohmann::ordered_json::parse(
        extract_sample({checkpoint, {0, false, device}, {}}, checkpoint, observer, 0).json);
  };
  return check_difference("the GPU gives the CPU's spans and scores",
                          distance(answer_on(Device::gpu), answer_on(Device::cpu)),
                          kLargestScoreDifference);
}

}  // namespace

std::vector<ModelCheck> compare_gpu_with_cpu(const Checkpoint& checkpoint,
                                             const Observer& observer) {
  // Factors in FP16 pass, and are left to the model's own answers; sums in FP16 do not.
  constexpr double kLargestDifference = 2e-3;
  constexpr double kLargestFastDifference = 1e-2;
  const auto difference = [](bool is_fast) {
    return arithmetic_difference(*make_ops({0, is_fast, Device::gpu}),
                                 *make_ops({0, false, Device::cpu}));
  };
  return {check_difference("the GPU holds a residual stream of 1.2e5", difference(false),
                           kLargestDifference),
          check_difference("it does so with --fast too", difference(true), kLargestFastDifference),
          (pii::is_detector(checkpoint.folder) ? compare_detectors : compare_readers)(checkpoint,
                                                                                      observer)};
}

ModelCheck check_sample(const Checkpoint& checkpoint, Device device, const Observer& observer) {
  const char* name = "the built-in sample is read rightly";
  if (pii::is_detector(checkpoint.folder)) {
    return check_that(name, finds_sample_person(checkpoint, device, observer),
                      "it did not find the name");
  }
  const std::unique_ptr<Reader> reader = load_reader(checkpoint.folder, {0, false, device});
  const Transcript transcript = reader->transcribe(
      sample_for(*reader), {.max_tokens = 120, .geometry = Geometry::buckets}, observer);
  return check_that(name, transcript.text.find(kSampleWords) != std::string::npos,
                    "it read other words");
}

bool reads_sample(const ocr::Engine& engine, const Observer& observer) {
  constexpr double kLetter = 20;
  std::string text;
  for (const Word& word : engine.read(evidence::luma_of(sample_on_canvas(512, 128)),
                                      ocr::Segmentation::page, kLetter, observer))
    text += word.text + ' ';
  return text.starts_with(kSampleWords);
}

std::vector<ModelCheck> run_canaries(const Checkpoint& checkpoint, Device device,
                                     const Observer& observer) {
  const char* name = "one input gives the same answer twice";
  if (pii::is_detector(checkpoint.folder)) {
    const EntityReader extractor(checkpoint, {0, false, device}, {});
    const std::string first = extract_sample(extractor, checkpoint, observer).json;
    return {check_that(name, extract_sample(extractor, checkpoint, observer).json == first,
                       "the answer changed")};
  }
  const std::unique_ptr<Reader> reader = load_reader(checkpoint.folder, {0, false, device});
  if (reader->has_buckets()) return run_buckets(*reader, observer);
  const auto read = [&] {
    return reader->transcribe(sample_for(*reader), {.max_tokens = 8, .raw = true}, observer).tokens;
  };
  const std::vector<TokenId> first = read();
  return {check_that(name, read() == first, "the answer changed")};
}

}  // namespace hushpage
