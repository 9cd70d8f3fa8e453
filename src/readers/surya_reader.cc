// Surya 2 and Bina.

#include "base/observe.h"
#include "formats/html_blocks.h"
#include "image/blank.h"
#include "models/qwen3_5/model.h"
#include "ops/cpu/cpu_ops.h"
#include "readers/reader.h"

namespace hushpage {
namespace {

// The model has one instruction for a crop of any kind.
std::string instruction_for(const std::string& prompt) {
  if (prompt == "page") return qwen3_5::kPagePrompt;
  if (prompt.starts_with("region:"))
    fail(ErrorCode::usage, "only granite-docling reads a region. Crop the image instead.");
  return prompt.find(' ') == std::string::npos ? qwen3_5::kBlockPrompt : prompt;
}

class SuryaReader final : public Reader {
 public:
  SuryaReader(const std::filesystem::path& checkpoint, int threads)
      : model_(checkpoint, make_cpu_ops(threads)) {}

  Rendering rendering(const ReadOptions& options) const override {
    constexpr double kDpi = 192;
    return {kDpi, options.geometry == Geometry::buckets ? Ground::none : Ground::white};
  }

  void read(const Image& pixels, const ReadOptions& options, const Observer& observer,
            Page& page) const override {
    if (!options.raw && is_blank(pixels)) return;
    const Transcript html = run(patches_of(pixels, options.geometry, observer),
                                instruction_for(options.prompt), options, observer);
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

  Transcript transcribe(const Image& pixels, const ReadOptions& options,
                        const Observer& observer) const override {
    return run(patches_of(pixels, options.geometry, observer), qwen3_5::kTranscriptPrompt, options,
               observer);
  }

  bool has_buckets() const override { return true; }

  Transcript transcribe_bucket(const qwen3_5::Patches& patches, std::size_t max_tokens,
                               const Observer& observer) const override {
    return run(patches, qwen3_5::kTranscriptPrompt,
               {.max_tokens = max_tokens, .geometry = Geometry::buckets}, observer);
  }

 private:
  qwen3_5::Patches patches_of(const Image& pixels, Geometry geometry,
                              const Observer& observer) const {
    announce(observer, {Stage::resize});
    return geometry == Geometry::buckets ? qwen3_5::bucket_patches(pixels)
                                         : qwen3_5::natural_patches(pixels, model_.pixel_limits());
  }

  Transcript run(qwen3_5::Patches patches, const std::string& instruction,
                 const ReadOptions& options, const Observer& observer) const {
    const bool is_bucket = options.geometry == Geometry::buckets;
    const std::string bucket = is_bucket ? patches.canvas.name() : "";
    const Generation generation =
        model_.read(std::move(patches), {instruction, is_bucket, options.max_tokens}, observer);
    const std::size_t kept = options.raw ? generation.tokens.size() : generation.sound_tokens;
    return {report_on(1, generation),
            model_.tokenizer().decode(std::span(generation.tokens).first(kept)), generation.tokens,
            bucket};
  }

  qwen3_5::Model model_;
};

}  // namespace

std::unique_ptr<Reader> load_surya_reader(const std::filesystem::path& checkpoint, int threads) {
  return std::make_unique<SuryaReader>(checkpoint, threads);
}

}  // namespace hushpage
