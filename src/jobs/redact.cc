#include "hushpage/redact.h"

#include <algorithm>

#include "formats/write_document.h"
#include "jobs/existing_results.h"
#include "jobs/redaction_report.h"
#include "jobs/release.h"
#include "jobs/safe_names.h"
#include "jobs/searched_files.h"
#include "jobs/write_redacted.h"
#include "redaction/restore.h"
#include "redaction/vault.h"
#include "sandbox/scope.h"
#include "sources/pages/page_redaction.h"
#include "sources/pages/paged_file.h"
#include "sources/text/text_source.h"
#include "text/unicode.h"

namespace hushpage {
namespace {

// A PDF or an image writes its own chunks. Those of any other file are made from its result.
bool is_chunked_afterwards(const sources::File& file, const PageOptions& options) {
  return std::ranges::count(options.formats, Format::chunks) > 0 &&
         &sources::adapter_for(file) != &pages::kAdapter;
}

std::vector<std::string> extensions_for(const sources::File& file, const PageOptions& options) {
  std::vector<std::string> extensions =
      sources::adapter_for(file).redacted_extensions(file, options);
  if (!is_chunked_afterwards(file, options)) return extensions;
  if (!options.writes_pages && options.formats.size() == 1) extensions.clear();
  extensions.emplace_back(extension_of(Format::chunks));
  return extensions;
}

FileLoop planned_loop(const TextBatch& batch, const Observer& observer) {
  JobFiles files = files_of(batch);
  files.report = batch.report;
  files.log = batch.log;
  files.bundle = batch.bundle;
  FileLoop loop(std::move(files),
                {.suffix = ".redacted",
                 .keeps_format = true,
                 .holds_results_back = true,
                 .lists_attachments = true},
                observer);
  loop.plan([&](JobFile& file) {
    const sources::File& opened = FileLoop::open(file);
    for (std::string& extension : extensions_for(opened, batch.pages))
      file.outputs.push_back({std::move(extension)});
  });
  return loop;
}

std::optional<redaction::Vault> vault_of(const TextBatch& batch, const RedactorEngine& engine,
                                         const Observer& observer) {
  if (batch.vault.empty()) return std::nullopt;
  return redaction::Vault::open_to_write(batch.vault, engine.options.passphrase, observer);
}

// Version 1 of the vault sorted the words of a name, so Lee Kim's identity there is now Kim Lee's.
void renew_identities(redaction::Ledger::Entry& entry, const pii::Finder& finder) {
  const pii::TypeId type = finder.policy().type_or_personal(entry.type);
  if (type == pii::TypeId::person) entry.identities.clear();
  const std::string identity = finder.identity_of(entry.original, type);
  if (std::ranges::count(entry.identities, identity) == 0) entry.identities.push_back(identity);
}

// One run of `redact` over a batch of files.
class Redaction {
 public:
  Redaction(RedactorEngine& engine, const TextBatch& batch, const Observer& observer)
      : engine_(engine),
        batch_(batch),
        loop_(planned_loop(batch, observer)),
        release_(batch, loop_, engine.policy),
        vault_(vault_of(batch, engine, observer)),
        replacer_(engine.policy, engine.hash_key(), vault_ ? &vault_->ledger() : nullptr),
        searched_(loop_, batch, engine, observer),
        report_(engine.policy) {}

  std::vector<FileOutcome> run() && {
    if (vault_) take_up_vault();
    searched_.search_all(watcher_for(replacer_));
    for (JobFile& file : loop_.files())
      loop_.attempt(file, [&](JobFile&) { release_.plan(file, searched_.source_of(file)); });
    // Text that is printed has no name, unless another result or the document itself states one.
    if (!loop_.prints() || !batch_.report.empty() || !batch_.log.empty() ||
        !batch_.bundle.empty() || !batch_.pages.formats.empty()) {
      SafeNames names(loop_, searched_.search());
      for (JobFile& file : loop_.files()) {
        loop_.attempt(file, [&](JobFile&) {
          names.rename(file);
          if (release_.is_withheld(file)) names.drop_title(file);
        });
      }
    }
    if (batch_.existing == ExistingOutput::skip && !loop_.prints() && !loop_.is_in_memory()) {
      unknown_to_vault_ = agree_with_existing(loop_, replacer_, engine_.policy,
                                              [&](JobFile& file, redaction::Replacer& replacer,
                                                  std::span<sources::Result* const> results) {
                                                drafted_[&file] =
                                                    write(file, replacer, {}, results, true);
                                              });
    }
    write_all();
    release_.finish();
    loop_.write_report(
        [&](sources::Result& result) { report_.write(loop_.files(), models(), result); });
    return loop_.outcomes();
  }

