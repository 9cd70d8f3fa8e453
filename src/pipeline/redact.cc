#include "hushpage/redact.h"

#include <mutex>

#include "base/digest.h"
#include "base/observe.h"
#include "pipeline/detectors.h"
#include "pipeline/scan_lines.h"
#include "redaction/replacer.h"
#include "redaction/restore.h"
#include "redaction/vault.h"
#include "textfile/rewriter.h"

namespace hushpage {
namespace {

pii::Policy policy_of(const RedactorOptions& options) {
  pii::Policy policy = pii::Policy::load(options.policy);
  for (const Label& label : options.labels) policy.add_question(label.name, label.description);
  if (options.threshold) policy.set_threshold(checked_threshold(*options.threshold));
  for (const auto& [type, action] : options.operators) policy.set_operator(type, action);
  return policy;
}

textfile::TextFile file_of(std::string_view text) {
  return {textfile::Source::of_memory(text), "", {TextFormat::text, textfile::kUtf8}};
}

// One run of redaction: all its files are searched before any is rewritten.
class Redaction {
 public:
  Redaction(TextSearch search, const pii::Policy& policy, std::string hash_key,
            redaction::Ledger* ledger)
      : search_(std::move(search)),
        replacer_(policy, std::move(hash_key), ledger),
        ledger_(ledger) {
    if (ledger == nullptr) return;
    for (const auto& [name, entry] : ledger->entries) {
      const pii::TypeId type = policy.find_type(entry.type);
      if (type != pii::TypeId::none) search_.remember(entry.original, type);
    }
  }

  TextSearch::Notes search(const textfile::TextFile& file) {
    return search_.search(file, [&](const textfile::Piece& piece) {
      replacer_.reserve_placeholders_in(piece.passage.text);
    });
  }

  void rewrite(const textfile::TextFile& file, TextSearch::Notes notes, const Write& write,
               TextOutcome& outcome) {
    textfile::Rewriter rewriter;
    textfile::Transcoder encoder = file.encoder();
    MissingFields missing;
    Digest digest;
    std::vector<redaction::Ledger::Reversal> reversals;
    search_.settle(
        file, notes, [&](const textfile::Piece& piece, const std::vector<pii::Finding>& findings) {
          std::vector<textfile::Edit> edits;
          edits.reserve(findings.size());
          for (const pii::Finding& finding : findings) {
            edits.push_back(
                {finding.hit.place,
                 replacer_.replacement_for(finding, finding.hit.place.in(piece.passage.text))});
          }
          const std::string text = rewriter.rewrite(
              piece, edits, [&](std::size_t edit, std::string_view old_text, Range place) {
                ++outcome.values;
                if (ledger_ != nullptr && replacer_.is_reversible(findings[edit].hit.type))
                  reversals.push_back({place, std::string(old_text)});
              });
          if (ledger_ != nullptr) digest.add(text);
          missing.note(piece);
          write(encoder.convert(text, false));
        });
    write(encoder.convert("", true));
    missing.report(file, outcome);
    // A redacted file that passes through again must not lose what restores it.
    if (!reversals.empty()) ledger_->files[digest.finish()] = std::move(reversals);
  }

 private:
  TextSearch search_;
  redaction::Replacer replacer_;
  redaction::Ledger* ledger_;
};

}  // namespace

class Redactor::Engine {
 public:
  explicit Engine(const RedactorOptions& given) : options(given), policy(policy_of(given)) {}

  TextSearch new_search(const Observer& observer) {
    const std::lock_guard lock(mutex_);
    if (!finder_)
      finder_.emplace(policy, load_detectors(options.detectors, policy, options.threads, observer));
    return {*finder_, options.threads, observer};
  }

  std::string hash_key() {
    const std::lock_guard lock(mutex_);
    if (!hash_key_) hash_key_ = redaction::hash_key_for(policy, options.passphrase);
    return *hash_key_;
  }

  const RedactorOptions options;
  const pii::Policy policy;

