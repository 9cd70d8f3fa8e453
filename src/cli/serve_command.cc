#include "cli/serve_command.h"

#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <mutex>

#include "cli/commands.h"
#include "cli/licence_flag.h"

namespace hushpage::cli {

ServeCommand::ServeCommand(CLI::App& app, Console& console)
    : console_(console),
      command_(app.add_subcommand("serve", "Offer the jobs over HTTP, with a page for review")) {
  command_->add_option("--host", options_.host,
                       "Address to listen on (default: 127.0.0.1); any other needs a token");
  const auto add_number = [&](const char* name, int& value, int least, int most, const char* help) {
    command_->add_option(name, value, concat(help, " (default: ", value, ")"))
        ->check(CLI::Range(least, most).description(""));
  };
  add_number("--port", options_.port, 0, 65535, "Port, or 0 for any that is free");
  command_
      ->add_option("--token-file", token_file_,
                   "Holds the token that clients must send (default: $HUSHPAGE_TOKEN)")
      ->type_name("FILE");
  command_
      ->add_option("--allow-host", options_.host_names,
                   "A name by which clients know the server; may be repeated")
      ->allow_extra_args(false)
      ->type_name("NAME");
  add_number("--workers", options_.workers, 1, 64, "Jobs at once, on pages and on text each");
  add_number("--queue", options_.queue, 0, 256, "Jobs that may wait, of each kind");
  add_number("--max-body", options_.body_megabytes, 1, 2000, "Largest request, in MB");
  add_number("--keep-results", options_.result_seconds, 1, 86'400,
             "Seconds for which a task's result is held");
  add_model_options();
  add_licence_flag(*command_, console);
  command_->add_flag("-q,--quiet", console.is_quiet, "Log no requests");
}

void ServeCommand::add_model_options() {
  const auto add = [&](const std::string& name, const char* value, const char* help) {
    const auto keep = [this, name](const std::string& given) { options_.models.set(name, given); };
    return command_->add_option_function<std::string>("--" + name, keep, help)->type_name(value);
  };
  add("reader", "NAME", "What converts pages (default: granite-docling)")
      ->envname("HUSHPAGE_READER");
  command_
      ->add_option("--detector", detectors_,
                   "What finds entities (default: gliner2-pii); may be repeated")
      ->allow_extra_args(false)
      ->type_name("NAME")
      ->envname("HUSHPAGE_DETECTOR");
  add("policy", "NAME", "default, hipaa, us-court or a policy file");
  add("lang", "TEXT", "Tesseract's languages, such as deu or fas+eng");
  add("threads", "INT", "Threads for each model (default: every usable CPU)");
  add("batch", "INT", "Pages of one file to decode together (default: as many as fit 400 MB)");
  add("device", "NAME", "auto (default), cpu or gpu");
  command_->add_flag_callback(
      "--fast", [this] { options_.models.set("fast", "true"); },
      "Integer arithmetic: faster, and may change a token or a score");
  command_
      ->add_option("--passphrase-file", passphrase_file_,
                   "Holds the passphrase of hashes (default: $HUSHPAGE_PASSPHRASE)")
      ->type_name("FILE");
}

int ServeCommand::run() {
  options_.token = read_secret(token_file_, "HUSHPAGE_TOKEN");
  if (!token_file_.empty() && options_.token.empty())
    fail(ErrorCode::usage, "the token file \"", token_file_, "\" is empty");
  options_.models.set("passphrase", read_secret(passphrase_file_, "HUSHPAGE_PASSPHRASE"));
  for (const std::string& name : detectors_) options_.models.add("detector", name);
  std::mutex mutex;
  server::serve(options_, console_.observer(), [&](const std::string& line) {
    const std::lock_guard lock(mutex);
    line.starts_with("listening") ? console_.warn(line) : console_.inform(line);
  });
  return 0;
}

}  // namespace hushpage::cli
