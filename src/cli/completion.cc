// Scripts for the shells, from the tables of commands and options.

#include <map>

#include "base/fail.h"
#include "cli/commands.h"
#include "text/unicode.h"

namespace hushpage::cli {
namespace {

std::string choices_of(const jobs::OptionSpec& option) {
  std::string words;
  for (const std::string& choice : option.takes.choices) words += choice + " ";
  return words;
}

// The words that may follow each start of a line, such as "" and "models", with their purposes.
std::map<std::string, std::map<std::string, std::string>> next_words() {
  std::map<std::string, std::map<std::string, std::string>> next;
  for (const Command& command : commands()) {
    if (command.purpose.empty()) continue;
    const std::size_t space = command.name.find(' ');
    const std::string first = command.name.substr(0, space);
    if (space != std::string::npos) next[first][command.name.substr(space + 1)] = command.purpose;
    next[""][first] = next["help"][first] = space == std::string::npos ? command.purpose : "";
  }
  next["completion"] = {{"bash", ""}, {"fish", ""}, {"zsh", ""}};
  return next;
}

std::string bash_script() {
  std::string names = "\" models\"", cases;
  const auto offer = [&](const std::string& pattern, const std::string& words) {
    cases += concat("    ", pattern, ") words=\"", words, "\" ;;\n");
  };
  for (const Command& command : commands()) {
    names += concat("|\" ", command.name, '"');
    std::string flags = "--help";
    for (const jobs::OptionSpec* option : command.options()) {
      for (const std::string& name : option->names) {
        const std::string flag = jobs::flag_of(*option, name);
        flags += " " + flag;
        if (!option->takes.choices.empty())
          offer(concat("\" ", command.name, '/', flag, "/\"*"), choices_of(*option));
      }
    }
    offer(concat("\" ", command.name, "/\"*/-*"), flags);
  }
  offer("/*/-*", "--help --version");
  for (const auto& [start, next] : next_words()) {
    std::string words;
    for (const auto& [word, purpose] : next) words += word + " ";
    offer(concat('"', start.empty() ? "" : " ", start, "/\"*"), words);
  }
  return concat(R"(_hushpage() {
  local chosen="" words="" word current="${COMP_WORDS[COMP_CWORD]}"
  for word in "${COMP_WORDS[@]:1:$((COMP_CWORD - 1))}"; do
    case "$chosen $word" in )",
                names, R"() chosen="$chosen $word" ;; esac
  done
  case "$chosen/${COMP_WORDS[COMP_CWORD - 1]}/$current" in
)",
                cases, R"(  esac
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}
complete -o default -F _hushpage hushpage
)");
}

std::string fish_script() {
  const auto quoted = [](const std::string& text) {
    return "'" + replace_all(text, "'", "\\'") + "'";
  };
  const auto after = [&](const std::string& name) {
    const std::string last = name.substr(name.rfind(' ') + 1);
    return "complete -c hushpage -n " +
           quoted(name.empty() ? "__fish_use_subcommand" : "__fish_seen_subcommand_from " + last);
  };
  std::string script;
  for (const auto& [start, next] : next_words()) {
    for (const auto& [word, purpose] : next)
      script += concat(after(start), " -f -a ", word, " -d ", quoted(purpose), '\n');
  }
  for (const Command& command : commands()) {
    for (const jobs::OptionSpec* option : command.options()) {
      script += after(command.name);
      for (const std::string& name : option->names)
        script +=
            name.size() == 1 ? " -s " + name : " -l " + jobs::flag_of(*option, name).substr(2);
      if (option->takes.kind != jobs::Kind::flag) script += " -r";
      if (!option->takes.choices.empty()) script += " -f -a " + quoted(choices_of(*option));
      script += concat(" -d ", quoted(option->help), '\n');
    }
  }
  return script;
}

}  // namespace

int run_completion(Arguments& arguments, Console& console) {
  const std::string shell = jobs::checked_value({jobs::Kind::choice, "", {"bash", "fish", "zsh"}},
                                                "the shell", arguments.operands.front());
  if (shell == "zsh") console.print("autoload -U +X bashcompinit && bashcompinit\n");
  console.print(shell == "fish" ? fish_script() : bash_script());
  return 0;
}

}  // namespace hushpage::cli
