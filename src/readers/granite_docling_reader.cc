#include <span>

#include "formats/doctags.h"
#include "formats/writers.h"
#include "image/blank.h"
#include "models/granite_docling/model.h"
#include "models/granite_docling/prompt.h"
#include "ops/device.h"
#include "readers/crops.h"

namespace hushpage {
namespace {

class GraniteDoclingReader final : public Reader {
 public:
  GraniteDoclingReader(const std::filesystem::path& checkpoint, Compute compute)
      : model_(checkpoint, make_ops(compute)) {}

  void read(std::span<const PageTask> tasks, const ReadOptions& options,
            const Observer& observer) const override {
    fill(tasks, options, observer);
  }

  Transcript transcribe(const Image& pixels, const ReadOptions& options,
                        const Observer& observer) const override {
    return transcribe_all({&pixels, 1}, options, observer).front();
  }

  std::vector<Transcript> transcribe_all(std::span<const Image> images, const ReadOptions& options,
                                         const Observer& observer) const override {
    std::vector<Page> pages(images.size());
    std::vector<PageTask> tasks;
    for (std::size_t i = 0; i < images.size(); ++i) {
      pages[i] = {{1}, static_cast<double>(images[i].width), static_cast<double>(images[i].height)};
      tasks.push_back({&images[i], &pages[i]});
    }
    std::vector<Transcript> transcripts;
    for (std::vector<TokenId>& tokens : fill(tasks, options, observer)) {
      const Page& page = pages[transcripts.size()];
      transcripts.push_back(
          {page.report, page.raw_doctags.value_or(write_text({"", {page}})), std::move(tokens)});
    }
    return transcripts;
  }

  std::size_t batch_size(const ReadOptions& options) const override {
    constexpr std::size_t kPositionsOfADensePage = 2560;
    if (options.prompt == kCrops) return kCropsInBatch;
    return batch_within_budget(model_.cache_bytes(kPositionsOfADensePage), 4);
  }

  bool knows_script(std::string_view script) const override {
    return script.empty() || script == "Latn";
  }

 private:
  Drafter drafter_for(const PageTask& task, const ReadOptions& options) const {
    if (!options.drafts) return {};
    // Made at its first use, since the page's words may arrive while the vision tower runs.
    return [this, &task, drafter = Drafter()](std::span<const TokenId> written) mutable {
      if (!drafter) {
        const Page* page = task.expected_page();
        Document expected{"", {page != nullptr ? *page : Page()}};
        // The model seldom tells the levels of headings apart.
        for_each_block(expected.pages[0].blocks, [](Block& block) { block.level = 1; });
        drafter = model_.drafter(write_doctags(expected));
      }
      return drafter(written);
    };
  }

  // Gives each task's tokens.
  std::vector<std::vector<TokenId>> fill(std::span<const PageTask> tasks,
                                         const ReadOptions& options,
                                         const Observer& observer) const {
    std::vector<granite_docling::Request> requests;
    std::vector<std::size_t> shown;
    for (std::size_t i = 0; i < tasks.size(); ++i) {
      // Shown an empty page, the model invents one.
      if (!options.raw && is_blank(*tasks[i].pixels)) continue;
      const PageTask& task = tasks[i];
      const bool is_crop = !task.crop_prompt.empty();
      requests.push_back(
          {task.pixels,
           granite_docling::instruction_for(is_crop ? task.crop_prompt : options.prompt),
           is_crop ? task.crop_tokens : options.max_tokens, drafter_for(task, options),
           stream_text(model_.tokenizer(), task.on_text),
           is_crop ? std::max(task.pixels->width, task.pixels->height) : 0, options.precision,
           task.shares_blank_tiles});
      shown.push_back(i);
    }
    std::vector<std::vector<TokenId>> tokens(tasks.size());
    if (requests.empty()) return tokens;
    const std::vector<Generation> generations = model_.read(requests, observer);
    for (std::size_t i = 0; i < shown.size(); ++i) {
      const Generation& generation = generations[i];
      Page& page = *tasks[shown[i]].page;
      page.report = report_on(page.report.number, generation);
      const std::size_t kept = options.raw ? generation.tokens.size() : generation.sound_tokens;
      const std::string doctags =
          model_.tokenizer().decode(std::span(generation.tokens).first(kept));
      parse_doctags_page(doctags, page);
      if (options.raw) page.raw_doctags = doctags;
      tokens[shown[i]] = generation.tokens;
    }
    return tokens;
  }

  granite_docling::Model model_;
};

}  // namespace

std::unique_ptr<Reader> load_granite_docling_reader(const std::filesystem::path& checkpoint,
                                                    Compute compute) {
  return std::make_unique<GraniteDoclingReader>(checkpoint, compute);
}

}  // namespace hushpage
