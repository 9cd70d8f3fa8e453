// The command line's grammar. The commands themselves are in commands.h.

#include <CLI/CLI.hpp>
#include <map>

#include "base/limits.h"
#include "cli/commands.h"
#include "cli/grammar_texts.h"
#include "cli/licence_flag.h"
#include "cli/serve_command.h"
#include "hushpage/version.h"
#include "jobs/names.h"

namespace hushpage::cli {
namespace {

using jobs::kAggregations, jobs::kDevices, jobs::kFormats, jobs::kPictureModes, jobs::kTextFormats;

struct Arguments {
  ReaderOptions reader{""};
  BatchOptions batch;
  TextArguments text;
  std::vector<std::string> inputs, formats, models;
  std::string text_format, aggregation = "max";
  std::string geometry, tensor_file, bucket;
  bool as_json = false;
  ReceiptOptions receipt;
  std::string output_folder, report;
  std::string pictures = "placeholder";
  bool overwrite = false, skip_existing = false;
};

void add_output_options(CLI::App& command, Arguments& arguments) {
  command
      .add_option("-o,--output", arguments.output_folder,
                  "Folder for the results; without it, a single result is printed")
      ->type_name("DIR");
  command.add_flag("--overwrite", arguments.overwrite, "Replace existing results");
  command
      .add_flag("--skip-existing", arguments.skip_existing,
                "Keep existing results, and so resume a folder")
      ->excludes("--overwrite");
}

void add_batch_options(CLI::App& command, ReaderOptions& reader) {
  command
      .add_option("--batch", reader.batch,
                  "Pages or images to decode together (default: as many as fit 400 MB)")
      ->check(CLI::Range(1, limits::kBatch).description(""));
  command.add_flag("!--no-draft", reader.drafts, "Write one token a step; the result is the same");
}

void add_device_option(CLI::App& command, Device& device, const char* help) {
  const auto choose = [&device](const std::string& name) { device = kDevices.at(name); };
  command.add_option_function<std::string>("--device", choose, help)
      ->transform(CLI::IsMember(kDevices, CLI::ignore_case));
}

void add_run_options(CLI::App& command, int& threads, bool& is_fast, Device& device,
                     Console& console) {
  add_device_option(
      command, device,
      "Where the models run (default: auto, a GPU that has passed models verify, or the CPU)");
  command.add_flag("--fast", is_fast,
                   "Integer arithmetic: faster, and may change a token or a score");
  command.add_option("--threads,--num-threads", threads, "Threads (default: every usable CPU)")
      ->check(CLI::Range(1, limits::kThreads).description(""));
  command.add_flag("-q,--quiet", console.is_quiet, "Show only warnings and errors");
  command.add_flag("--timings", console.prints_timings,
                   "Print a JSON line to standard error as each stage begins");
}

void add_reader_options(CLI::App& command, const std::string& usual, Arguments& arguments,
                        Console& console) {
  ConvertOptions& options = arguments.batch.convert;
  command.add_option("--password,--pdf-password", options.password, "Password of an encrypted PDF")
      ->envname("HUSHPAGE_PASSWORD");
  command
      .add_option("--reader,--vlm-model", arguments.reader.reader,
                  "granite-docling, text, tesseract, bina, surya, a checkpoint's folder or a hub "
                  "id (default: " +
                      usual + ")")
      ->envname("HUSHPAGE_READER");
  command.add_option(
      "--lang,--ocr-lang", arguments.reader.languages,
      "Tesseract's languages, such as deu or fas+eng (default: chosen among those installed)");
  command
      .add_option("--max-tokens", options.max_tokens,
                  "Most tokens a page (default: the reader's own limit)")
      ->check(CLI::Range(1, limits::kTokens).description(""));
  add_licence_flag(command, console);
}

CLI::App* add_ocr(CLI::App& app, Arguments& arguments, Console& console) {
  CLI::App* command = app.add_subcommand("ocr", "Turn a line, a crop or a photo into plain text");
  CLI::Option* files =
      command
          ->add_option("files", arguments.inputs,
                       "PNG, JPEG, TIFF, WebP, HEIC or PDF; a folder; - for standard input")
          ->type_name("FILE");
  add_output_options(*command, arguments);
  add_reader_options(*command, kDefaultTranscriber, arguments, console);
  CLI::Option* geometry =
      command
          ->add_option("--geometry", arguments.geometry,
                       "For bina and surya (default: buckets); compare reads both ways")
          ->transform(CLI::IsMember({"buckets", "natural", "compare"}, CLI::ignore_case));
  CLI::Option* tensor = command
                            ->add_option("--pixel-values", arguments.tensor_file,
                                         "A prepared tensor, as raw little-endian FP32")
                            ->type_name("FILE")
                            ->excludes(files)
                            ->excludes(geometry);
  tensor->needs(
      command->add_option("--bucket", arguments.bucket, "The tensor's canvas, such as 1024x128")
          ->needs(tensor));
  command->add_flag("--json", arguments.as_json, "A line of JSON for each image or page");
  add_batch_options(*command, arguments.reader);
  add_run_options(*command, arguments.reader.threads, arguments.reader.fast,
                  arguments.reader.device, console);
  return command;
}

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
  add_output_options(*command, arguments);
  command->add_option("--pages,--page-range", options.pages, "Pages to read, such as 1-3,7,10-");
  add_reader_options(*command, "granite-docling", arguments, console);
  command->add_option("--geometry", arguments.geometry, "For bina and surya (default: natural)")
      ->transform(CLI::IsMember({"natural", "buckets"}, CLI::ignore_case));
  command
      ->add_option("--pictures,--image-export-mode", arguments.pictures,
                   "Pictures as a placeholder (default), embedded, or beside the file")
      ->transform(CLI::IsMember(kPictureModes, CLI::ignore_case));
  command->add_option("--prompt", options.prompt,
                      "page (default), table, formula, code, chart, region:LEFT,TOP,RIGHT,BOTTOM "
                      "(0 to 500) or a whole instruction");
  command->add_flag("--raw", options.raw, "The model's own DocTags, with no repair");
  command
      ->add_option("--report", arguments.report,
                   "Write how each page was read and corrected, as JSON")
      ->type_name("FILE");
  command->add_flag("--show-layout", arguments.batch.show_layout,
                    "Also draw each page's blocks, corrections and unread ink, in NAME_layout/");
  add_batch_options(*command, arguments.reader);
  add_run_options(*command, arguments.reader.threads, arguments.reader.fast,
                  arguments.reader.device, console);
  return command;
}

CLI::App* add_text_command(CLI::App& app, const char* name, const char* purpose,
                           Arguments& arguments, bool takes_pages = false) {
  CLI::App* command = app.add_subcommand(name, purpose);
  TextOptions& options = arguments.text.batch.text;
  command
      ->add_option("files", arguments.inputs,
                   std::string(takes_pages ? "PDF, PNG, JPEG, TIFF, WebP, HEIC, text" : "Text") +
                       ", Markdown, CSV, JSON or JSON Lines; a folder; - for standard input")
      ->required()
      ->type_name("FILE");
  add_output_options(*command, arguments);
  command
      ->add_option("--format,--from", arguments.text_format,
                   "The inputs' format (default: by the extension)")
      ->transform(CLI::IsMember(kTextFormats, CLI::ignore_case));
  command
      ->add_option("--encoding", options.encoding,
                   "Such as windows-1252 (default: as ICU finds it)")
      ->type_name("NAME");
  command
      ->add_option("--field", options.fields,
                   "Only this column or member of each record; may be repeated")
      ->allow_extra_args(false)
      ->type_name("NAME");
  return command;
}

void add_detector_options(CLI::App& command, TextArguments& text, Console& console) {
  command
      .add_option("--detector", text.detectors,
                  "gliner2-pii (default), bert-ner, a checkpoint's folder, a hub id, or none; scan "
                  "and redact take several")
      ->allow_extra_args(false)
      ->envname("HUSHPAGE_DETECTOR")
      ->type_name("NAME");
  command.add_option("--labels", text.labels, "What GLiNER2 looks for, parted by commas")
      ->allow_extra_args(false)
      ->delimiter(',')
      ->type_name("A,B");
  command
      .add_option("--label", text.described_labels, "A label with its description; may be repeated")
      ->allow_extra_args(false)
      ->type_name("NAME=TEXT");
  command
      .add_option("--threshold", text.threshold,
                  "The least score of a detector's finding (default: 0.5)")
      ->check(CLI::Range(0.0, 1.0).description(""));
  add_run_options(command, text.threads, text.is_fast, text.device, console);
}

CLI::Option* add_vault_options(CLI::App& command, TextArguments& text) {
  command
      .add_option("--passphrase-file", text.passphrase_file,
                  "Holds the passphrase of the vault and of hashes (default: $HUSHPAGE_PASSPHRASE)")
      ->type_name("FILE");
  return command
      .add_option("--vault", text.batch.vault,
                  "The encrypted mapping from placeholders to originals")
      ->type_name("FILE");
}

void add_page_result_options(CLI::App& command, Arguments& arguments) {
  TextBatch& batch = arguments.text.batch;
  command
      .add_option("--to", arguments.formats,
                  "What a PDF or an image becomes; may be repeated (default: pdf, by which an "
                  "image stays an image)")
      ->allow_extra_args(false)
      ->delimiter(',')
      ->transform(
          CLI::IsMember({"pdf", "md", "html", "json", "doctags", "text"}, CLI::ignore_case));
  command
      .add_option("--pictures,--image-export-mode", arguments.pictures,
                  "A document's pictures as a placeholder (default), or embedded")
      ->transform(CLI::IsMember({"placeholder", "embedded"}, CLI::ignore_case));
  command
      .add_option("--bar-label", arguments.text.bar_labels,
                  "Write an exemption code on the bars, or with \"placeholder\" such as PERSON_1")
      ->allow_extra_args(false)
      ->type_name("[TYPE=]TEXT");
  command.add_option("--dpi", batch.pages.dpi, "A redacted PDF's resolution (default: 200)");
  command
      .add_option("--findings", batch.pages.findings,
                  "Apply a reviewed findings file of scan, or a folder of them, and search nothing")
      ->type_name("PATH");
  command
      .add_option("--report", batch.report,
                  "Write what was removed, where and why, as JSON without personal data")
      ->type_name("FILE");
}

using TextCommand = int (*)(const TextArguments&, Console&);

std::map<const CLI::App*, TextCommand> add_text_commands(CLI::App& app, Arguments& arguments,
                                                         Console& console) {
  TextArguments& text = arguments.text;
  CLI::App* extract = add_text_command(
      app, "extract", "Print a text's entities for any labels, as JSON", arguments);
  CLI::App* scan =
      add_text_command(app, "scan", "Print where the personal data is, as JSON", arguments, true);
  CLI::App* redact =
      add_text_command(app, "redact", "Write a copy without the personal data", arguments, true);
  CLI::App* restore = add_text_command(
      app, "restore", "Put the originals back in place of placeholders", arguments);

  extract
      ->add_option("--schema", text.schema_file,
                   "Entities, classes, records and relations for GLiNER2, as JSON")
      ->type_name("FILE");
  extract
      ->add_option("--aggregation", arguments.aggregation,
                   "How a token classifier's tokens become words (default: max)")
      ->transform(CLI::IsMember(kAggregations, CLI::ignore_case));
  for (CLI::App* command : {scan, redact}) {
    command->add_option("--policy", text.policy, "default, hipaa, us-court or a policy file")
        ->type_name("NAME");
    command
        ->add_option("--operator", text.operators,
                     "placeholder (default), mask, remove, hash or keep, for one type or for all")
        ->allow_extra_args(false)
        ->delimiter(',')
        ->type_name("[TYPE=]NAME");
    command->add_option("--term", text.terms, "A phrase that goes wherever it stands")
        ->allow_extra_args(false)
        ->type_name("TEXT");
    add_reader_options(*command, "text", arguments, console);
    command->add_flag("--strict", text.is_strict, "Exit with 8 if a person should look at a file");
  }
  add_page_result_options(*redact, arguments);
  add_vault_options(*redact, text);
  add_vault_options(*restore, text)->required();
  for (CLI::App* command : {extract, scan, redact}) add_detector_options(*command, text, console);
  restore->add_flag("-q,--quiet", console.is_quiet, "Show only warnings and errors");
  return {{extract, run_extract}, {scan, run_scan}, {redact, run_redact}, {restore, run_restore}};
}

ExistingOutput existing_of(const Arguments& arguments) {
  if (arguments.skip_existing) return ExistingOutput::skip;
  return arguments.overwrite ? ExistingOutput::overwrite : ExistingOutput::refuse;
}

ReaderOptions reader_of(const Arguments& arguments, const char* usual) {
  ReaderOptions reader = arguments.reader;
  if (reader.reader.empty()) reader.reader = usual;
  return reader;
}

TextArguments text_of(const Arguments& arguments) {
  TextArguments text = arguments.text;
  text.batch.inputs.assign(arguments.inputs.begin(), arguments.inputs.end());
  text.batch.output_folder = arguments.output_folder;
  text.batch.existing = existing_of(arguments);
  if (!arguments.text_format.empty())
    text.batch.text.format = kTextFormats.at(arguments.text_format);
  text.aggregation = kAggregations.at(arguments.aggregation);
  text.reader = reader_of(arguments, "text");
  PageOptions& pages = text.batch.pages;
  pages.password = arguments.batch.convert.password;
  pages.max_tokens = arguments.batch.convert.max_tokens;
  pages.pictures = kPictureModes.at(arguments.pictures);
  jobs::choose_results(arguments.formats, pages);
  if (text.detectors.empty()) text.detectors = {kDefaultDetector};
  return text;
}

OcrBatch ocr_of(const Arguments& arguments) {
  OcrBatch batch{{arguments.inputs.begin(), arguments.inputs.end()}};
  if (!arguments.tensor_file.empty()) {
    batch.inputs = {arguments.tensor_file};
    batch.bucket = arguments.bucket;
  }
  if (batch.inputs.empty()) throw Error(ErrorCode::usage, "ocr needs a file. See --help.");
  batch.options = {{arguments.geometry == "natural" ? Geometry::natural : Geometry::buckets},
                   arguments.batch.convert.max_tokens,
                   arguments.batch.convert.password};
  if (arguments.geometry == "compare") batch.options.geometries.push_back(Geometry::natural);
  batch.as_json = arguments.as_json;
  batch.output_folder = arguments.output_folder;
  batch.existing = existing_of(arguments);
  return batch;
}

BatchOptions batch_of(const Arguments& arguments) {
  BatchOptions batch = arguments.batch;
  batch.inputs.assign(arguments.inputs.begin(), arguments.inputs.end());
  batch.output_folder = arguments.output_folder;
  batch.formats.clear();
  batch.report = arguments.report;
  for (const std::string& name : arguments.formats) batch.formats.push_back(kFormats.at(name));
  if (batch.formats.empty())
    batch.formats = {batch.convert.raw ? Format::doctags : Format::markdown};
  if (arguments.geometry == "buckets") batch.convert.geometry = Geometry::buckets;
  batch.convert.pictures = kPictureModes.at(arguments.pictures);
  batch.existing = existing_of(arguments);
  return batch;
}

void ignore_variables(CLI::App& command) {
  for (CLI::Option* option : command.get_options()) option->envname("");
  for (CLI::App* inner : command.get_subcommands({})) ignore_variables(*inner);
}

// CLI11 reads the environment for the commands that were not given too. They share their arguments
// with the one that was, so a variable would override its flag.
void read_variables_for_chosen_command(CLI::App& parent) {
  for (CLI::App* command : parent.get_subcommands({})) {
    command->preparse_callback([&parent, command](std::size_t) {
      for (CLI::App* other : parent.get_subcommands({})) {
        if (other != command) ignore_variables(*other);
      }
    });
    read_variables_for_chosen_command(*command);
  }
}

int run(int argc, char** argv, Console& console) {
  CLI::App app("Reads documents and removes personal data, on your own device.", "hushpage");
  app.set_version_flag("--version", std::string("hushpage ") + version());
  app.require_subcommand(0, 1);
  Arguments arguments;
  const CLI::App* convert = add_convert(app, arguments, console);
  const CLI::App* ocr = add_ocr(app, arguments, console);
  const auto text_commands = add_text_commands(app, arguments, console);
  const CLI::App* info =
      app.add_subcommand("info", "Show the devices, the instruction set and the libraries found");
  CLI::App* models = app.add_subcommand("models", "List, download and check the checkpoints")
                         ->require_subcommand(1);
  const CLI::App* list =
      models->add_subcommand("list", "Show the known checkpoints, and where they are");
  CLI::App* pull = models->add_subcommand("pull", "Download a checkpoint, or repair it");
  CLI::App* verify = models->add_subcommand(
      "verify", "Check a checkpoint's hashes, tensors and answers, offline, and write a receipt");
  verify
      ->add_option("--against", arguments.receipt.against,
                   "A recording of the Python reference to compare with")
      ->type_name("FILE");
  verify
      ->add_option("--receipt", arguments.receipt.receipt,
                   "Where to write the receipt (default: in the cache)")
      ->type_name("FILE");
  verify->add_flag("--overwrite", arguments.receipt.overwrite, "Replace an existing receipt");
  add_device_option(*verify, arguments.receipt.device,
                    "gpu checks the GPU, and compares it with the CPU (default: cpu)");
  add_licence_flag(*pull, console);
  for (CLI::App* command : {pull, verify}) {
    command
        ->add_option("models,--reader,--detector", arguments.models,
                     "Short names, folders or hub ids (default: granite-docling)")
        ->envname("HUSHPAGE_READER");
  }
  pull->add_flag("-q,--quiet", console.is_quiet, "Show no progress");

  ServeCommand serve(app, console);
  read_variables_for_chosen_command(app);
  std::string shell;
  app.add_subcommand("completion", "Print a script that completes commands in a shell")
      ->add_option("shell", shell, "The shell that will read it")
      ->required()
      ->check(CLI::IsMember({"bash", "zsh", "fish"}));
  const CLI::App* manual = app.add_subcommand("manual", "Print the man page")->group("");

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw Error(ErrorCode::usage, std::string(error.what()) + ". See --help.");
  }
  if (arguments.models.empty()) arguments.models = {kDefaultReader};
  if (info->parsed()) return run_info(console);
  if (list->parsed()) return run_models_list(console);
  if (manual->parsed() || !shell.empty()) {
    console.print(shell.empty() ? manual_page(app) : completion_script(app, shell));
    return 0;
  }
  handle_signals();
  if (serve.is_chosen()) return serve.run();
  if (verify->parsed()) return run_models_verify(arguments.models, arguments.receipt, console);
  if (ocr->parsed())
    return run_ocr(reader_of(arguments, kDefaultTranscriber), ocr_of(arguments), console);
  if (pull->parsed()) return run_models_pull(arguments.models, console);
  if (convert->parsed())
    return run_convert(reader_of(arguments, kDefaultReader), batch_of(arguments), console);
  for (const auto& [command, work] : text_commands) {
    if (command->parsed()) return work(text_of(arguments), console);
  }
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
