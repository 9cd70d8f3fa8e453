#include "hushpage/redact.h"

#include <mutex>
#include <set>

#include "base/digest.h"
#include "base/observe.h"
#include "catalog/detectors.h"
#include "catalog/names.h"
#include "core/entity_reader.h"
#include "jobs/redaction_report.h"
#include "jobs/redaction_run.h"
#include "jobs/scan_lines.h"
#include "redaction/findings_file.h"
#include "redaction/restore.h"
#include "redaction/vault.h"
#include "sources/text/rewriter.h"
#include "text/unicode.h"

namespace hushpage {
namespace {

pii::Policy policy_of(const RedactorOptions& options) {
  pii::Policy policy = pii::Policy::load(options.policy);
  for (const Label& label : options.labels) policy.add_question(label.name, label.description);
  for (const std::string& term : options.terms) policy.add_term(term);
  if (options.threshold) policy.set_threshold(checked_threshold(*options.threshold));
  for (const auto& [type, action] : options.operators) policy.set_operator(type, action);
  if (options.hashes_placeholders) policy.hash_placeholders();
  return policy;
}

sources::TextFile file_of(std::string_view text) {
  return {sources::Input::of_memory(text), "", {TextFormat::text, sources::kUtf8}};
}

void write_page_findings(SearchedFile searched, const PageSearch& search, bool is_one_line,
                         const Write& write, TextOutcome& outcome) {
  search.settle(searched);
  outcome.pages = static_cast<int>(searched.pages.size());
  outcome.values = searched.findings.findings.size();
  outcome.flags = summarise(searched.findings.flags);
  outcome.incomplete_pages = searched.incomplete_pages;
  redaction::write_findings_file(outcome.input, searched.findings, searched.pages, is_one_line,
                                 write);
}

TextRun redaction_run_of(const TextBatch& batch, const Observer& observer) {
  return {batch, ".redacted", TextRun::Result::same_format, observer,
          [&](std::string_view head, const std::filesystem::path& input) {
            return result_extensions(batch.pages, head, input);
          }};
}

}  // namespace

class Redactor::Engine {
 public:
  explicit Engine(const RedactorOptions& given)
      : options(given),
        policy(policy_of(given)),
        // Tesseract's words are there anyway.
        reader({.reader = given.reader == kTesseract ? kTextReader : given.reader,
                .threads = given.threads,
                .languages = given.languages,
                .fast = given.fast,
                .device = given.device,
                .models = given.models}),
        rules_(policy, {}) {}

  TextSearch new_search(const Observer& observer, bool needs_detectors = true) {
    const std::lock_guard lock(mutex_);
    if (needs_detectors && !finder_)
      finder_.emplace(policy, load_detectors(options.detectors, policy,
                                             {options.threads, options.fast, options.device},
                                             options.models, observer));
    return {needs_detectors ? *finder_ : rules_, options.threads, observer};
  }

  // A worker gives the same long list with every file.
  pii::Memory memory_with(const KnownValues& values) {
    const std::lock_guard lock(mutex_);
    if (last_known_ != values) {
      const auto memory = std::make_shared<pii::Memory>();
      for (const Value& value : *values)
        rules_.remember(valid_utf8(value.text), value.type, *memory);
      last_known_ = values;
      last_known_memory_ = memory;
    }
    return pii::Memory::upon(last_known_memory_);
  }

  std::vector<std::string> models(bool has_read_pages) const {
    std::set<std::string> names(options.detectors.begin(), options.detectors.end());
    if (has_read_pages) names.insert(options.reader);
    for (const char* name : {kNoDetector, kTextReader, kTesseract}) names.erase(name);
    return {names.begin(), names.end()};
  }

  std::string hash_key() {
    const std::lock_guard lock(mutex_);
    if (!hash_key_) hash_key_ = redaction::hash_key_for(policy, options.passphrase);
    return *hash_key_;
  }

  const RedactorOptions options;
  const pii::Policy policy;
  PageReader reader;

