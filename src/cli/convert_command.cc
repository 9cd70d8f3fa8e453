#include "base/fail.h"
#include "cli/commands.h"

namespace hushpage::cli {
namespace {

void report(const FileOutcome& outcome, Console& console) {
  for (const PageReport& page : outcome.incomplete_pages) {
    console.warn(concat(
        outcome.input, ", page ", page.number,
        page.status == PageStatus::failed ? " was not read: " : " is incomplete: ", page.problem));
  }
  for (const std::string& note : outcome.warnings) console.warn(concat(outcome.input, ", ", note));
  for (const std::filesystem::path& path : outcome.written) console.inform(concat("wrote ", path));
  if (outcome.skipped) console.inform(concat("skipped ", outcome.input, ": its results exist"));
  if (outcome.error) console.warn(outcome.error->what());
  if (!outcome.remaining_pages.empty()) {
    console.warn(concat("interrupted; the finished pages of ", outcome.input,
                        " were kept. For the rest, pass --pages ", outcome.remaining_pages));
  }
}

template <typename Batch>
Batch& connect(Batch& batch, const Arguments& arguments, Console& console) {
  batch.inputs.insert(batch.inputs.end(), arguments.operands.begin(), arguments.operands.end());
  batch.print = [&](std::string_view part) { console.print_part(part); };
  batch.on_file = [&](const FileOutcome& outcome) {
    console.end_printing();
    report(outcome, console);
  };
  return batch;
}

}  // namespace

int run_convert(Arguments& arguments, Console& console) {
  jobs::Settings& settings = arguments.settings;
  return exit_code_of(convert_files(Converter(settings.reader),
                                    connect(settings.convert, arguments, console),
                                    console.observer()));
}

int run_ocr(Arguments& arguments, Console& console) {
  const jobs::Options& options = arguments.options;
  if (options.has("pixel_values") != options.has("bucket"))
    fail(ErrorCode::usage, "--pixel-values and --bucket go together");
  if (options.has("bucket") && (options.has("geometry") || !arguments.operands.empty()))
    fail(ErrorCode::usage, "--pixel-values takes no --geometry and no other file");
  const OcrBatch& batch = connect(arguments.settings.ocr, arguments, console);
  if (batch.inputs.empty()) fail(ErrorCode::usage, "ocr needs a file. See \"hushpage help ocr\".");
  return exit_code_of(Transcriber(arguments.settings.reader).read_files(batch, console.observer()));
}

}  // namespace hushpage::cli
