#include "jobs/searched_files.h"

#include <algorithm>
#include <tuple>

#include "base/fail.h"
#include "jobs/page_selection.h"
#include "sources/text/encoding.h"

namespace hushpage {
namespace {

namespace fs = std::filesystem;

// `findings` is a file, or a folder that `scan` has filled.
fs::path findings_file_of(const JobFile& file, const fs::path& findings) {
  std::error_code ignored;
  if (!is_directory(findings, ignored)) return findings;
  // The second folder is for findings of a subfolder that was scanned by itself.
  for (const fs::path& folder : {findings / file.folder, findings}) {
    for (const std::string& name : {file.outcome.input.filename().string(), file.stem}) {
      if (fs::path path = folder / (name + ".findings.json"); exists(path, ignored)) return path;
    }
  }
  return findings / file.folder / (file.stem + ".findings.json");
}

}  // namespace

JobFiles files_of(const TextBatch& batch) {
  sources::check_encoding(batch.text.encoding);
  if (std::error_code ignored;
      !batch.pages.findings.empty() && !exists(batch.pages.findings, ignored))
    fail(ErrorCode::usage, "cannot use the findings ", batch.pages.findings,
         ": there is no such file or folder");
  JobFiles files = JobFiles::of(batch);
  files.contents = batch.contents;
  files.root = batch.root;
  files.text = batch.text;
  files.password = batch.pages.password;
  files.vault = batch.vault;
  files.findings = batch.pages.findings;
  return files;
}

SearchedFiles::SearchedFiles(FileLoop& loop, const TextBatch& batch, RedactorEngine& engine,
                             const Observer& observer)
    : loop_(loop),
      context_{batch.pages,
               engine.policy,
               observer,
               [&engine, &batch, &observer](PageSource& source,
                                            const std::function<void(ReadPage)>& take) {
                 engine.reader.read_all(source, PageSelection("").pages_of(source.page_count()),
                                        {.max_tokens = batch.pages.max_tokens}, observer, take);
               },
               engine.options.terms,
               engine.options.threads},
      sources_(loop.files().size()),
      notes_(loop.files().size()) {
  for (JobFile& file : loop.files()) {
    loop.attempt(file, [&](JobFile&) {
      sources::File opened = FileLoop::open(file);
      // One findings file is the PDF's own, so its attachments are searched.
      std::error_code ignored;
      if (!file.is_attachment || is_directory(batch.pages.findings, ignored))
        opened.findings_file = findings_file_of(file, batch.pages.findings);
      sources_[index_of(file)] = sources::adapter_for(opened).open(opened, context_);
      has_searched_ = has_searched_ || !opened.is_reviewed();
    });
  }
  search_.emplace(has_searched_ ? engine.finder(observer) : engine.rules(),
                  engine.memory_with(batch.known_values), engine.options.threads, observer);
}

void SearchedFiles::search_all(const Search::Watcher& watcher) {
  for (JobFile& file : loop_.files()) {
    const std::size_t index = index_of(file);
    loop_.step(file, [&](JobFile&) { notes_[index] = search_->search(*sources_[index], watcher); });
  }
}

void add_coverage(const sources::Coverage& coverage, FileOutcome& outcome) {
  outcome.values = coverage.values;
  outcome.encoding = coverage.encoding;
  outcome.pages = coverage.pages;
  outcome.hidden = coverage.hidden;
  outcome.incomplete_pages = coverage.incomplete_pages;
  std::ranges::copy(coverage.warnings, std::back_inserter(outcome.warnings));
  std::vector<ReviewFlag>& flags = outcome.flags;
  for (const sources::Flag& flag : coverage.flags)
    flags.push_back({flag.reason, flag.page, flag.line});
  const auto order = [](const ReviewFlag& flag) {
    return std::tuple(flag.page, flag.line, flag.reason);
  };
  std::ranges::sort(flags, {}, order);
  flags.erase(std::ranges::unique(flags, {}, order).begin(), flags.end());
}

}  // namespace hushpage
