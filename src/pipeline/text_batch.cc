#include "pipeline/text_batch.h"

#include <algorithm>
#include <map>

#include "base/observe.h"
#include "pipeline/batch_plan.h"
#include "pipeline/names.h"
#include "text/unicode.h"
#include "textfile/rewriter.h"

namespace hushpage {
namespace {

namespace fs = std::filesystem;

// "a.redacted.txt" is restored as "a.restored.txt".
std::string base_of(const fs::path& input, std::string_view suffix) {
  const fs::path stem = stem_of(input);
  return suffix == ".restored" && stem.extension() == ".redacted" ? stem.stem() : stem;
}

}  // namespace

TextRun::TextRun(const TextBatch& batch, const char* suffix, Result result,
                 const Observer& observer)
    : batch_(batch), observer_(observer) {
  if (batch.inputs.empty()) fail(ErrorCode::usage, "a batch needs an input");
  textfile::check_encoding(batch.text.encoding);
  // A folder that receives its own results holds, on the second run, those of the first.
  const auto drop_results = [&](std::vector<fs::path>& files) {
    std::erase_if(files, [&](const fs::path& file) {
      return file.stem().extension() == suffix || file.extension() == suffix;
    });
  };
  const std::optional<FileIdentity> vault = identity_of(batch.vault);
  for (const fs::path& input :
       expand_inputs(batch.inputs, batch.output_folder, batch.on_subfolder, drop_results)) {
    const bool is_vault =
        vault && identity_of(input) == vault && std::ranges::count(batch.inputs, input) == 0;
    if (!is_vault) files_.push_back({{input}});
  }
  has_one_file_ = batch.inputs.size() == 1 && files_.size() == 1 &&
                  files_.front().outcome.input == batch.inputs.front();
  prints_ =
      batch.print && batch.output_folder.empty() && (has_one_file_ || result == Result::json_lines);
  if (!prints_) plan(suffix, result);
}

void TextRun::plan(const char* suffix, Result result) {
  OutputGuard outputs(batch_.existing);
  std::map<std::string, int> base_counts;
  for (const File& file : files_) {
    outputs.protect(file.outcome.input);
    ++base_counts[base_of(file.outcome.input, suffix)];
  }
  std::error_code ignored;
  std::map<fs::path, fs::path> owners = {
      {weakly_canonical(absolute(batch_.vault, ignored), ignored), batch_.vault}};
  for (File& file : files_) {
    const fs::path& input = file.outcome.input;
    std::string base = base_of(input, suffix);
    const std::string extension = is_standard_input(input) ? ".txt" : input.extension().string();
    if (result == Result::json_lines && base_counts[base] > 1) base += extension;
    file.output = batch_.output_folder /
                  (base + suffix + (result == Result::json_lines ? ".jsonl" : extension));
    const auto [owner, is_new] =
        owners.emplace(weakly_canonical(absolute(file.output, ignored), ignored), input);
    if (!is_new) {
      fail(ErrorCode::usage, owner->second, " and ", input, " would both be written to ",
           file.output, ". Give them different folders.");
    }
  }
  make_writable_folder(batch_.output_folder);
  for (File& file : files_)
    guard(file, [&] { file.outcome.skipped = !outputs.should_write(file.output); });
}

void TextRun::guard(File& file, const std::function<void()>& work) {
  try {
    if (!file.outcome.error) work();
  } catch (const Error& error) {
    file.outcome.error = error;
    file.result.reset();
  }
}

void TextRun::attempt(std::size_t i, const std::function<void(const textfile::TextFile&)>& work) {
  File& file = files_[i];
  const fs::path& input = file.outcome.input;
  if (file.outcome.error) return;
  announce(observer_, {Stage::file, i, files_.size(), input.native()});
  try {
    const textfile::Source source = file.stream ? *file.stream : textfile::Source::of_file(input);
    if (!source.can_be_reopened) file.stream = source;
    const textfile::TextFile text(source, input, batch_.text);
    file.outcome.encoding = text.encoding;
    work(text);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::input && error.code() != ErrorCode::internal) throw;
    file.outcome.error = Error(error.code(), concat(describe_input(input), ": ", error.what()));
    file.result.reset();
  }
}

void TextRun::produce(std::size_t i,
                      const std::function<void(const textfile::TextFile&, const Write&)>& work) {
  File& file = files_[i];
  produced_ = i + 1;
  if (file.outcome.skipped) return;
  attempt(i, [&](const textfile::TextFile& text) {
    if (!prints_) file.result = std::make_unique<AtomicFile>(file.output);
    // Records are short, and a call to the system for each would take longer than their search.
    constexpr std::size_t kBufferBytes = std::size_t{1} << 16;
    std::string buffer;
    const auto flush = [&] { prints_ ? batch_.print(buffer) : file.result->append(buffer); };
    work(text, [&](std::string_view bytes) {
      if (buffer.size() >= kBufferBytes) {
        flush();
        buffer.clear();
      }
      buffer += bytes;
    });
    flush();
  });
}

void TextRun::commit() {
  for (; reported_ < produced_; ++reported_) {
    File& file = files_[reported_];
    guard(file, [&] {
      if (!file.result) return;
      file.result->commit(batch_.existing == ExistingOutput::overwrite ? IfExists::replace
                                                                       : IfExists::refuse);
      file.outcome.written = file.output;
    });
    file.result.reset();
    if (batch_.on_file) batch_.on_file(file.outcome);
  }
}

std::vector<TextOutcome> TextRun::finish() {
  commit();
  std::vector<TextOutcome> outcomes;
  outcomes.reserve(files_.size());
  for (const File& file : files_) outcomes.push_back(file.outcome);
  return outcomes;
}

std::string with_file_name(std::string json, const fs::path& input) {
  return json.insert(1,
                     R"("file": ")" + textfile::escape_json(valid_utf8(input.string())) + "\", ");
}

}  // namespace hushpage
