// Listing what a redaction would remove.

#include "base/observe.h"
#include "jobs/searched_files.h"
#include "pii/rules.h"
#include "sandbox/scope.h"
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

std::vector<Finding> Redactor::find_forms(std::string_view text, const Observer& observer) const {
  const pii::Finder& rules = engine_->rules();
  std::vector<Finding> findings;
  const auto add = [&](const sources::Finding& finding, Range place) {
    findings.push_back({engine_->policy[finding.type].type, place.begin, place.end, finding.score,
                        finding.identity});
  };
  // One for each type, since a writer takes no findings that overlap.
  std::vector<std::unique_ptr<sources::Writer>> writers(engine_->policy.treatments().size());
  for (auto& writer : writers) writer = sources::place_in_string(add);
  const std::unique_ptr<sources::Source> source = sources::open_string(text);
  const std::unique_ptr<sources::PartReader> reader = source->parts();
  while (const std::unique_ptr<sources::Part> part = reader->next()) {
    stop_if_cancelled(observer);
    std::vector<sources::Decision> decisions(writers.size());
    for (const pii::Claim& claim : rules.find_forms(part->passage())) {
      decisions[static_cast<std::size_t>(claim.type)].findings.push_back(
          {.type = claim.type,
           .identity = pii::Rules::built_in().patterns().entity_of(claim),
           .score = claim.score,
           .place = claim.place});
    }
    for (std::size_t i = 0; i < writers.size(); ++i)
      writers[i]->add(*part, std::move(decisions[i]));
  }
  return findings;
}

std::vector<FileOutcome> Redactor::scan_files(const TextBatch& batch,
                                              const Observer& observer) const {
  const sandbox::Scope job(observer, batch.pages.page_timeout);
  FileLoop loop(files_of(batch),
                {.suffix = ".findings", .prints_many = true, .lists_attachments = true}, observer);
  // A text file's offsets quote nothing. The findings file does, so it is for its owner only.
  loop.plan([&](JobFile& file) {
    const bool has_offsets = sources::adapter_for(FileLoop::open(file)).has_offsets;
    if (has_offsets) file.outputs.push_back({".jsonl"});
    if (!has_offsets || !loop.may_print()) file.outputs.push_back({".json", Access::owner_only});
  });
  SearchedFiles searched(loop, batch, *engine_, observer);
  searched.search_all();
  return loop.run([&](JobFile& file) {
    const sources::Source& source = searched.source_of(file);
    const std::vector<sources::Result*> results = loop.open_results(file);
    const bool is_named = loop.prints_several();
    const auto first =
        file.outputs.front().extension == ".json"
            ? source.list(*results.front(), is_named)
            : source.list_offsets(*results.front(), is_named ? file.outcome.input.string() : "");
    const auto second = results.size() > 1 ? source.list(*results.back(), false) : nullptr;
    searched.search().decide(source, searched.notes_of(file),
                             [&](const sources::Part& part, sources::Decision decision) {
                               if (second) second->add(part, decision);
                               first->add(part, std::move(decision));
                             });
    if (second) second->finish();
    add_coverage(first->finish(), file.outcome);
  });
}

}  // namespace hushpage
