// Surya 2 and Bina.

#include "base/observe.h"
#include "formats/html_blocks.h"
#include "formats/writers.h"
#include "image/blank.h"
#include "models/qwen3_5/model.h"
#include "ops/device.h"
#include "readers/reader.h"

namespace hushpage {
namespace {

// A bucket would shrink a page until its print is too small.
ReadOptions suited_to(const Image& image, ReadOptions options) {
  constexpr std::size_t kPixelsOfACrop = std::size_t{1024} * 512;
  constexpr std::size_t kShapeOfALine = 5;
  const bool is_small =
      image.width * image.height <= kPixelsOfACrop || image.width >= kShapeOfALine * image.height;
  if (options.geometry == Geometry::automatic)
    options.geometry = is_small ? Geometry::buckets : Geometry::natural;
  return options;
}

class SuryaReader final : public Reader {
 public:
  SuryaReader(const std::filesystem::path& checkpoint, Compute compute)
      : model_(checkpoint, make_ops(compute)),
        writes_plain_text_(qwen3_5::knows_transcript_prompt(checkpoint)) {}

  Rendering rendering(const ReadOptions& options) const override {
    constexpr double kDpi = 192;
    return {kDpi, options.geometry == Geometry::buckets ? Ground::none : Ground::white};
  }

  void read(std::span<const PageTask> tasks, const ReadOptions& options,
            const Observer& observer) const override {
    if (options.geometry == Geometry::automatic) {
      for (const PageTask& task : tasks)
        read({&task, 1}, suited_to(*task.pixels, options), observer);
      return;
    }
    std::vector<PageTask> shown;
    std::vector<std::string> expected;
    for (const PageTask& task : tasks) {
      if (!options.raw && is_blank(*task.pixels)) continue;
      shown.push_back(task);
      const Page* page = task.expected_page();
      expected.push_back(page != nullptr ? write_text({"", {*page}}) : "");
    }
    const std::vector<Transcript> answers =
        run([&](std::size_t i) { return patches_of(*shown[i].pixels, options.geometry, observer); },
            expected, qwen3_5::instruction_for(options.prompt), options, observer, shown);
    for (std::size_t i = 0; i < shown.size(); ++i)
      fill(answers[i], *shown[i].pixels, options, *shown[i].page);
  }

  Transcript transcribe(const Image& pixels, const ReadOptions& options,
                        const Observer& observer) const override {
    return transcribe_all({&pixels, 1}, options, observer).front();
  }

  std::vector<Transcript> transcribe_all(std::span<const Image> images, const ReadOptions& options,
                                         const Observer& observer) const override {
    std::vector<Transcript> transcripts;
    while (!images.empty()) {
      const ReadOptions suited = suited_to(images[0], options);
      const std::size_t most = suited.geometry == options.geometry
                                   ? images.size()
                                   : std::min(images.size(), batch_size(suited));
      std::size_t count = 1;
      while (count < most && suited_to(images[count], options).geometry == suited.geometry) ++count;
      std::ranges::move(
          transcripts_of(
              [&](std::size_t i) { return patches_of(images[i], suited.geometry, observer); },
              count, suited, observer),
          std::back_inserter(transcripts));
      images = images.subspan(count);
    }
    return transcripts;
  }

  std::size_t batch_size(const ReadOptions& options) const override {
    constexpr std::size_t kPositionsOfALine = 768;
    constexpr std::size_t kPositionsOfAPage = 7000;
    return options.geometry != Geometry::natural
               ? batch_within_budget(model_.cache_bytes(kPositionsOfALine), 8)
               : batch_within_budget(model_.cache_bytes(kPositionsOfAPage), 4);
  }

  bool has_buckets() const override { return true; }

  Transcript transcribe_bucket(const qwen3_5::Patches& patches, std::size_t max_tokens,
                               const Observer& observer) const override {
    return transcripts_of([&](std::size_t) { return patches; }, 1,
                          {.max_tokens = max_tokens, .geometry = Geometry::buckets}, observer)
        .front();
  }

