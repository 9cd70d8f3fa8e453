// Listing what a redaction would remove.

#include "jobs/searched_files.h"
#include "sources/text/text_source.h"

namespace hushpage {

std::vector<Finding> Redactor::scan(std::string_view text, const Observer& observer) const {
  const std::unique_ptr<sources::Source> source = sources::open_string(text);
  Search search(engine_->finder(observer), {}, engine_->options.threads, observer);
  std::vector<Finding> findings;
  const auto add = [&](const sources::Finding& finding, Range place) {
    findings.push_back({engine_->policy[finding.type].type, place.begin, place.end, finding.score});
  };
  search.write(*source, search.search(*source), *sources::place_in_string(add));
  return findings;
}

std::vector<FileOutcome> Redactor::scan_files(const TextBatch& batch,
                                              const Observer& observer) const {
  FileLoop loop(files_of(batch), {.suffix = ".findings", .prints_many = true}, observer);
  loop.plan([](JobFile& file) {
    const sources::Adapter& adapter = sources::adapter_for(FileLoop::open(file));
    file.outputs.push_back({adapter.findings_extension, adapter.findings_access});
  });
  SearchedFiles searched(loop, batch, *engine_, observer);
  searched.search_all();
  return loop.run([&](JobFile& file) {
    const sources::Source& source = searched.source_of(file);
    const auto writer = source.list(*loop.open_results(file).front(), loop.prints_several());
    add_coverage(searched.search().write(source, searched.notes_of(file), *writer), file.outcome);
  });
}

}  // namespace hushpage
