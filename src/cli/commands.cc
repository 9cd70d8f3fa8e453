#include "cli/commands.h"

#include "base/fail.h"
#include "text/spelling.h"

namespace hushpage::cli {

// tests/test_docs.py runs the examples.
// clang-format off
const std::vector<Command>& commands() {
  const std::string any_file = "FILE is a PDF, an image, DOCX, XLSX, PPTX, a mail, a ZIP or a text file; a folder; or - "
    "for standard input.";
  const std::string text_file = "FILE is a text file; a folder; or - for standard input.";
  static const std::vector<Command> kCommands = {
    {"redact", "FILE...", jobs::kRedact, run_redact, "Write a copy without the personal data",
     {{"redact letter.pdf -o safe", "writes safe/letter.redacted.pdf"},
      {"redact note.txt --term \"Blue Heron\"", "prints it, without that phrase too"},
      {"redact case -o out --keep-person \"Edda Quill\"", "everybody goes but her"},
      {"redact case-files -o safe --policy hipaa", "a folder and its subfolders"},
      {"redact note.txt --vault names.vault", "so that restore can undo it"}},
     any_file},
    {"scan", "FILE...", jobs::kScan, run_scan, "Print where the personal data is, as JSON",
     {{"scan note.txt", "what redact would remove"},
      {"scan case-files -o review", "to edit, for redact --findings"}},
     any_file},
    {"restore", "FILE...", jobs::kRestore, run_restore, "Put the originals back in place of placeholders",
     {{"restore answer.txt --vault names.vault", "the vault that redact wrote"}},
     "FILE is a text file, DOCX, XLSX, PPTX, a mail or a ZIP; a folder; or - for standard input."},
    {"convert", "FILE...", jobs::kConvert, run_convert, "Turn a file into Markdown, HTML, JSON, text or chunks",
     {{"convert paper.pdf", "prints Markdown"},
      {"convert paper.pdf --reader text", "the same, but never with a model"},
      {"convert scans -o out --to md,json", "a folder, in two formats"}},
     "FILE is a PDF, an image, DOCX, XLSX, PPTX, a mail, a ZIP, HTML, text, DoclingDocument "
     "JSON or DocTags; a folder; or - "
     "for standard input."},
    {"ocr", "[FILE...]", jobs::kOcr, run_ocr, "Turn a line, a crop or a photo into plain text",
     {{"ocr photo.jpg", "prints its text"},
      {"ocr scans -o out --json --lang eng", "with each word's box"}},
     "FILE is a PNG, JPEG, TIFF, WebP, HEIC or PDF; a folder; or - for standard input."},
    {"extract", "FILE...", jobs::kExtract, run_extract, "Print a text's entities for any labels, as JSON",
     {{"extract note.txt --labels person,town", "whatever you name"},
      {"extract note.txt --schema schema.json", "also classes and relations"}},
     text_file},
    {"serve", "", jobs::kServe, run_serve, "Offer the jobs over HTTP, with a page for review",
     {{"serve", "then open http://127.0.0.1:5001"},
      {"serve --reader text --policy hipaa", "for every request"}}},
    {"models list", "", jobs::kNoJob, run_models_list, "Show the known checkpoints, and where they are",
     {{"models list", "uses no network"}}},
    {"models pull", "[MODEL...]", jobs::kPull, run_models_pull, "Download a checkpoint, or repair it",
     {{"models pull bert-ner", "prints its folder"}}},
    {"models verify", "[MODEL...]", jobs::kVerify, run_models_verify, "Check a checkpoint offline, and write a receipt",
     {{"models verify bert-ner", "its hashes, tensors and answers"}}},
    {"info", "", jobs::kNoJob, run_info, "Show the devices and the libraries found",
     {{"info", "for a bug report"}}},
    {"completion", "bash|fish|zsh", jobs::kNoJob, run_completion, "Print a script that completes commands in a shell",
     {{"completion bash > hushpage.bash", "then source that file"}}},
    {"help", "[COMMAND...]", jobs::kNoJob, run_help, "Show a command's examples and options",
     {{"help redact", "as redact --help does"}}},
    {"manual", "", jobs::kNoJob, run_manual},
    {"options", "", jobs::kNoJob, run_options},
  };
  return kCommands;
}
// clang-format on

const Command& take_command(std::vector<std::string>& words) {
  const bool has_two_words = words.at(0) == "models";
  if (has_two_words && words.size() == 1)
    fail(ErrorCode::usage, "models needs list, pull or verify");
  const std::string name = has_two_words ? words[0] + " " + words[1] : words[0];
  words.erase(words.begin(), words.begin() + (has_two_words ? 2 : 1));
  std::vector<std::string> known = {"models", "--version"};
  for (const Command& command : commands()) {
    if (command.name == name) return command;
    if (!command.purpose.empty()) known.push_back(command.name);
  }
  fail(ErrorCode::usage, "there is no command \"", name, "\".", did_you_mean(name, known),
       " See \"hushpage help\".");
}

}  // namespace hushpage::cli