 private:
  const pii::Finder rules_;
  std::mutex mutex_;
  std::optional<pii::Finder> finder_;
  std::optional<std::string> hash_key_;
  KnownValues last_known_;
  std::shared_ptr<const pii::Memory> last_known_memory_;
};

Redactor::Redactor(const RedactorOptions& options) : engine_(std::make_shared<Engine>(options)) {}

std::vector<Finding> Redactor::scan(std::string_view text, const Observer& observer) const {
  const sources::TextFile file = file_of(text);
  TextSearch search = engine_->new_search(observer);
  FileOffsets offsets(engine_->policy, FileOffsets::Mark::counted);
  std::vector<Finding> all;
  search.settle(file, search.search(file),
                [&](const sources::Piece& piece, const std::vector<pii::Finding>& findings) {
                  for (Finding& finding : offsets.place(piece, findings))
                    all.push_back(std::move(finding));
                });
  return all;
}

std::string Redactor::redact(std::string_view text, const Observer& observer) const {
  const sources::TextFile file = file_of(text);
  Redaction redaction(engine_->new_search(observer), engine_->hash_key(), nullptr, observer);
  std::string result;
  TextOutcome ignored;
  redaction.rewrite(
      file, redaction.search(file), [&](std::string_view part) { result += part; }, ignored);
  return result;
}

std::vector<std::string> Redactor::types() const {
  std::vector<std::string> names;
  for (const pii::Treatment& treatment : engine_->policy.treatments()) {
    if (treatment.action != pii::Operator::keep) names.push_back(treatment.type);
  }
  return names;
}

std::vector<TextOutcome> Redactor::scan_files(const TextBatch& batch,
                                              const Observer& observer) const {
  TextRun run(batch, ".findings", TextRun::Result::json_lines, observer,
              [](std::string_view, const std::filesystem::path&) {
                return std::vector<std::string>{".json"};
              });
  // PDFs and images share what is found, as they do when they are redacted.
  pii::Memory memory;
  std::optional<PageSearch> search;
  std::vector<std::optional<SearchedFile>> searched(run.size());
  for (std::size_t i = 0; i < run.size(); ++i) {
    if (!run.has_pages(i)) continue;
    run.attempt_pages(i, [&](const Bytes& file) {
      if (!search) {
        open_pages(file, batch.pages.password, "");
        search.emplace(engine_->new_search(observer).finder(), memory, observer);
      }
      searched[i] = search->search(file, batch.pages, engine_->reader, [](std::string_view) {});
    });
  }
  for (std::size_t i = 0; i < run.size(); ++i) {
    const auto scan_pages = [&](const Bytes&, std::span<const TextRun::Output> results) {
      if (results[0].is_wanted)
        write_page_findings(std::move(*searched[i]), *search, run.names_files(), results[0].write,
                            run.outcome(i));
    };
    const auto scan_text = [&](const sources::TextFile& file, const Write& write) {
      write_findings(file, engine_->new_search(observer), engine_->policy, run.names_files(), write,
                     run.outcome(i));
    };
    run.has_pages(i) ? run.produce_pages(i, Access::owner_only, scan_pages)
                     : run.produce(i, scan_text);
    run.commit();
  }
  return run.finish();
}

class Redactor::Job {
 public:
  Job(Engine& engine, const TextBatch& batch, const Observer& observer)
      : engine_(engine),
        batch_(batch),
        observer_(observer),
        hash_key_(engine.hash_key()),
        run_(redaction_run_of(batch, observer)),
        report_(run_.plan_report(batch.report)),
        notes_(run_.size()),
        searched_(run_.size()),
        reported_(run_.size()) {
    if (!batch.vault.empty())
      vault_ = redaction::Vault::open_to_write(batch.vault, engine.options.passphrase, observer);
  }

  std::vector<TextOutcome> run() && {
    // A skipped file is searched too: its names must go from the others.
    for (std::size_t i = 0; i < run_.size(); ++i) search(i);
    // No result gets its name before the vault holds its originals. Saving for each would be slow.
    const std::size_t files_per_save =
        200 / (1 + std::min<std::size_t>(batch_.pages.formats.size(), 5));
    for (std::size_t i = 0; i < run_.size(); ++i) {
      rewrite(i);
      if (vault_ && (i + 1) % files_per_save != 0 && i + 1 < run_.size()) continue;
      if (vault_ && redaction_) vault_->save();
      run_.commit();
    }
    std::vector<TextOutcome> outcomes = run_.finish();
    if (!batch_.report.empty()) write_report(outcomes);
    return outcomes;
  }

 private:
  bool searches() const {
    return batch_.pages.findings.empty() &&
           (batch_.contents.empty() ||
            std::ranges::any_of(batch_.contents, &std::string::empty, &MemoryFile::findings));
  }

  // Made only for a file that opens, so that a wrong name costs no download.
  Redaction& redaction() {
    if (!redaction_) {
      TextSearch search = engine_.new_search(observer_, searches());
      if (batch_.known_values) search.memory() = engine_.memory_with(batch_.known_values);
      redaction_.emplace(std::move(search), hash_key_, vault_ ? &vault_->ledger() : nullptr,
                         observer_);
      redaction_->report_values_to(batch_.on_value);
    }
    return *redaction_;
  }

