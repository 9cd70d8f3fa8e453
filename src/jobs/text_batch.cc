#include "jobs/text_batch.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/limits.h"
#include "base/observe.h"
#include "base/scratch_file.h"
#include "catalog/names.h"
#include "codecs/image_file.h"
#include "jobs/batch_plan.h"
#include "pdf/pdf_file.h"
#include "sources/text/rewriter.h"
#include "text/unicode.h"

namespace hushpage {
namespace {

namespace fs = std::filesystem;

// "a.redacted.txt" is restored as "a.restored.txt".
std::string base_of(const fs::path& input, std::string_view suffix) {
  const fs::path stem = stem_of(input);
  return suffix == ".restored" && stem.extension() == ".redacted" ? stem.stem() : stem;
}

fs::path full_path(const fs::path& path) {
  std::error_code ignored;
  return weakly_canonical(absolute(path, ignored), ignored);
}

bool is_text_extension(const std::string& extension) {
  return extension == ".md" || extension == ".html" || extension == ".json" ||
         extension == ".doctags" || extension == ".txt";
}

// A folder's vault, its report and its files' findings are the run's own, unless named as inputs.
std::vector<fs::path> without_own_files(std::vector<fs::path> files, const TextBatch& batch) {
  std::set<fs::path> findings;
  for (const fs::path& file : files) {
    for (const fs::path& base : {file.stem(), file.filename()})
      findings.insert(file.parent_path() / (base.string() + ".findings.json"));
  }
  const std::set<fs::path> named(batch.inputs.begin(), batch.inputs.end());
  const std::set own = {identity_of(batch.vault), identity_of(batch.report)};
  std::erase_if(files, [&](const fs::path& file) {
    const std::optional<FileIdentity> identity = identity_of(file);
    return !named.contains(file) &&
           (findings.contains(file) || (identity && own.contains(identity)));
  });
  return files;
}

}  // namespace

TextRun::TextRun(const TextBatch& batch, const char* suffix, Result result,
                 const Observer& observer, const PageExtensions& page_extensions)
    : batch_(batch), observer_(observer), guard_(batch.existing) {
  if (batch.inputs.empty() == batch.contents.empty())
    fail(ErrorCode::usage, "a batch needs an input: either paths, or files in memory");
  sources::check_encoding(batch.text.encoding);
  // A folder that receives its own results holds, on the second run, those of the first.
  const auto drop_results = [&](std::vector<fs::path>& files) {
    std::erase_if(files, [&](const fs::path& file) {
      return file.stem().extension() == suffix || file.extension() == suffix;
    });
  };
  for (const fs::path& input : without_own_files(
           expand_inputs(batch.inputs, batch.output_folder, batch.on_subfolder, drop_results),
           batch)) {
    files_.push_back({{input}});
    guard_.protect(input);
  }
  for (const MemoryFile& input : batch.contents) {
    files_.push_back({.outcome = {fs::path(input.name).filename()},
                      .stream = sources::Input::of_memory(input.content),
                      .findings = input.findings});
  }
  for (File& file : files_) {
    const fs::path& input = file.outcome.input;
    if (page_extensions) sniff(file, page_extensions);
    if (file.has_pages) continue;
    const std::string own = is_standard_input(input) ? ".txt" : input.extension().string();
    file.outputs.push_back({result == Result::json_lines ? ".jsonl" : own});
  }
  guard_.protect(batch.pages.findings);
  has_one_file_ = batch.inputs.size() == 1 && files_.size() == 1 &&
                  files_.front().outcome.input == batch.inputs.front();
  const auto has_one_text = [&](const File& file) {
    return !file.has_pages ||
           (file.outputs.size() == 1 && is_text_extension(file.outputs[0].extension));
  };
  is_in_memory_ = !batch.contents.empty() && batch.output_folder.empty();
  prints_ = batch.print && batch.output_folder.empty() && !is_in_memory_ &&
            (result == Result::json_lines || (has_one_file_ && has_one_text(files_.front())));
  if (!prints_) plan(suffix, result);
}

sources::Input TextRun::open(File& file) {
  sources::Input source = file.stream ? *file.stream : sources::Input::of_file(file.outcome.input);
  if (!source.can_be_reopened) file.stream = source;
  return source;
}

void TextRun::sniff(File& file, const PageExtensions& page_extensions) {
  constexpr std::size_t kHeadBytes = 2048;
  const fs::path& input = file.outcome.input;
  guard(file, [&] {
    const std::string head =
        with_context(describe_input(input), [&] { return open(file).read(0, kHeadBytes); });
    // A PDF's header may come late, but a text may also speak of one.
    file.has_pages = image_kind_of(head) || head.starts_with("%PDF-") ||
                     (is_pdf(head) && (lower_case(input.extension().string()) == ".pdf" ||
                                       head.find(" 0 obj") != std::string::npos));
    if (!file.has_pages) return;
    for (std::string& extension : page_extensions(head, input))
      file.outputs.push_back({std::move(extension)});
  });
}

void TextRun::plan(const char* suffix, Result result) {
  std::map<std::string, int> base_counts;
  for (const File& file : files_) ++base_counts[base_of(file.outcome.input, suffix)];
  std::map<fs::path, fs::path> owners = {{full_path(batch_.vault), batch_.vault}};
  for (File& file : files_) {
    const fs::path& input = file.outcome.input;
    const std::string base = base_of(input, suffix);
    const std::string own = is_standard_input(input) ? ".txt" : input.extension().string();
    for (Output& output : file.outputs) {
      const bool may_clash =
          base_counts[base] > 1 && (result == Result::json_lines || output.extension != own);
      output.path =
          batch_.output_folder / concat(base, may_clash ? own : "", suffix, output.extension);
      if (const auto [owner, is_new] =
              owners.emplace(is_in_memory_ ? output.path : full_path(output.path), input);
          !is_new) {
        fail(ErrorCode::usage, owner->second, " and ", input, " would both be written to ",
             output.path, ". Give them different folders.");
      }
    }
  }
  if (is_in_memory_) return;
  make_writable_folder(batch_.output_folder);
  for (File& file : files_) {
    guard(file, [&] {
      for (Output& output : file.outputs) output.is_wanted = guard_.should_write(output.path);
      file.outcome.skipped = std::ranges::none_of(file.outputs, &Output::is_wanted);
    });
  }
}

ReportFile TextRun::plan_report(const fs::path& path) const {
  bool is_taken = !path.empty() && full_path(path) == full_path(batch_.vault);
  for (const File& file : files_) {
    for (const Output& output : file.outputs)
      is_taken = is_taken || (!path.empty() && full_path(output.path) == full_path(path));
  }
  if (is_taken)
    fail(ErrorCode::usage, "the report cannot be ", path, ", which this run writes too");
  return {path, guard_};
}

void TextRun::guard(File& file, const std::function<void()>& work) {
  try {
    if (!file.outcome.error) work();
  } catch (const Error& error) {
    if (error.code() == ErrorCode::interrupted) throw;
    file.outcome.error = error;
  }
}

void TextRun::try_file(std::size_t i, const std::function<void(File&)>& work) {
  File& file = files_[i];
  const fs::path& input = file.outcome.input;
  if (file.outcome.error) return;
  announce(observer_, {Stage::file, i, files_.size(), input.native()});
  try {
    work(file);
  } catch (const Error& error) {
    // Only a PDF or an image has options of its own to get wrong: its findings.
    if (error.code() == ErrorCode::model || error.code() == ErrorCode::interrupted ||
        (error.code() == ErrorCode::usage && batch_.pages.findings.empty() &&
         file.findings.empty()))
      throw;
    file.outcome.error = Error(error.code(), concat(describe_input(input), ": ", error.what()));
  } catch (const std::bad_alloc&) {
    file.outcome.error =
        Error(ErrorCode::input, concat(describe_input(input), ": there is not enough memory"));
  }
}

void TextRun::attempt(std::size_t i, const std::function<void(const sources::TextFile&)>& work) {
  try_file(i, [&](File& file) {
    const sources::TextFile text(open(file), file.outcome.input, batch_.text);
    file.outcome.encoding = text.encoding;
    work(text);
  });
}

void TextRun::attempt_pages(std::size_t i, const std::function<void(const Bytes&)>& work) {
  try_file(i, [&](File& file) {
    if (!file.stream)
      return work(Bytes::of_file(file.outcome.input, ErrorCode::input, limits::kFileBytes));
    Bytes::check_size(file.stream->size, ErrorCode::input, limits::kFileBytes);
    work(Bytes(file.stream->read(0, file.stream->size)));
  });
}

void TextRun::open_output(Output& output, Access access, bool is_of_pages) const {
  if (!output.is_wanted) return;
  output.write = batch_.print;
  if (prints_) return;
  if (is_in_memory_ && (is_text_extension(output.extension) || !is_of_pages)) {
    output.write = [&output](std::string_view bytes) { output.content += bytes; };
    return;
  }
  // Redacted pages are written by libraries that seek, so in memory too they need a file. It never
  // gets a name.
  output.file = is_in_memory_ ? std::make_unique<AtomicFile>(fs::path(scratch_folder()) / "result",
                                                             Access::owner_only)
                              : std::make_unique<AtomicFile>(output.path, access);
  output.write = [file = output.file.get()](std::string_view bytes) { file->append(bytes); };
}

void TextRun::produce(std::size_t i,
                      const std::function<void(const sources::TextFile&, const Write&)>& work) {
  File& file = files_[i];
  produced_ = i + 1;
  if (file.outcome.skipped) return;
  attempt(i, [&](const sources::TextFile& text) {
    Output& output = file.outputs.front();
    open_output(output, Access::usual, false);
    // Records are short, and a call to the system for each would take longer than their search.
    constexpr std::size_t kBufferBytes = std::size_t{1} << 16;
    std::string buffer;
    work(text, [&](std::string_view bytes) {
      if (buffer.size() >= kBufferBytes) {
        output.write(buffer);
        buffer.clear();
      }
      buffer += bytes;
    });
    output.write(buffer);
  });
}

void TextRun::produce_pages(
    std::size_t i, Access access,
    const std::function<void(const Bytes&, std::span<const Output>)>& work) {
  produced_ = i + 1;
  attempt_pages(i, [&](const Bytes& bytes) {
    for (Output& output : files_[i].outputs) open_output(output, access, true);
    work(bytes, files_[i].outputs);
  });
}

void TextRun::keep_results(File& file) {
  for (Output& output : file.outputs) {
    guard(file, [&] {
      if (output.file) output.content = output.file->read_back().view();
      file.outcome.results.push_back({output.path, std::move(output.content)});
    });
  }
  file.outputs.clear();
}

void TextRun::commit() {
  for (; reported_ < produced_; ++reported_) {
    File& file = files_[reported_];
    TextOutcome& outcome = file.outcome;
    if (is_in_memory_) keep_results(file);
    for (Output& output : file.outputs) {
      guard(file, [&] {
        if (!output.file) return;
        output.file->commit(guard_.if_exists());
        outcome.written.empty() ? void(outcome.written = output.path)
                                : outcome.also_written.push_back(output.path);
      });
      output.file.reset();
    }
    outcome.is_verified = outcome.is_verified && !outcome.error;
    if (batch_.on_file) batch_.on_file(outcome);
  }
}

std::vector<TextOutcome> TextRun::finish() {
  commit();
  std::vector<TextOutcome> outcomes;
  outcomes.reserve(files_.size());
  for (File& file : files_) outcomes.push_back(std::move(file.outcome));
  return outcomes;
}

std::string with_file_name(std::string json, const fs::path& input) {
  return json.insert(1, R"("file": ")" + sources::escape_json(valid_utf8(input.string())) + "\", ");
}

}  // namespace hushpage
