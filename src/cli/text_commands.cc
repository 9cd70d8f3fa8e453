#include <algorithm>
#include <span>

#include "base/fail.h"
#include "cli/commands.h"
#include "cli/summary.h"
#include "jobs/session.h"

namespace hushpage::cli {
namespace {

void report(const FileOutcome& outcome, const char* verb, bool names_encoding, Console& console) {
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
  console.inform(concat("wrote ", outcome.written.front(), ": ", outcome.values,
                        outcome.values == 1 ? " value " : " values ", verb));
  for (const std::filesystem::path& path : std::span(outcome.written).subspan(1))
    console.inform(concat("wrote ", path));
}

std::vector<FileOutcome> run(jobs::Job job, const char* verb, Arguments& arguments,
                             Console& console) {
  TextBatch& batch = arguments.settings.batch;
  batch.inputs.assign(arguments.operands.begin(), arguments.operands.end());
  batch.print = [&console](std::string_view part) { console.print_part(part); };
  batch.on_file = [&console, verb,
                   is_guessed = batch.text.encoding.empty()](const FileOutcome& outcome) {
    console.end_printing();
    report(outcome, verb, is_guessed, console);
  };
  return jobs::Session(nullptr).run(job, arguments.settings, console.observer());
}

void warn_of_flags(const std::vector<FileOutcome>& outcomes, Console& console) {
  for (const FileOutcome& outcome : outcomes) {
    if (!outcome.flags.empty() && !outcome.error)
      console.warn(
          concat(outcome.input, ": a person should look: ", describe_flags(outcome.flags)));
  }
}

}  // namespace

int run_extract(Arguments& arguments, Console& console) {
  return exit_code_of(run(jobs::kExtract, "found", arguments, console));
}

int run_scan(Arguments& arguments, Console& console) {
  const std::vector<FileOutcome> outcomes = run(jobs::kScan, "found", arguments, console);
  warn_of_flags(outcomes, console);
  return exit_code_of(outcomes, arguments.settings.is_strict);
}

int run_redact(Arguments& arguments, Console& console) {
  const std::vector<FileOutcome> outcomes = run(jobs::kRedact, "replaced", arguments, console);
  // The table never mixes with a printed result.
  const bool has_saved_pages = std::ranges::any_of(outcomes, [](const FileOutcome& outcome) {
    return outcome.pages > 0 && !outcome.written.empty();
  });
  has_saved_pages && !console.is_quiet ? console.print(summary_of(outcomes))
                                       : warn_of_flags(outcomes, console);
  return exit_code_of(outcomes, arguments.settings.is_strict);
}

int run_restore(Arguments& arguments, Console& console) {
  if (!arguments.options.has("vault")) fail(ErrorCode::usage, "restore needs --vault FILE");
  return exit_code_of(run(jobs::kRestore, "restored", arguments, console));
}

}  // namespace hushpage::cli
