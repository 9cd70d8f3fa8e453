#include <span>

#include "formats/doctags.h"
#include "formats/writers.h"
#include "image/blank.h"
#include "models/granite_docling/model.h"
#include "models/granite_docling/prompt.h"
#include "ops/cpu/cpu_ops.h"
#include "readers/reader.h"

namespace hushpage {
namespace {

class GraniteDoclingReader final : public Reader {
 public:
  GraniteDoclingReader(const std::filesystem::path& checkpoint, int threads)
      : model_(checkpoint, make_cpu_ops(threads)) {}

  void read(const Image& pixels, const ReadOptions& options, const Observer& observer,
            Page& page) const override {
    fill(pixels, options, observer, page);
  }

  Transcript transcribe(const Image& pixels, const ReadOptions& options,
                        const Observer& observer) const override {
    Page page{{1}, static_cast<double>(pixels.width), static_cast<double>(pixels.height)};
    std::vector<TokenId> tokens = fill(pixels, options, observer, page);
    return {page.report, page.raw_doctags.value_or(write_text({"", {page}})), std::move(tokens)};
  }

  bool knows_script(std::string_view script) const override {
    return script.empty() || script == "Latn";
  }

 private:
  std::vector<TokenId> fill(const Image& pixels, const ReadOptions& options,
                            const Observer& observer, Page& page) const {
    // Shown an empty page, the model invents one.
    if (!options.raw && is_blank(pixels)) return {};
    const Generation generation = model_.read(
        pixels, granite_docling::instruction_for(options.prompt), options.max_tokens, observer);
    page.report = report_on(page.report.number, generation);
    const std::size_t kept = options.raw ? generation.tokens.size() : generation.sound_tokens;
    const std::string doctags = model_.tokenizer().decode(std::span(generation.tokens).first(kept));
    parse_doctags_page(doctags, page);
    if (options.raw) page.raw_doctags = doctags;
    return generation.tokens;
  }

  granite_docling::Model model_;
};

}  // namespace

std::unique_ptr<Reader> load_granite_docling_reader(const std::filesystem::path& checkpoint,
                                                    int threads) {
  return std::make_unique<GraniteDoclingReader>(checkpoint, threads);
}

}  // namespace hushpage
