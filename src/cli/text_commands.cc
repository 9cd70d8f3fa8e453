#include <algorithm>

#include "base/bytes.h"
#include "base/fail.h"
#include "base/limits.h"
#include "base/platform.h"
#include "cli/commands.h"
#include "cli/summary.h"
#include "jobs/names.h"

namespace hushpage::cli {
namespace {

std::string read_option_file(const std::string& path) {
  return with_context(concat("cannot read \"", path, "\""), [&] {
    return std::string(Bytes::of_file(path, ErrorCode::usage, limits::kValueBytes).view());
  });
}

std::string passphrase_of(const TextArguments& arguments) {
  return read_secret(arguments.passphrase_file, "HUSHPAGE_PASSPHRASE");
}

std::vector<Label> labels_of(const TextArguments& arguments) {
  std::vector<std::string> texts = arguments.labels;
  std::ranges::copy(arguments.described_labels, std::back_inserter(texts));
  return jobs::labels_of(texts);
}

Redactor redactor_of(const TextArguments& arguments) {
  RedactorOptions options{arguments.detectors, arguments.policy, labels_of(arguments),
                          arguments.threshold};
  options.operators = jobs::by_type(arguments.operators);
  options.terms = arguments.terms;
  options.passphrase = passphrase_of(arguments);
  options.threads = arguments.threads;
  options.fast = arguments.is_fast;
  options.device = arguments.device;
  options.reader = arguments.reader.reader;
  options.languages = arguments.reader.languages;
  return Redactor(options);
}

void report(const TextOutcome& outcome, const char* verb, bool names_encoding, Console& console) {
  if (outcome.error) return console.warn(outcome.error->what());
  if (names_encoding && outcome.pages == 0 && !outcome.skipped &&
      !outcome.encoding.starts_with("UTF-")) {
    console.inform(
        concat(outcome.input, " was read as ", outcome.encoding, "; --encoding overrides that"));
  }
  for (const std::string& warning : outcome.warnings)
    console.warn(concat(outcome.input, ": ", warning));
  for (const PageReport& page : outcome.incomplete_pages) {
    console.warn(concat(
        outcome.input, ", page ", page.number,
        page.status == PageStatus::failed ? " was not read: " : " is incomplete: ", page.problem));
  }
  if (outcome.skipped) console.inform(concat("skipped ", outcome.input, ": its result exists"));
  if (outcome.written.empty()) return;
  console.inform(concat("wrote ", outcome.written, ": ", outcome.values,
                        outcome.values == 1 ? " value " : " values ", verb));
  for (const std::filesystem::path& path : outcome.also_written)
    console.inform(concat("wrote ", path));
}

TextBatch batch_of(const TextArguments& arguments, const char* verb, Console& console) {
  TextBatch batch = arguments.batch;
  batch.print = [&console](std::string_view part) { console.print_part(part); };
  batch.on_file = [&console, verb,
                   is_guessed = batch.text.encoding.empty()](const TextOutcome& outcome) {
    console.end_printing();
    report(outcome, verb, is_guessed, console);
  };
  batch.on_subfolder = [&console](const std::filesystem::path& folder) {
    console.warn(concat("the subfolder ", folder, " is left out; name it as an input to read it"));
  };
  return batch;
}

int exit_code(const std::vector<TextOutcome>& outcomes, bool is_strict = false) {
  int code = 0;
  for (const TextOutcome& outcome : outcomes) {
    if (outcome.error && (outcomes.size() == 1 || outcome.error->code() == ErrorCode::verification))
      return static_cast<int>(outcome.error->code());
    if (outcome.error || !outcome.incomplete_pages.empty()) code = kPartial;
    if (code == 0 && is_strict && !outcome.flags.empty()) code = kNeedsALook;
  }
  return code;
}

void warn_of_flags(const std::vector<TextOutcome>& outcomes, Console& console) {
  for (const TextOutcome& outcome : outcomes) {
    if (!outcome.flags.empty() && !outcome.error)
      console.warn(
          concat(outcome.input, ": a person should look: ", describe_flags(outcome.flags)));
  }
}

}  // namespace

std::string read_secret(const std::string& file, const char* variable) {
  if (file.empty()) return environment(variable).value_or("");
  std::string secret = read_option_file(file);
  while (secret.ends_with('\n') || secret.ends_with('\r')) secret.pop_back();
  return secret;
}

int run_extract(const TextArguments& arguments, Console& console) {
  if (arguments.detectors.size() != 1) fail(ErrorCode::usage, "extract takes one --detector");
  ExtractOptions options{labels_of(arguments), "", arguments.threshold, arguments.aggregation};
  if (!arguments.schema_file.empty()) {
    options.schema = read_option_file(arguments.schema_file);
    with_context(concat("cannot use the schema \"", arguments.schema_file, "\""),
                 [&] { check_schema(options.schema); });
  }
  const Extractor extractor(arguments.detectors.front(), arguments.threads, arguments.is_fast,
                            arguments.device);
  return exit_code(
      extract_files(extractor, options, batch_of(arguments, "found", console), console.observer()));
}

int run_scan(const TextArguments& arguments, Console& console) {
  const std::vector<TextOutcome> outcomes =
      redactor_of(arguments).scan_files(batch_of(arguments, "found", console), console.observer());
  warn_of_flags(outcomes, console);
  return exit_code(outcomes, arguments.is_strict);
}

int run_redact(const TextArguments& arguments, Console& console) {
  TextBatch batch = batch_of(arguments, "replaced", console);
  batch.pages.bar_labels = jobs::by_type(arguments.bar_labels);
  const std::vector<TextOutcome> outcomes =
      redactor_of(arguments).redact_files(batch, console.observer());
  // The table never mixes with a printed result.
  const bool has_saved_pages = std::ranges::any_of(outcomes, [](const TextOutcome& outcome) {
    return outcome.pages > 0 && !outcome.written.empty();
  });
  has_saved_pages && !console.is_quiet ? console.print(summary_of(outcomes))
                                       : warn_of_flags(outcomes, console);
  return exit_code(outcomes, arguments.is_strict);
}

int run_restore(const TextArguments& arguments, Console& console) {
  return exit_code(restore_files(batch_of(arguments, "restored", console), passphrase_of(arguments),
                                 console.observer()));
}

}  // namespace hushpage::cli
