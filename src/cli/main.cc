#include <algorithm>
#include <csignal>

#include "cli/arguments.h"
#include "cli/help.h"
#include "hushpage/version.h"

namespace hushpage::cli {
namespace {

int run(std::vector<std::string> words, Console& console) {
  if (words.empty()) {
    std::fputs(overview().c_str(), stderr);
    return static_cast<int>(ErrorCode::usage);
  }
  if (words[0] == "--version") {
    console.print(std::string("hushpage ") + version() + "\n");
    return 0;
  }
  const auto end_of_flags = std::ranges::find(words, "--");
  const auto asks_for_help = std::find_if(words.begin(), end_of_flags, [](const std::string& word) {
    return word == "--help" || word == "-h";
  });
  if (asks_for_help != end_of_flags) {
    console.print(help_on({words.begin(), asks_for_help}));
    return 0;
  }
  const Command& command = take_command(words);
  Arguments arguments = parse_arguments(command, words);
  console.is_quiet = arguments.settings.is_quiet;
  console.prints_timings = arguments.settings.prints_timings;
  console.accepts_licence = arguments.settings.accepts_licence;
  console.saves_pages = command.job == jobs::kConvert;
  if (command.job != jobs::kNoJob)
    cancel_on_signals(command.job == jobs::kServe ? 0 : static_cast<int>(ErrorCode::interrupted));
  return command.run(arguments, console);
}

int run_and_report(const std::vector<std::string>& words, Console& console) {
  try {
    return run(words, console);
  } catch (const Error& error) {
    console.warn(error.what());
    return static_cast<int>(error.code());
  } catch (const std::exception& error) {
    console.warn(std::string("internal error: ") + error.what());
    return static_cast<int>(ErrorCode::internal);
  }
}

}  // namespace
}  // namespace hushpage::cli

int main(int argc, char** argv) {
  // A closed pipe and a limit on a file's size are then errors, after which locks are removed.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  hushpage::cli::Console console;
  const int code = hushpage::cli::run_and_report({argv + 1, argv + argc}, console);
  console.clear_status();
  // As a shell reports any other program whose reader has gone.
  return console.is_pipe_closed() ? 128 + SIGPIPE : code;
}
