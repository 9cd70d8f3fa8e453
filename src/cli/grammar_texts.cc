#include "cli/grammar_texts.h"

#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "base/fail.h"
#include "hushpage/version.h"
#include "text/unicode.h"

namespace hushpage::cli {
namespace {

using Visit = std::function<void(const CLI::App&, const std::string& path)>;

std::vector<const CLI::App*> subcommands_of(const CLI::App& app) {
  return app.get_subcommands([](const CLI::App* one) { return !one->get_group().empty(); });
}

// `path` is such as " models pull".
void for_each_command(const CLI::App& app, const Visit& visit, const std::string& path = "") {
  visit(app, path);
  for (const CLI::App* command : subcommands_of(app))
    for_each_command(*command, visit, path + " " + command->get_name());
}

std::vector<std::string> flags_of(const CLI::Option& option) {
  std::vector<std::string> flags;
  for (const std::string& name : option.get_snames()) flags.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) flags.push_back("--" + name);
  return flags;
}

// CLI11 tells an option's choices only in its type's name, as "{a,b}".
std::string choices_of(const CLI::Option& option) {
  const std::string type = option.get_type_name();
  const std::size_t open = type.find('{');
  return open == std::string::npos
             ? ""
             : replace_all(type.substr(open + 1, type.find('}') - open - 1), ",", " ");
}

std::string bash_script(const CLI::App& app) {
  std::string paths, cases;
  for_each_command(app, [&](const CLI::App& command, const std::string& path) {
    if (!path.empty()) paths += concat(paths.empty() ? "" : "|", '"', path, '"');
    std::string flags, words;
    for (const CLI::App* next : subcommands_of(command)) words += " " + next->get_name();
    for (const CLI::Option* option : command.get_options()) {
      if (option->get_positional()) words += choices_of(*option);
      for (const std::string& flag : flags_of(*option)) {
        flags += " " + flag;
        if (!choices_of(*option).empty())
          cases +=
              concat("    \"", path, '/', flag, "/\"*) words=\"", choices_of(*option), "\" ;;\n");
      }
    }
    cases += concat("    \"", path, "/\"*/-*) words=\"", flags, "\" ;;\n");
    if (!words.empty()) cases += concat("    \"", path, "/\"*) words=\"", words, "\" ;;\n");
  });
  return concat(R"(_hushpage() {
  local chosen="" words="" word current="${COMP_WORDS[COMP_CWORD]}"
  for word in "${COMP_WORDS[@]:1:$((COMP_CWORD - 1))}"; do
    case "$chosen $word" in )",
                paths, R"() chosen="$chosen $word" ;; esac
  done
  case "$chosen/${COMP_WORDS[COMP_CWORD - 1]}/$current" in
)",
                cases, R"(  esac
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}
complete -o default -F _hushpage hushpage
)");
}

std::string fish_script(const CLI::App& app) {
  const auto quoted = [](const std::string& text) {
    return "'" + replace_all(text, "'", "\\'") + "'";
  };
  std::string script;
  for_each_command(app, [&](const CLI::App& command, const std::string& path) {
    const std::string start =
        concat("complete -c hushpage -n ",
               path.empty() ? "__fish_use_subcommand"
                            : quoted("__fish_seen_subcommand_from " + command.get_name()));
    for (const CLI::App* next : subcommands_of(command))
      script +=
          concat(start, " -f -a ", next->get_name(), " -d ", quoted(next->get_description()), '\n');
    for (const CLI::Option* option : command.get_options()) {
      for (const std::string& name : option->get_lnames()) {
        script += concat(start, " -l ", name, option->get_expected_min() > 0 ? " -r" : "",
                         choices_of(*option).empty() ? "" : " -f -a " + quoted(choices_of(*option)),
                         " -d ", quoted(option->get_description()), '\n');
      }
    }
  });
  return script;
}

std::string roff(const std::string& text) {
  return "\\&" + replace_all(replace_all(text, "\\", "\\e"), "-", "\\-");
}

std::string describe_option(const CLI::Option& option) {
  std::string names;
  for (const std::string& flag : flags_of(option)) names += (names.empty() ? "" : ", ") + flag;
  const std::string type = option.get_type_name();
  const std::string choices = replace_all(choices_of(option), " ", "|");
  const std::string value = !choices.empty() ? choices : type.substr(0, type.find(':'));
  const std::string variable =
      option.get_envname().empty() ? "" : "; also $" + option.get_envname();
  return concat(".TP\n\\fB", roff(names), "\\fR", names.empty() ? "" : " ", "\\fI",
                option.get_expected_min() > 0 ? roff(value) : "", "\\fR\n",
                roff(option.get_description() + variable), '\n');
}

}  // namespace

std::string completion_script(const CLI::App& app, const std::string& shell) {
  if (shell == "fish") return fish_script(app);
  return (shell == "zsh" ? "autoload -U +X bashcompinit && bashcompinit\n" : "") + bash_script(app);
}

std::string manual_page(const CLI::App& app) {
  std::string page = concat(".TH HUSHPAGE 1 \"\" \"hushpage ", version(),
                            "\"\n.ad l\n.SH NAME\nhushpage \\- ", app.get_description(),
                            "\n.SH SYNOPSIS\n.B hushpage\n.I COMMAND\n[\\fIOPTION\\fR]... "
                            "[\\fIFILE\\fR]...\n.SH COMMANDS\n");
  for_each_command(app, [&](const CLI::App& command, const std::string& path) {
    if (path.empty()) return;
    page += concat(".SS hushpage", path, '\n', roff(command.get_description()), '\n');
    for (const CLI::Option* option : command.get_options()) {
      if (option != command.get_help_ptr()) page += describe_option(*option);
    }
  });
  return page + R"(.SH EXIT STATUS
0 done; 1 internal error; 2 wrong usage; 3 unreadable input, or past a limit; 4 password needed;
5 model missing or failing its checks; 6 partial; 7 a redacted file failed verification;
8 with \-\-strict, a person should look; 130 interrupted.
.SH SEE ALSO
The manual in share/doc/hushpage.
)";
}

}  // namespace hushpage::cli
