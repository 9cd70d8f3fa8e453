#include "readers/reader.h"

#include "base/fail.h"
#include "models/granite_docling/config.h"
#include "models/granite_docling/prompt.h"
#include "models/qwen3_5/config.h"

namespace hushpage {

Transcript Reader::transcribe_bucket(const qwen3_5::Patches&, std::size_t, const Observer&) const {
  fail(ErrorCode::usage,
       "this reader has no buckets. Pass --reader bina, or another of its architecture.");
}

std::vector<Transcript> Reader::transcribe_all(std::span<const Image> images,
                                               const ReadOptions& options,
                                               const Observer& observer) const {
  std::vector<Transcript> transcripts;
  transcripts.reserve(images.size());
  for (const Image& image : images) transcripts.push_back(transcribe(image, options, observer));
  return transcripts;
}

std::size_t batch_within_budget(std::size_t sequence_bytes, std::size_t most) {
  constexpr std::size_t kBudgetBytes = std::size_t{400} << 20;
  return std::clamp<std::size_t>(kBudgetBytes / sequence_bytes, 1, most);
}

void check_prompt(const std::string& prompt) { granite_docling::instruction_for(prompt); }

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

void reader_needs(const std::filesystem::path& folder, const hub::Obtain& obtain) {
  obtain({"generation_config.json"});
  obtain({"tokenizer.json"});
  obtain({"preprocessor_config.json", "processor_config.json"});
  if (qwen3_5::is_qwen3_5(folder)) {
    qwen3_5::read_config(folder);
  } else {
    granite_docling::read_config(folder);
  }
}

std::unique_ptr<Reader> load_reader(const std::filesystem::path& checkpoint, Compute compute) {
  return (qwen3_5::is_qwen3_5(checkpoint) ? load_surya_reader : load_granite_docling_reader)(
      checkpoint, compute);
}

}  // namespace hushpage
