#pragma once

#include <string>
#include <vector>

#include "cli/console.h"
#include "jobs/settings.h"

namespace hushpage::cli {

/// What follows a command's name.
struct Arguments {
  std::vector<std::string> operands;
  jobs::Options options;    ///< Accepted, and with the environment's.
  jobs::Settings settings;  ///< Of those options.
};

struct Example {
  const char* line;
  const char* purpose;
};

struct Command {
  std::string name;      ///< Such as "redact" or "models pull".
  std::string operands;  ///< Such as "FILE...". Choices are parted by "|".
  jobs::Job job;         ///< Whose options it takes.
  /// Gives the exit code.
  int (*run)(Arguments&, Console&);
  std::string purpose;  ///< Empty for a command that only the build uses.
  std::vector<Example> examples;
  std::string notes;

  /// Those of the command line.
  std::vector<const jobs::OptionSpec*> options() const {
    return jobs::options_of(job, jobs::kCommandLine);
  }
};

const std::vector<Command>& commands();
/// The command that `words` begin with, which loses its name. Throws if there is none.
const Command& take_command(std::vector<std::string>& words);

int run_convert(Arguments& arguments, Console& console);
int run_ocr(Arguments& arguments, Console& console);
int run_extract(Arguments& arguments, Console& console);
int run_scan(Arguments& arguments, Console& console);
int run_redact(Arguments& arguments, Console& console);
int run_restore(Arguments& arguments, Console& console);
int run_serve(Arguments& arguments, Console& console);
int run_info(Arguments& arguments, Console& console);
int run_models_list(Arguments& arguments, Console& console);
int run_models_pull(Arguments& arguments, Console& console);
int run_models_verify(Arguments& arguments, Console& console);
int run_help(Arguments& arguments, Console& console);
int run_manual(Arguments& arguments, Console& console);
int run_completion(Arguments& arguments, Console& console);
/// Prints the option table as JSON, for tools/option_texts.py.
int run_options(Arguments& arguments, Console& console);

}  // namespace hushpage::cli
