// The commands that work on files. They differ only in their job, and in what they say at its end.

#include <algorithm>

#include "base/fail.h"
#include "base/platform.h"
#include "cli/commands.h"
#include "cli/summary.h"
#include "jobs/input_files.h"
#include "jobs/session.h"

namespace hushpage::cli {
namespace {

using Outcomes = std::vector<FileOutcome>;

// `verb` says what became of the values, if the job counts any.
void report(const FileOutcome& outcome, std::string_view verb, Console& console) {
  const std::string input = describe_input(outcome.input);
  for (const PageReport& page : outcome.incomplete_pages) {
    console.warn(concat(
        input, ", page ", page.number,
        page.status == PageStatus::failed ? " was not read: " : " is incomplete: ", page.problem));
  }
  for (const std::string& warning : outcome.warnings)
    console.warn(concat(input, warning.starts_with("page ") ? ", " : ": ", warning));
  for (const std::filesystem::path& path : outcome.written) {
    console.inform(verb.empty() ? concat("wrote ", path)
                                : concat("wrote ", path, ": ", outcome.values,
                                         outcome.values == 1 ? " value " : " values ", verb));
  }
  // A redaction's summary has these.
  if (!outcome.hidden.empty() && !outcome.error && !outcome.skipped &&
      (verb != "replaced" || outcome.written.empty()))
    console.inform(concat(input, verb == "found" ? " also holds " : ": left out as hidden: ",
                          describe(outcome.hidden)));
  if (outcome.skipped) console.inform(concat("skipped ", input, ": its results exist"));
  if (outcome.error) console.warn(outcome.error->what());
  if (!outcome.remaining_pages.empty()) {
    console.warn(concat("interrupted; the finished pages of ", input,
                        " were kept. For the rest, pass --pages ", outcome.remaining_pages));
  }
}

// `batch` is the job's part of the arguments' settings.
template <typename Batch>
Outcomes run(jobs::Job job, Batch& batch, std::string_view verb, const Arguments& arguments,
             Console& console) {
  batch.inputs.insert(batch.inputs.end(), arguments.operands.begin(), arguments.operands.end());
  batch.print = [&](std::string_view part) { console.print_part(part); };
  batch.on_file = [&, verb](const FileOutcome& outcome) {
    console.end_printing();
    const std::string& encoding = outcome.encoding;
    if (!arguments.options.has("encoding") && !encoding.empty() && !encoding.starts_with("UTF-") &&
        !outcome.error && !outcome.skipped)
      console.inform(concat(describe_input(outcome.input), " was read as ", encoding,
                            "; --encoding overrides that"));
    report(outcome, verb, console);
  };
  return jobs::Session(nullptr).run(job, arguments.settings, console.observer());
}

int warn_of_flags(const Outcomes& outcomes, const Arguments& arguments, Console& console) {
  for (const FileOutcome& outcome : outcomes) {
    if (!outcome.flags.empty() && !outcome.error)
      console.warn(concat(describe_input(outcome.input),
                          ": a person should look: ", describe_flags(outcome.flags)));
  }
  return exit_code_of(outcomes, arguments.settings.is_strict);
}

}  // namespace

int run_convert(Arguments& arguments, Console& console) {
  const std::string reader = arguments.options.text("reader", kAutoReader);
  if (!arguments.settings.convert.convert.raw && (reader == kAutoReader || reader == "text"))
    keep_freed_memory();
  return exit_code_of(run(jobs::kConvert, arguments.settings.convert, "", arguments, console));
}

int run_ocr(Arguments& arguments, Console& console) {
  const jobs::Options& options = arguments.options;
  if (options.has("pixel_values") != options.has("bucket"))
    fail(ErrorCode::usage, "--pixel-values and --bucket go together");
  if (options.has("bucket") && (options.has("geometry") || !arguments.operands.empty()))
    fail(ErrorCode::usage, "--pixel-values takes no --geometry and no other file");
  if (!options.has("bucket") && arguments.operands.empty())
    fail(ErrorCode::usage, "ocr needs a file. See \"hushpage help ocr\".");
  if (options.text("reader", "ocr") == "ocr") keep_freed_memory();
  return exit_code_of(run(jobs::kOcr, arguments.settings.ocr, "", arguments, console));
}

int run_extract(Arguments& arguments, Console& console) {
  return exit_code_of(run(jobs::kExtract, arguments.settings.batch, "found", arguments, console));
}

int run_scan(Arguments& arguments, Console& console) {
  return warn_of_flags(run(jobs::kScan, arguments.settings.batch, "found", arguments, console),
                       arguments, console);
}

int run_redact(Arguments& arguments, Console& console) {
  const Outcomes outcomes =
      run(jobs::kRedact, arguments.settings.batch, "replaced", arguments, console);
  // The table never mixes with a printed result.
  const bool has_files = std::ranges::any_of(outcomes, [](const FileOutcome& outcome) {
    return !outcome.written.empty() || !outcome.kept.empty();
  });
  if (!has_files || console.is_quiet) return warn_of_flags(outcomes, arguments, console);
  console.print(summary_of(outcomes));
  return exit_code_of(outcomes, arguments.settings.is_strict);
}

int run_restore(Arguments& arguments, Console& console) {
  if (!arguments.options.has("vault")) fail(ErrorCode::usage, "restore needs --vault FILE");
  return exit_code_of(run(jobs::kRestore, arguments.settings.batch, "restored", arguments, console),
                      arguments.settings.is_strict);
}

}  // namespace hushpage::cli
