#include "cli/arguments.h"

#include <CLI/CLI.hpp>

#include "base/bytes.h"
#include "base/fail.h"
#include "base/limits.h"
#include "text/spelling.h"

namespace hushpage::cli {
namespace {

using jobs::Kind, jobs::OptionSpec;

// What the file that a flag names holds.
std::string read_value(const OptionSpec& option, const std::string& path) {
  return with_context(concat("cannot use the ", option.name(), " in \"", path, "\""), [&] {
    std::string value(Bytes::of_file(path, ErrorCode::usage, limits::kValueBytes).view());
    while (value.ends_with('\n') || value.ends_with('\r')) value.pop_back();
    if (value.empty()) fail(ErrorCode::usage, "it is empty");
    if (option.name() == "schema") check_schema(value);
    return value;
  });
}

void add_flag(CLI::App& parser, const OptionSpec& option, jobs::Options& given) {
  std::string flags;
  for (const std::string& name : option.names)
    flags += (flags.empty() ? "" : ",") + jobs::flag_of(option, name);
  const Kind kind = option.takes.kind;
  if (kind == Kind::flag) {
    parser.add_flag_callback(flags, [&] { given.set(option.name(), "true"); });
    return;
  }
  const auto add = [&, kind](const std::string& value) {
    // Such as --term "$NAME" with no NAME, which would otherwise remove nothing.
    if (value.empty() && option.takes.repeats)
      fail(ErrorCode::usage, jobs::flag_of(option, option.name()), " is empty");
    const bool is_file = (kind == Kind::secret || kind == Kind::json) && !value.empty();
    given.add(option.name(), is_file ? read_value(option, value) : value);
  };
  parser.add_option(flags)->type_name("value")->each(add)->multi_option_policy(
      option.takes.repeats ? CLI::MultiOptionPolicy::TakeAll : CLI::MultiOptionPolicy::Throw);
}

std::vector<std::string> flags_of(const Command& command) {
  std::vector<std::string> flags;
  for (const OptionSpec* option : command.options()) {
    for (const std::string& name : option->names) flags.push_back(jobs::flag_of(*option, name));
  }
  return flags;
}

[[noreturn]] void refuse_word(const Command& command, const std::string& word) {
  if (!word.starts_with('-')) fail(ErrorCode::usage, command.name, " takes no \"", word, "\".");
  const std::string flag = word.substr(0, word.find('='));  // The rest may be a secret.
  std::string others;
  for (const Command& other : commands()) {
    if (std::ranges::count(flags_of(other), flag) > 0)
      others += (others.empty() ? " It is for: " : ", ") + other.name;
  }
  fail(ErrorCode::usage, command.name, " has no option ", flag, '.',
       others.empty() ? did_you_mean(flag, flags_of(command)) : others + ".");
}

void parse_words(const Command& command, const std::vector<std::string>& words,
                 Arguments& arguments) {
  // As --term="$NAME" or --term $NAME gives with no NAME. The parser would take the next option for
  // the value.
  const std::vector<std::string> flags = flags_of(command);
  const auto is_flag = [&](const std::string& word) {
    return std::ranges::count(flags, word.substr(0, word.find('='))) > 0;
  };
  for (std::size_t i = 0; i + 1 < words.size() && words[i] != "--"; ++i) {
    const bool lacks_value =
        words[i] == "--term" || (is_flag(words[i]) && words[i].find('=') == words[i].size() - 1);
    if (lacks_value && is_flag(words[i + 1])) fail(ErrorCode::usage, words[i], " needs a value");
  }
  CLI::App parser;
  parser.set_help_flag();
  for (const OptionSpec* option : command.options()) add_flag(parser, *option, arguments.options);
  if (!command.operands.empty()) parser.add_option("operands", arguments.operands);
  try {
    parser.parse(std::vector(words.rbegin(), words.rend()));
  } catch (const CLI::ExtrasError&) {
    refuse_word(command, parser.remaining().at(0));
  } catch (const CLI::ParseError& error) {
    fail(ErrorCode::usage, error.what());
  }
  if (arguments.operands.empty() && !command.operands.empty() && !command.operands.starts_with('['))
    fail(ErrorCode::usage, command.name, " needs ",
         command.operands == "FILE..." ? "a file" : command.operands);
}

}  // namespace

Arguments parse_arguments(const Command& command, const std::vector<std::string>& words) {
  Arguments arguments;
  try {
    parse_words(command, words, arguments);
  } catch (const Error& error) {
    const std::string cause = error.what();
    fail(error.code(), cause, cause.ends_with('.') || cause.ends_with('?') ? "" : ".",
         " See \"hushpage help ", command.name, "\".");
  }
  if (command.job == jobs::kPull || command.job == jobs::kVerify) {
    for (const std::string& model : arguments.operands) arguments.options.add("reader", model);
  }
  arguments.options = jobs::accept(command.job, jobs::kCommandLine, arguments.options);
  arguments.options.inherit(jobs::from_environment(command.job));
  arguments.settings = jobs::settings_of(command.job, arguments.options);
  return arguments;
}

}  // namespace hushpage::cli
