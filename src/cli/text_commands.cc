#include <algorithm>

#include "base/fail.h"
#include "cli/commands.h"
#include "cli/summary.h"
#include "jobs/session.h"

namespace hushpage::cli {
namespace {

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

std::vector<TextOutcome> run(jobs::Job job, const char* verb, Arguments& arguments,
                             Console& console) {
  TextBatch& batch = arguments.settings.batch;
  batch.inputs.assign(arguments.operands.begin(), arguments.operands.end());
  batch.print = [&console](std::string_view part) { console.print_part(part); };
  batch.on_file = [&console, verb,
                   is_guessed = batch.text.encoding.empty()](const TextOutcome& outcome) {
    console.end_printing();
    report(outcome, verb, is_guessed, console);
  };
  batch.on_subfolder = [&console](const std::filesystem::path& folder) {
    console.warn(concat("the subfolder ", folder, " is left out; name it as an input to read it"));
  };
  return jobs::Session(nullptr).run(job, arguments.settings, console.observer());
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

int run_extract(Arguments& arguments, Console& console) {
  return exit_code(run(jobs::kExtract, "found", arguments, console));
}

int run_scan(Arguments& arguments, Console& console) {
  const std::vector<TextOutcome> outcomes = run(jobs::kScan, "found", arguments, console);
  warn_of_flags(outcomes, console);
  return exit_code(outcomes, arguments.settings.is_strict);
}

int run_redact(Arguments& arguments, Console& console) {
  const std::vector<TextOutcome> outcomes = run(jobs::kRedact, "replaced", arguments, console);
  // The table never mixes with a printed result.
  const bool has_saved_pages = std::ranges::any_of(outcomes, [](const TextOutcome& outcome) {
    return outcome.pages > 0 && !outcome.written.empty();
  });
  has_saved_pages && !console.is_quiet ? console.print(summary_of(outcomes))
                                       : warn_of_flags(outcomes, console);
  return exit_code(outcomes, arguments.settings.is_strict);
}

int run_restore(Arguments& arguments, Console& console) {
  if (!arguments.options.has("vault")) fail(ErrorCode::usage, "restore needs --vault FILE");
  return exit_code(run(jobs::kRestore, "restored", arguments, console));
}

}  // namespace hushpage::cli
