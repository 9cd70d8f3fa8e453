// The command line's grammar. The commands themselves are in commands.h.

#include <CLI/CLI.hpp>
#include <map>

#include "base/limits.h"
#include "cli/commands.h"
#include "hushpage/version.h"

namespace hushpage::cli {
namespace {

const std::map<std::string, Format> kFormats = {
    {"md", Format::markdown},     {"html", Format::html}, {"json", Format::json},
    {"doctags", Format::doctags}, {"text", Format::text},
};
const std::map<std::string, PictureMode> kPictureModes = {
    {"placeholder", PictureMode::placeholder},
    {"embedded", PictureMode::embedded},
    {"referenced", PictureMode::referenced},
};

struct Arguments {
  ReaderOptions reader;
  BatchOptions batch;
  std::vector<std::string> inputs, formats, models;
  std::string output_folder;
  std::string pictures = "placeholder";
  bool overwrite = false, skip_existing = false;
};

// Where two long names are given, the second is docling's.
CLI::App* add_convert(CLI::App& app, Arguments& arguments, Console& console) {
  CLI::App* command =
      app.add_subcommand("convert", "Turn pages into Markdown, HTML, JSON, DocTags or text");
  ConvertOptions& options = arguments.batch.convert;
  command
      ->add_option("files", arguments.inputs,
                   "PDF, PNG, JPEG, TIFF, WebP, HEIC, DoclingDocument JSON or DocTags; a folder; - "
                   "for standard input")
      ->required()
      ->type_name("FILE");
  command
      ->add_option("--to", arguments.formats,
                   "Output format; may be repeated (default: md, or doctags with --raw)")
      ->allow_extra_args(false)
      ->delimiter(',')
      ->transform(CLI::IsMember(kFormats, CLI::ignore_case));
  command
      ->add_option("-o,--output", arguments.output_folder,
                   "Folder for the results; without it, a single result is printed")
      ->type_name("DIR");
  command->add_flag("--overwrite", arguments.overwrite, "Replace existing results");
  command
      ->add_flag("--skip-existing", arguments.skip_existing,
                 "Keep existing results, and so resume a folder")
      ->excludes("--overwrite");
  command->add_option("--pages,--page-range", options.pages, "Pages to read, such as 1-3,7,10-");
  command->add_option("--password,--pdf-password", options.password, "Password of an encrypted PDF")
      ->envname("HUSHPAGE_PASSWORD");
  command
      ->add_option("--pictures,--image-export-mode", arguments.pictures,
                   "Pictures as a placeholder (default), embedded, or beside the file")
      ->transform(CLI::IsMember(kPictureModes, CLI::ignore_case));
  command
      ->add_option("--reader,--vlm-model", arguments.reader.reader,
                   "granite-docling (default), a checkpoint's folder or a hub id")
      ->envname("HUSHPAGE_READER");
  command->add_option("--prompt", options.prompt,
                      "page (default), table, formula, code, chart, region:LEFT,TOP,RIGHT,BOTTOM "
                      "(0 to 500) or a whole instruction");
  command
      ->add_option("--max-tokens", options.max_tokens,
                   "Most tokens a page (default: all that the model can hold)")
      ->check(CLI::Range(1, 1'000'000).description(""));
  command->add_flag("--raw", options.raw, "The model's own DocTags, with no repair");
  command
      ->add_option("--threads,--num-threads", arguments.reader.threads,
                   "Threads (default: every usable CPU)")
      ->check(CLI::Range(1, limits::kThreads).description(""));
  command->add_flag("-q,--quiet", console.is_quiet, "Show only warnings and errors");
  command->add_flag("--timings", console.prints_timings,
                    "Print a JSON line to standard error as each stage begins");
  return command;
}

BatchOptions batch_of(const Arguments& arguments) {
  BatchOptions batch = arguments.batch;
  batch.inputs.assign(arguments.inputs.begin(), arguments.inputs.end());
  batch.output_folder = arguments.output_folder;
  batch.formats.clear();
  for (const std::string& name : arguments.formats) batch.formats.push_back(kFormats.at(name));
  if (batch.formats.empty())
    batch.formats = {batch.convert.raw ? Format::doctags : Format::markdown};
  batch.convert.pictures = kPictureModes.at(arguments.pictures);
  if (arguments.overwrite) batch.existing = ExistingOutput::overwrite;
  if (arguments.skip_existing) batch.existing = ExistingOutput::skip;
  return batch;
}

int run(int argc, char** argv, Console& console) {
  CLI::App app("Reads documents on your own device.", "hushpage");
  app.set_version_flag("--version", std::string("hushpage ") + version());
  app.require_subcommand(0, 1);
  Arguments arguments;
  const CLI::App* convert = add_convert(app, arguments, console);
  CLI::App* models = app.add_subcommand("models", "List, download and check the checkpoints")
                         ->require_subcommand(1);
  const CLI::App* list =
      models->add_subcommand("list", "Show the known checkpoints, and where they are");
  CLI::App* pull = models->add_subcommand("pull", "Download a checkpoint, or repair it");
  CLI::App* verify =
      models->add_subcommand("verify", "Check a checkpoint's hashes and tensors, offline");
  for (CLI::App* command : {pull, verify}) {
    command
        ->add_option("models,--reader", arguments.models,
                     "Short names, folders or hub ids (default: granite-docling)")
        ->envname("HUSHPAGE_READER");
  }
  pull->add_flag("-q,--quiet", console.is_quiet, "Show no progress");

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw Error(ErrorCode::usage, std::string(error.what()) + ". See --help.");
  }
  if (arguments.models.empty()) arguments.models = {kDefaultReader};
  if (verify->parsed()) return run_models_verify(arguments.models, console);
  if (list->parsed()) return run_models_list(console);
  handle_signals();
  if (pull->parsed()) return run_models_pull(arguments.models, console);
  if (convert->parsed()) return run_convert(arguments.reader, batch_of(arguments), console);
  std::fputs(app.help().c_str(), stderr);
  return static_cast<int>(ErrorCode::usage);
}

}  // namespace
}  // namespace hushpage::cli

int main(int argc, char** argv) {
  hushpage::cli::Console console;
  try {
    const int code = hushpage::cli::run(argc, argv, console);
    console.clear_status();
    return code;
  } catch (const hushpage::Error& error) {
    console.warn(error.what());
    return static_cast<int>(error.code());
  } catch (const std::exception& error) {
    console.warn(std::string("internal error: ") + error.what());
    return static_cast<int>(hushpage::ErrorCode::internal);
  }
}
