// --help and the man page, from the tables of commands and options.

#include "cli/help.h"

#include <cstring>
#include <iomanip>
#include <utility>

#include "base/fail.h"
#include "cli/commands.h"
#include "hushpage/version.h"
#include "text/unicode.h"

namespace hushpage::cli {
namespace {

using jobs::OptionSpec;

constexpr const char* kPurpose = "Reads documents and removes personal data, on your own device";

// Such as "-o, --output DIR".
std::string usage_of(const OptionSpec& option) {
  std::string usage = jobs::flag_of(option, option.name());
  if (option.names.back().size() == 1) usage = "-" + option.names.back() + ", " + usage;
  std::string value = option.takes.placeholder;
  for (const std::string& choice : option.takes.choices)
    value += (value.empty() ? "" : "|") + choice;
  return value.empty() ? usage : usage + " " + value;
}

std::string explanation_of(const OptionSpec& option) {
  const jobs::Takes& takes = option.takes;
  std::string text = option.help;
  if (takes.kind == jobs::Kind::secret) text += " FILE holds it.";
  if (takes.repeats) text += " May be repeated.";
  if (!takes.variable.empty() || !takes.default_value.empty()) {
    text += concat(" Default: ", takes.variable.empty() ? "" : "$", takes.variable,
                   takes.variable.empty() || takes.default_value.empty() ? "" : ", or else ",
                   takes.default_value, '.');
  }
  for (std::size_t i = 1; i < option.names.size(); ++i) {
    if (option.names[i].size() > 1) text += " Also " + jobs::flag_of(option, option.names[i]) + ".";
  }
  return text;
}

// `left`, and then `text` in a column that starts at `indent`.
std::string columns(const std::string& left, std::size_t indent, const std::string& text) {
  constexpr std::size_t kWidth = 80;
  std::string lines, line = left;
  const auto end_line = [&] { lines += std::exchange(line, "") + "\n"; };
  if (!line.empty() && line.size() + 2 > indent) end_line();
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    if (line.size() > indent && line.size() + 1 + word.size() > kWidth) end_line();
    line.resize(line.size() > indent ? line.size() + 1 : indent, ' ');
    line += word;
  }
  end_line();
  return lines;
}

std::string opening(const std::string& purpose, const std::vector<Example>& examples) {
  std::size_t width = 0;
  for (const Example& example : examples) width = std::max(width, std::strlen(example.line));
  std::string text = purpose + ".\n\nExamples:\n";
  for (const Example& example : examples) {
    text += concat("  hushpage ", std::left, std::setw(static_cast<int>(width)), example.line,
                   "  # ", example.purpose, '\n');
  }
  return text;
}

std::string synopsis_of(const Command& command) {
  return std::string(
      trim(concat("hushpage ", command.name, command.job != jobs::kNoJob ? " [OPTION]... " : " ",
                  command.operands)));
}

std::string help_of(const Command& command) {
  std::string text =
      concat(opening(command.purpose, command.examples), "\nUsage: ", synopsis_of(command), '\n');
  if (!command.notes.empty()) text += columns("", 2, command.notes);
  std::string_view group;
  for (const OptionSpec* option : command.options()) {
    if (std::exchange(group, option->group) != option->group) text += concat('\n', group, ":\n");
    text += columns("  " + usage_of(*option), 26, explanation_of(*option));
  }
  return text;
}

std::string roff(const std::string& text) {
  return "\\&" + replace_all(replace_all(text, "\\", "\\e"), "-", "\\-") + "\n";
}

}  // namespace

std::string overview() {
  std::string text =
      opening(kPurpose, {{"redact letter.pdf -o safe", "a copy without the personal data"},
                         {"convert paper.pdf", "its pages as Markdown"},
                         {"help redact", "a command's examples and options"}});
  text +=
      "\nUsage: hushpage COMMAND [OPTION]... [FILE]...\n       hushpage --version\n\nCommands:\n";
  for (const Command& command : commands()) {
    if (!command.purpose.empty()) text += columns("  " + command.name, 17, command.purpose);
  }
  return text;
}

std::string help_on(std::vector<std::string> words) {
  if (words.empty() || words == std::vector<std::string>{"models"}) return overview();
  return help_of(take_command(words));
}

int run_help(Arguments& arguments, Console& console) {
  console.print(help_on(arguments.operands));
  return 0;
}

int run_manual(Arguments&, Console& console) {
  std::string page = concat(".TH HUSHPAGE 1 \"\" \"hushpage ", version(),
                            "\"\n.ad l\n.nh\n.SH NAME\nhushpage \\- ", kPurpose,
                            "\n.SH SYNOPSIS\n.B hushpage\n.I COMMAND\n[\\fIOPTION\\fR]... "
                            "[\\fIFILE\\fR]...\n.SH COMMANDS\n");
  for (const Command& command : commands()) {
    if (command.purpose.empty()) continue;
    page += ".SS " + roff(synopsis_of(command)) + roff(command.purpose + ". " + command.notes);
    page += ".PP\n.EX\n";
    for (const Example& example : command.examples)
      page += roff(concat("hushpage ", example.line, "  # ", example.purpose));
    page += ".EE\n.nh\n";
    for (const OptionSpec* option : command.options())
      page += ".TP\n.B " + roff(usage_of(*option)) + roff(explanation_of(*option));
  }
  console.print(page + R"(.SH EXIT STATUS
0 done; 1 internal error; 2 wrong usage; 3 unreadable input, or past a limit; 4 password needed;
5 model missing or failing its checks; 6 partial; 7 a redacted file failed verification;
8 a person should look; 130 interrupted; 141 standard output was closed.
.SH SEE ALSO
The manual in share/doc/hushpage.
)");
  return 0;
}

}  // namespace hushpage::cli