  void search(std::size_t i) {
    if (run_.has_pages(i)) {
      return run_.attempt_pages(i, [&](const Bytes& file) {
        if (!redaction_) open_pages(file, batch_.pages.password, "");
        searched_[i] = redaction().search_pages(file, run_.outcome(i).input, run_.findings(i),
                                                batch_.pages, engine_.reader);
        reported_[i].sha256 = searched_[i]->findings.sha256;
        // A search has found them already.
        if (batch_.pages.findings.empty() && run_.findings(i).empty()) return;
        for (const std::string& term : engine_.options.terms)
          searched_[i]->findings.terms.push_back({term});
      });
    }
    run_.attempt(i, [&](const sources::TextFile& file) {
      if (!searches() || !run_.findings(i).empty())
        fail(ErrorCode::usage, "--findings is for PDFs and images. Redact a text file without it.");
      notes_[i] = redaction().search(file);
    });
  }

  // A resumed run must number the rest as the first would have, so skipped files take part.
  void rewrite(std::size_t i) {
    TextOutcome& outcome = run_.outcome(i);
    if (run_.has_pages(i)) {
      return run_.produce_pages(
          i, Access::usual, [&](const Bytes& file, std::span<const TextRun::Output> results) {
            RedactionLog log = redaction().rewrite_pages(file, std::move(*searched_[i]),
                                                         batch_.pages, results, outcome);
            if (!batch_.report.empty()) reported_[i].log = std::move(log);
          });
    }
    const auto rewrite = [&](const sources::TextFile& file, const Write& write) {
      redaction().rewrite(file, notes_[i], write, outcome);
    };
    if (outcome.skipped)
      run_.attempt(i,
                   [&](const sources::TextFile& file) { rewrite(file, [](std::string_view) {}); });
    run_.produce(i, rewrite);
  }

  void write_report(const std::vector<TextOutcome>& outcomes) {
    bool has_read_pages = false;
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      has_read_pages = has_read_pages || outcomes[i].pages > 0;
      if (!batch_.contents.empty()) reported_[i].sha256 = sha256(batch_.contents[i].content);
      // Of a file that was not read, nobody knows whom it names.
      if (!outcomes[i].error)
        reported_[i].safe_name = redaction().safe_name(stem_of(outcomes[i].input));
    }
    report_.write(write_redaction_report(
        outcomes, reported_,
        redaction_ && searches() ? engine_.models(has_read_pages) : std::vector<std::string>()));
  }

  Engine& engine_;
  const TextBatch& batch_;
  const Observer& observer_;
  std::string hash_key_;
  TextRun run_;
  ReportFile report_;
  std::optional<redaction::Vault> vault_;
  std::optional<Redaction> redaction_;
  std::vector<TextSearch::Notes> notes_;
  std::vector<std::optional<SearchedFile>> searched_;
  std::vector<ReportedFile> reported_;
};

std::vector<TextOutcome> Redactor::redact_files(const TextBatch& batch,
                                                const Observer& observer) const {
  check_page_options(batch.pages, engine_->policy);
  return Job(*engine_, batch, observer).run();
}

std::vector<TextOutcome> plan_redaction(const TextBatch& batch) {
  const Observer nobody;
  return redaction_run_of(batch, nobody).finish();
}

std::vector<TextOutcome> restore_files(const TextBatch& batch, const std::string& passphrase,
                                       const Observer& observer) {
  if (batch.vault.empty()) fail(ErrorCode::usage, "restoring needs a vault");
  redaction::require_passphrase(passphrase, "a vault");
  TextRun run(batch, ".restored", TextRun::Result::same_format, observer);
  // In a pipeline, the vault is complete only when standard input has ended.
  for (std::size_t i = 0; i < run.size(); ++i) run.attempt(i, [](const sources::TextFile&) {});
  redaction::Vault vault = redaction::Vault::open_to_read(batch.vault, passphrase);
  for (std::size_t i = 0; i < run.size(); ++i) {
    run.produce(i, [&](const sources::TextFile& file, const Write& write) {
      const redaction::Restoration count =
          redaction::restore(file, vault.ledger(), observer, write);
      run.outcome(i).values = count.restored;
      if (count.unknown > 0)
        run.outcome(i).warnings.push_back(
            concat("the vault does not hold ", count.unknown, " of its placeholders"));
    });
    run.commit();
  }
  return run.finish();
}

}  // namespace hushpage
