#include "redaction/restore.h"

#include "base/fail.h"
#include "jobs/searched_files.h"
#include "redaction/vault.h"
#include "sources/text/text_source.h"

namespace hushpage {

std::vector<FileOutcome> restore_files(const TextBatch& batch, const std::string& passphrase,
                                       const Observer& observer) {
  if (batch.vault.empty()) fail(ErrorCode::usage, "restoring needs a vault");
  redaction::require_passphrase(passphrase, "a vault");
  FileLoop loop(files_of(batch),
                {.suffix = ".restored", .dropped_suffix = ".redacted", .keeps_format = true},
                observer);
  // This reads standard input to its end. In a pipeline, the vault is complete only then.
  loop.plan([&](JobFile& file) {
    const sources::File& opened = FileLoop::open(file);
    sources::require_text(opened);
    file.outputs.push_back(
        {sources::kTextAdapter.redacted_extensions(opened, batch.pages).front()});
  });
  redaction::Vault vault = redaction::Vault::open_to_read(batch.vault, passphrase);
  return loop.run([&](JobFile& file) {
    FileOutcome& outcome = file.outcome;
    const sources::Input input = FileLoop::open(file).input;
    TextOptions options = batch.text;
    if (options.encoding.empty())
      options.encoding = redaction::stored_encoding(input, vault.ledger());
    const sources::TextFile text(input, outcome.input, options);
    sources::Result& result = *loop.open_results(file).front();
    const redaction::Restoration done =
        redaction::restore(text, full_path(outcome.input), vault.ledger(), observer,
                           [&](std::string_view bytes) { result.write(bytes); });
    outcome.encoding = text.encoding;
    outcome.values = done.restored;
    if (done.unknown > 0)
      outcome.warnings.push_back(
          concat("the vault does not hold ", done.unknown, " of its placeholders"));
    if (done.is_ambiguous) {
      outcome.flags.push_back({FlagReason::unknown_original});
      outcome.warnings.emplace_back(
          "several inputs were redacted to this text, and its name does not tell which it is of, "
          "so "
          "each value has its fullest form");
    }
  });
}

}  // namespace hushpage