 private:
  void take_up_vault() {
    const pii::Finder& finder = searched_.search().finder();
    redaction::Ledger& ledger = vault_->ledger();
    for (auto& [name, entry] : ledger.entries) {
      if (entry.is_sure) finder.remember(entry.original, entry.type, searched_.search().memory());
      if (ledger.has_old_identities) renew_identities(entry, finder);
    }
    for (const auto& [stand_in, entry] : ledger.stand_ins) {
      if (entry.is_sure) finder.remember(entry.original, entry.type, searched_.search().memory());
    }
    replacer_.take_up_numbers();
  }

  // A mistyped name would remove the very person who was to stay.
  void warn_of_absent_person(JobFile& last) {
    if (!engine_.options.kept_people.empty() && searched_.has_searched() && !last.outcome.error &&
        !searched_.search().has_met_kept_person())
      last.outcome.warnings.emplace_back(
          "no input names a person of --keep-person. Check the spelling.");
  }

  // No result is given out before the vault holds its originals. Saving it for each file would be
  // slow, and a result that waits keeps a file open.
  void write_all() {
    constexpr std::size_t kMostWaiting = 200;
    const std::size_t files_per_save =
        vault_ ? std::max<std::size_t>(kMostWaiting / (1 + batch_.pages.formats.size()), 1) : 1;
    for (std::span<JobFile> left = loop_.files(); !left.empty();) {
      const std::span<JobFile> files = left.first(std::min(files_per_save, left.size()));
      left = left.subspan(files.size());
      for (JobFile& file : files) loop_.step(file, [&](JobFile&) { redact(file); });
      if (left.empty()) warn_of_absent_person(files.back());
      if (vault_ &&
          std::ranges::any_of(files, [](const JobFile& file) { return !file.outcome.error; }))
        vault_->save();
      // A closed pipe ends the process as it prints, which must not leave the vault's lock behind.
      if (left.empty()) vault_.reset();
      for (JobFile& file : files) {
        loop_.deliver(file);
        release_.end_file(file);
      }
    }
  }

  sources::Coverage write(const JobFile& file, redaction::Replacer& replacer, sources::Edits edits,
                          std::span<sources::Result* const> results, bool is_draft = false) {
    release_.prepare(file, is_draft, edits);
    if (release_.is_withheld(file))
      return release_.write_slip(file, searched_.source_of(file), edits, *results.front());
    edits.document_name = valid_utf8(file.stem);
    const std::string name = edits.document_name;
    const auto write_own = [&](std::span<sources::Result* const> own) {
      return write_redacted(searched_.source_of(file), searched_.search(), searched_.notes_of(file),
                            replacer, std::move(edits), own);
    };
    const sources::File& input = *file.opened;
    if (!is_chunked_afterwards(input, batch_.pages)) return write_own(results);
    sources::Result unsaved;
    sources::Result* own = results.size() > 1 ? results.front() : &unsaved;
    sources::Coverage coverage = write_own(std::array{own});
    const sources::Input redacted = own->read_back();
    if (redacted.size == 0) return coverage;
    const std::string extension =
        sources::adapter_for(input).redacted_extensions(input, batch_.pages).front();
    if (!chunker_)
      chunker_.emplace(ReaderOptions{.reader = kTextReader, .threads = engine_.options.threads});
    const Conversion document = chunker_->convert_bytes(
        redacted.read(0, redacted.size), name + extension,
        {.chunk_limit = batch_.pages.chunk_limit, .page_timeout = batch_.pages.page_timeout},
        searched_.search().observer());
    results.back()->write(document.to(Format::chunks));
    return coverage;
  }