 private:
  std::vector<Transcript> transcripts_of(
      const std::function<qwen3_5::Patches(std::size_t)>& patches_at, std::size_t count,
      const ReadOptions& options, const Observer& observer) const {
    const char* html_prompt =
        options.geometry == Geometry::buckets ? qwen3_5::kBlockPrompt : qwen3_5::kPagePrompt;
    std::vector<Transcript> transcripts =
        run(patches_at, std::vector<std::string>(count),
            writes_plain_text_ ? qwen3_5::kTranscriptPrompt : html_prompt, options, observer);
    if (writes_plain_text_ || options.raw) return transcripts;
    for (Transcript& transcript : transcripts) {
      Page page;
      parse_html_blocks(transcript.text, {0, 0, 1, 1}, page);
      transcript.text = write_text({"", {page}});
    }
    return transcripts;
  }

  static void fill(const Transcript& html, const Image& pixels, const ReadOptions& options,
                   Page& page) {
    page.report = {page.report.number, html.page.status, html.page.problem};
    const auto width = static_cast<double>(pixels.width);
    const auto height = static_cast<double>(pixels.height);
    Box frame{0, 0, page.width, page.height};
    if (options.geometry == Geometry::buckets) {  // Its boxes count the white margins in.
      const qwen3_5::Canvas canvas = qwen3_5::bucket_for(pixels.width, pixels.height);
      const double stretch =
          static_cast<double>(canvas.width) / static_cast<double>(canvas.height) / (width / height);
      const double side = page.width * (std::max(stretch, 1.0) - 1) / 2;
      const double top = page.height * (std::max(1 / stretch, 1.0) - 1) / 2;
      frame = {-side, -top, page.width + side, page.height + top};
    }
    parse_html_blocks(html.text, frame, page);
    if (options.raw) page.raw_doctags = html.text;
  }

  qwen3_5::Patches patches_of(const Image& pixels, Geometry geometry,
                              const Observer& observer) const {
    announce(observer, {Stage::resize});
    return geometry == Geometry::buckets ? qwen3_5::bucket_patches(pixels)
                                         : qwen3_5::natural_patches(pixels, model_.pixel_limits());
  }

  // There is an image for each expected text, and a task too if there are any.
  std::vector<Transcript> run(const std::function<qwen3_5::Patches(std::size_t)>& patches_at,
                              const std::vector<std::string>& expected,
                              const std::string& instruction, const ReadOptions& options,
                              const Observer& observer,
                              std::span<const PageTask> tasks = {}) const {
    if (expected.empty()) return {};
    const bool is_bucket = options.geometry == Geometry::buckets;
    std::vector<qwen3_5::Request> requests;
    requests.reserve(expected.size());
    for (const std::string& text : expected) {
      requests.push_back({instruction,
                          is_bucket,
                          options.max_tokens,
                          {},
                          options.drafts ? model_.drafter(text) : Drafter()});
    }
    for (std::size_t i = 0; i < tasks.size(); ++i)
      requests[i].watcher = stream_text(model_.tokenizer(), tasks[i].on_text);
    std::vector<Transcript> transcripts(requests.size());
    const auto noting_bucket = [&](std::size_t i) {
      qwen3_5::Patches patches = patches_at(i);
      if (is_bucket) transcripts[i].bucket = patches.canvas.name();
      return patches;
    };
    const std::vector<Generation> generations = model_.read(requests, noting_bucket, observer);
    for (std::size_t i = 0; i < generations.size(); ++i) {
      const Generation& generation = generations[i];
      const std::size_t kept = options.raw ? generation.tokens.size() : generation.sound_tokens;
      transcripts[i].page = report_on(1, generation);
      transcripts[i].text = model_.tokenizer().decode(std::span(generation.tokens).first(kept));
      transcripts[i].tokens = generation.tokens;
    }
    return transcripts;
  }

  qwen3_5::Model model_;
  bool writes_plain_text_;
};

}  // namespace

std::unique_ptr<Reader> load_surya_reader(const std::filesystem::path& checkpoint,
                                          Compute compute) {
  return std::make_unique<SuryaReader>(checkpoint, compute);
}

}  // namespace hushpage
