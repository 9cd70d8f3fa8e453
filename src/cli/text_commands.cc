#include <algorithm>

#include "base/bytes.h"
#include "base/fail.h"
#include "base/limits.h"
#include "base/platform.h"
#include "cli/commands.h"
#include "cli/summary.h"

namespace hushpage::cli {
namespace {

std::string read_option_file(const std::string& path) {
  return with_context(concat("cannot read \"", path, "\""), [&] {
    return std::string(Bytes::of_file(path, ErrorCode::usage, limits::kValueBytes).view());
  });
}

// Never an argument, which other users of the machine could read.
std::string passphrase_of(const TextArguments& arguments) {
  if (arguments.passphrase_file.empty()) return environment("HUSHPAGE_PASSPHRASE").value_or("");
  std::string passphrase = read_option_file(arguments.passphrase_file);
  while (passphrase.ends_with('\n') || passphrase.ends_with('\r')) passphrase.pop_back();
  return passphrase;
}

std::string without_spaces(const std::string& text) {
  const std::size_t first = std::min(text.find_first_not_of(' '), text.size());
  return text.substr(first, text.find_last_not_of(' ') + 1 - first);
}

// "NAME=VALUE", or just "NAME".
std::pair<std::string, std::string> split_at_equals(const std::string& text) {
  const std::size_t at = std::min(text.find('='), text.size());
  return {without_spaces(text.substr(0, at)),
          without_spaces(text.substr(std::min(at + 1, text.size())))};
}

std::vector<Label> labels_of(const TextArguments& arguments) {
  std::vector<Label> labels;
  for (const auto* list : {&arguments.labels, &arguments.described_labels}) {
    for (const std::string& text : *list) {
      auto [name, description] = split_at_equals(text);
      labels.push_back({std::move(name), std::move(description)});
    }
  }
  return labels;
}

Redactor redactor_of(const TextArguments& arguments) {
  RedactorOptions options{arguments.detectors, arguments.policy, labels_of(arguments),
                          arguments.threshold};
  for (const std::string& text : arguments.operators) {
    const auto [type, action] = split_at_equals(text);
    options.operators.emplace_back(action.empty() ? "all" : type, action.empty() ? type : action);
  }
  options.passphrase = passphrase_of(arguments);
  options.threads = arguments.threads;
  options.fast = arguments.is_fast;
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

int run_extract(const TextArguments& arguments, Console& console) {
  if (arguments.detectors.size() != 1) fail(ErrorCode::usage, "extract takes one --detector");
  ExtractOptions options{labels_of(arguments), "", arguments.threshold, arguments.aggregation};
  if (!arguments.schema_file.empty()) {
    options.schema = read_option_file(arguments.schema_file);
    with_context(concat("cannot use the schema \"", arguments.schema_file, "\""),
                 [&] { check_schema(options.schema); });
  }
  const Extractor extractor(arguments.detectors.front(), arguments.threads, arguments.is_fast);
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
  for (const std::string& text : arguments.bar_labels) {
    const auto [type, label] = split_at_equals(text);
    const bool has_type = text.find('=') != std::string::npos;
    batch.pages.bar_labels.emplace_back(has_type ? type : "all", has_type ? label : type);
  }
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