  void redact(JobFile& file) {
    FileOutcome& outcome = file.outcome;
    if (outcome.skipped && !(vault_ && unknown_to_vault_.contains(&file)))
      return add_coverage(drafted_.at(&file), outcome);

    std::vector<redaction::Ledger::Reversal> reversals;
    const std::vector<sources::Result*> results = loop_.open_results(file);
    sources::Coverage coverage = write(file, replacer_, edits_for(file, reversals), results);
    // A redacted file that passes through again has none, and must not lose what restores it.
    if (!reversals.empty() && file.outputs.front().extension != extension_of(Format::chunks)) {
      const sources::Decoder saved(results.front()->read_back(), coverage.encoding);
      const bool has_path = !loop_.prints() && !loop_.is_in_memory();
      redaction::Ledger::Original original{
          has_path ? valid_utf8(full_path(file.outputs.front().path).native()) : "",
          std::move(reversals), coverage.encoding};
      const std::string hash = redaction::sha256_of_text(saved, &original.starts);
      vault_->ledger().add(hash, std::move(original));
    }
    add_coverage(coverage, outcome);
    outcome.is_verified = !outcome.skipped;
    if (!batch_.report.empty()) report_.end_file(file, std::move(coverage));
  }

  sources::Edits edits_for(const JobFile& file,
                           std::vector<redaction::Ledger::Reversal>& reversals) {
    sources::Edits edits;
    if (!batch_.report.empty() || batch_.on_value) {
      edits.on_removal = [this, &file](const sources::Finding& finding,
                                       const sources::Edits::Place& place) {
        if (!batch_.report.empty()) report_.add_removal(file, finding, place);
        if (batch_.on_value && finding.is_sure)
          batch_.on_value({engine_.policy[finding.type].type, finding.text});
      };
    }
    if (vault_) edits.on_change = note_reversals(replacer_, reversals);
    return edits;
  }

  std::vector<std::string> models() {
    if (!searched_.has_searched()) return {};
    return engine_.models(std::ranges::any_of(
        loop_.files(), [](const JobFile& file) { return file.outcome.pages > 0; }));
  }

  RedactorEngine& engine_;
  const TextBatch& batch_;
  FileLoop loop_;
  Release release_;
  std::optional<redaction::Vault> vault_;
  redaction::Replacer replacer_;
  SearchedFiles searched_;
  RedactionReport report_;
  std::optional<Converter> chunker_;  // One for the run, since it keeps the OCR engine.
  // Of the files with kept results.
  std::map<const JobFile*, sources::Coverage> drafted_;
  std::set<const JobFile*> unknown_to_vault_;
};

}  // namespace

Redactor::Redactor(const RedactorOptions& options)
    : engine_(std::make_shared<RedactorEngine>(options)) {}

std::string Redactor::redact(std::string_view text, const Observer& observer) const {
  const std::unique_ptr<sources::Source> source = sources::open_string(text);
  redaction::Replacer replacer(engine_->policy, engine_->hash_key());
  Search search(engine_->finder(observer), {}, engine_->options.threads, observer);
  const Search::Notes notes = search.search(*source, watcher_for(replacer));
  sources::Result result;
  write_redacted(*source, search, notes, replacer, {}, std::array{&result});
  const sources::Input saved = result.read_back();
  return saved.read(0, saved.size);
}

std::vector<std::string> Redactor::types() const {
  std::vector<std::string> names;
  for (const pii::Treatment& treatment : engine_->policy.treatments()) {
    if (treatment.action != pii::Operator::keep) names.push_back(treatment.type);
  }
  return names;
}

std::vector<FileOutcome> Redactor::redact_files(const TextBatch& batch,
                                                const Observer& observer) const {
  pages::check_page_options(batch.pages, engine_->policy);
  const sandbox::Scope job(observer, batch.pages.page_timeout);
  return Redaction(*engine_, batch, observer).run();
}

std::vector<FileOutcome> plan_redaction(const TextBatch& batch) {
  const Observer nobody;
  const sandbox::Scope job(nobody, batch.pages.page_timeout);
  return planned_loop(batch, nobody).outcomes();
}

const char* verdict_of(const FileOutcome& outcome) {
  if (outcome.error) return "failed";
  if (outcome.skipped) return "skipped";
  if (!outcome.flags.empty()) return "review";
  return outcome.is_verified ? "clean" : "redacted";
}

}  // namespace hushpage
