#include "redaction/restore.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/fail.h"
#include "hushpage/restorer.h"
#include "jobs/restore_pipe.h"
#include "jobs/searched_files.h"
#include "redaction/restore_compound.h"
#include "redaction/vault.h"
#include "sandbox/scope.h"
#include "sources/compound/nesting.h"
#include "sources/text/text_source.h"

namespace hushpage {
namespace {

redaction::Restoration restore_file(sources::File file, const redaction::Originals& originals,
                                    const Observer& observer, const sources::Write& write,
                                    FileOutcome& outcome) {
  const redaction::Ledger& ledger = originals.ledger;
  const sources::CompoundFormat* format = sources::adapter_for(file).compound;
  // A mail that an earlier release redacted as text gets its exact original back.
  if (format != nullptr && format->restore != nullptr &&
      !ledger.files.contains(file.input.sha256())) {
    sources::Omissions omissions;
    const redaction::Restoration done =
        redaction::restore_compound(file, originals, observer, write, omissions);
    outcome.hidden = omissions.hidden;
    for (const auto& left_out : omissions.left_out)
      outcome.warnings.push_back(sources::describe_left_out(left_out));
    if (!omissions.left_out.empty()) outcome.flags.push_back({FlagReason::dropped_attachment});
    return done;
  }
  if (file.text.encoding.empty())
    file.text.encoding = redaction::stored_encoding(file.input, ledger);
  const sources::TextFile text(file.input, file.name, file.text);
  outcome.encoding = text.encoding;
  return redaction::restore(text, full_path(file.name), originals, observer, write);
}

void note(const redaction::Restoration& done, FileOutcome& outcome) {
  outcome.values = done.restored;
  if (!done.unknown.empty()) {
    outcome.flags.push_back({FlagReason::unknown_placeholder});
    outcome.warnings.push_back(describe_unknown(done.unknown_placeholders()));
  }
  if (done.is_ambiguous) {
    outcome.flags.push_back({FlagReason::unknown_original});
    outcome.warnings.emplace_back(
        "several inputs were redacted to this text, and its name does not tell which it is of, so "
        "each value has its fullest form");
  }
}

// A file that is redirected there is whole already.
bool reads_pipe(FileLoop& loop) {
  struct stat status = {};
  return loop.may_print() && loop.files().size() == 1 &&
         is_standard_input(loop.files().front().outcome.input) &&
         fstat(STDIN_FILENO, &status) == 0 && !S_ISREG(status.st_mode);
}

}  // namespace

std::vector<FileOutcome> restore_files(const TextBatch& batch, const std::string& passphrase,
                                       const Observer& observer) {
  if (batch.vault.empty()) fail(ErrorCode::usage, "restoring needs a vault");
  redaction::require_passphrase(passphrase, "a vault");
  const sandbox::Scope job(observer, batch.pages.page_timeout);
  FileLoop loop(files_of(batch),
                {.suffix = ".restored", .dropped_suffix = ".redacted", .keeps_format = true},
                observer);
  if (reads_pipe(loop)) {
    JobFile& file = loop.files().front();
    PipedAnswer answer(batch, passphrase, observer);
    if (const std::optional<redaction::Restoration> done = answer.restore()) {
      note(*done, file.outcome);
      loop.deliver(file);
      return loop.outcomes();
    }
    file.opened = {.input = answer.whole(), .name = file.outcome.input, .text = file.text};
  }
  // This reads standard input to its end. In a pipeline, the vault is complete only then.
  loop.plan([&](JobFile& file) {
    const sources::File& opened = FileLoop::open(file);
    const sources::Adapter& adapter = sources::adapter_for(opened);
    if (adapter.compound == nullptr) sources::require_text(opened);
    file.outputs.push_back({adapter.redacted_extensions(opened, batch.pages).front()});
  });
  redaction::Vault vault = redaction::Vault::open_to_read(batch.vault, passphrase);
  const redaction::Originals originals(vault.ledger());
  return loop.run([&](JobFile& file) {
    sources::Result& result = *loop.open_results(file).front();
    const auto write = [&](std::string_view bytes) { result.write(bytes); };
    note(restore_file(FileLoop::open(file), originals, observer, write, file.outcome),
         file.outcome);
  });
}

}  // namespace hushpage
