#include <span>

#include "base/fail.h"
#include "formats/doctags.h"
#include "image/blank.h"
#include "models/granite_docling/model.h"
#include "models/granite_docling/prompt.h"
#include "ops/cpu/cpu_ops.h"
#include "readers/reader.h"

namespace hushpage {
namespace {

PageReport report_on(int number, const Generation& generation) {
  const std::size_t tokens = generation.tokens.size();
  switch (generation.stop) {
    case StopReason::token_limit:
      return {number, PageStatus::token_limit,
              concat("it was truncated at the limit of ", tokens, " tokens")};
    case StopReason::loop:
      return {number, PageStatus::loop,
              concat("the model fell into a loop, and was stopped after ", tokens, " tokens")};
    default: return {number};
  }
}

class GraniteDoclingReader final : public Reader {
 public:
  GraniteDoclingReader(const std::filesystem::path& checkpoint, int threads)
      : model_(checkpoint, make_cpu_ops(threads)) {}

  void read(const Image& pixels, const ReadOptions& options, const Observer& observer,
            Page& page) const override {
    // Shown an empty page, the model invents one.
    if (!options.raw && is_blank(pixels)) return;
    const Generation generation = model_.read(
        pixels, granite_docling::instruction_for(options.prompt), options.max_tokens, observer);
    page.report = report_on(page.report.number, generation);
    const std::size_t kept = options.raw ? generation.tokens.size() : generation.sound_tokens;
    const std::string doctags = model_.tokenizer().decode(std::span(generation.tokens).first(kept));
    parse_doctags_page(doctags, page);
    if (options.raw) page.raw_doctags = doctags;
  }

 private:
  granite_docling::Model model_;
};

}  // namespace

void check_prompt(const std::string& prompt) { granite_docling::instruction_for(prompt); }

hub::Needs reader_needs() {
  return {{"generation_config.json", "preprocessor_config.json", "processor_config.json",
           "tokenizer.json"},
          [](const std::filesystem::path& folder) { granite_docling::read_config(folder); }};
}

std::unique_ptr<Reader> load_reader(const std::filesystem::path& checkpoint, int threads) {
  return std::make_unique<GraniteDoclingReader>(checkpoint, threads);
}

}  // namespace hushpage