 private:
  std::mutex mutex_;
  std::optional<pii::Finder> finder_;
  std::optional<std::string> hash_key_;
};

Redactor::Redactor(const RedactorOptions& options) : engine_(std::make_shared<Engine>(options)) {}

std::vector<Finding> Redactor::scan(std::string_view text, const Observer& observer) const {
  const textfile::TextFile file = file_of(text);
  TextSearch search = engine_->new_search(observer);
  FileOffsets offsets(engine_->policy, FileOffsets::Mark::counted);
  std::vector<Finding> all;
  search.settle(file, search.search(file),
                [&](const textfile::Piece& piece, const std::vector<pii::Finding>& findings) {
                  for (Finding& finding : offsets.place(piece, findings))
                    all.push_back(std::move(finding));
                });
  return all;
}

std::string Redactor::redact(std::string_view text, const Observer& observer) const {
  const textfile::TextFile file = file_of(text);
  Redaction redaction(engine_->new_search(observer), engine_->policy, engine_->hash_key(), nullptr);
  std::string result;
  TextOutcome ignored;
  redaction.rewrite(
      file, redaction.search(file), [&](std::string_view part) { result += part; }, ignored);
  return result;
}

std::vector<TextOutcome> Redactor::scan_files(const TextBatch& batch,
                                              const Observer& observer) const {
  TextRun run(batch, ".findings", TextRun::Result::json_lines, observer);
  for (std::size_t i = 0; i < run.size(); ++i) {
    run.produce(i, [&](const textfile::TextFile& file, const Write& write) {
      write_findings(file, engine_->new_search(observer), engine_->policy, run.names_files(), write,
                     run.outcome(i));
    });
    run.commit();
  }
  return run.finish();
}

std::vector<TextOutcome> Redactor::redact_files(const TextBatch& batch,
                                                const Observer& observer) const {
  const std::string hash_key = engine_->hash_key();
  TextRun run(batch, ".redacted", TextRun::Result::same_format, observer);
  std::optional<redaction::Vault> vault;
  if (!batch.vault.empty())
    vault = redaction::Vault::open_to_write(batch.vault, engine_->options.passphrase, observer);

  // Made only for a file that opens, so that a wrong name costs no download.
  std::optional<Redaction> redaction;
  std::vector<TextSearch::Notes> notes(run.size());
  for (std::size_t i = 0; i < run.size(); ++i) {
    // A skipped file is searched too: its names must go from the others.
    run.attempt(i, [&](const textfile::TextFile& file) {
      if (!redaction)
        redaction.emplace(engine_->new_search(observer), engine_->policy, hash_key,
                          vault ? &vault->ledger() : nullptr);
      notes[i] = redaction->search(file);
    });
  }
  // No result gets its name before the vault holds its originals. Saving for each would be slow.
  constexpr std::size_t kFilesPerSave = 200;
  for (std::size_t i = 0; i < run.size(); ++i) {
    const auto rewrite = [&](const textfile::TextFile& file, const Write& write) {
      redaction->rewrite(file, notes[i], write, run.outcome(i));
    };
    // A resumed run must number the rest as the first would have.
    if (run.outcome(i).skipped)
      run.attempt(i,
                  [&](const textfile::TextFile& file) { rewrite(file, [](std::string_view) {}); });
    run.produce(i, rewrite);
    if (vault && (i + 1) % kFilesPerSave != 0 && i + 1 < run.size()) continue;
    if (vault && redaction) vault->save();
    run.commit();
  }
  return run.finish();
}

std::vector<TextOutcome> restore_files(const TextBatch& batch, const std::string& passphrase,
                                       const Observer& observer) {
  if (batch.vault.empty()) fail(ErrorCode::usage, "restoring needs a vault");
  redaction::require_passphrase(passphrase, "a vault");
  TextRun run(batch, ".restored", TextRun::Result::same_format, observer);
  // In a pipeline, the vault is complete only when standard input has ended.
  for (std::size_t i = 0; i < run.size(); ++i) run.attempt(i, [](const textfile::TextFile&) {});
  redaction::Vault vault = redaction::Vault::open_to_read(batch.vault, passphrase);
  for (std::size_t i = 0; i < run.size(); ++i) {
    run.produce(i, [&](const textfile::TextFile& file, const Write& write) {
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
