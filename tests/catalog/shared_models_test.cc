// `make sanitize-threads` runs these under ThreadSanitizer.

#include <future>

#include "codecs/encoders.h"
#include "hushpage/ocr.h"
#include "hushpage/redact.h"
#include "support/tiny_reference.h"

namespace hushpage {
namespace {

constexpr int kThreads = 6;

std::string picture(int index) {
  return codecs::write_png(noise_page({{"width", 60 + 9 * index}, {"height", 40}}), 0);
}

void expect_the_same_together(const std::function<std::string(int)>& job) {
  std::vector<std::future<std::string>> together;
  together.reserve(kThreads);
  for (int i = 0; i < kThreads; ++i) together.push_back(std::async(std::launch::async, job, i));
  for (const auto& result : together) result.wait();
  for (int i = 0; i < kThreads; ++i) EXPECT_EQ(together[i].get(), job(i)) << i;
}

class SharedReaders : public testing::TestWithParam<const char*> {
 protected:
  const ReaderOptions options{.reader = tiny_checkpoint().parent_path() / GetParam(),
                              .threads = 2,
                              .models = share_models()};
};

TEST_P(SharedReaders, EachThreadGetsItsOwnResultAndText) {
  const Converter converter(options);
  const Transcriber transcriber(options);
  expect_the_same_together([&](int i) {
    if (i % 3 == 0) return transcriber.read_bytes(picture(i), "a", {.max_tokens = 9})[0].text;
    std::string streamed;
    const Observer observer{.on_text = [&](int, std::string_view text) { streamed += text; }};
    const std::string result =
        converter.convert_bytes(picture(i), "a", {.max_tokens = 9, .raw = true}, observer)
            .to(Format::doctags);
    EXPECT_THAT(result, testing::StartsWith(streamed));
    EXPECT_NE(streamed, "");
    return result + streamed;
  });
}

TEST_P(SharedReaders, OneThreadCancelsOnlyItself) {
  const Converter converter(options);
  expect_the_same_together([&](int i) -> std::string {
    bool has_text = false;
    const Observer observer{.is_cancelled = [&] { return i % 2 == 1 && has_text; },
                            .on_text = [&](int, std::string_view) { has_text = true; }};
    try {
      return converter.convert_bytes(picture(i), "a", {.max_tokens = 12, .raw = true}, observer)
          .to(Format::doctags);
    } catch (const Error& error) {
      return error.what();
    }
  });
}

INSTANTIATE_TEST_SUITE_P(Tiny, SharedReaders,
                         testing::Values("tiny-granite-docling", "tiny-qwen3.5"));

class SharedDetectors : public testing::TestWithParam<const char*> {};

TEST_P(SharedDetectors, EachThreadGetsItsOwnResult) {
  const std::string folder = tiny_checkpoint().parent_path() / GetParam();
  const SharedModels models = share_models();
  const Extractor extractor(folder, 2, false, Device::cpu, models);
  const Redactor redactor(
      {.detectors = {folder}, .threads = 2, .device = Device::cpu, .models = models});
  ExtractOptions options;
  if (folder.ends_with("gliner2")) options.labels = {{"person"}};
  expect_the_same_together([&](int i) {
    std::string results;
    for (std::string text = "Ask Nuria Velt"; text.size() < 100;
         text += ", room " + std::to_string(i))
      results += extractor.extract(text, options).json + redactor.redact(text);
    return results;
  });
}

INSTANTIATE_TEST_SUITE_P(Tiny, SharedDetectors, testing::Values("tiny-gliner2", "tiny-bert"));

}  // namespace
}  // namespace hushpage
