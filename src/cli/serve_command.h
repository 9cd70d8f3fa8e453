#pragma once

#include <CLI/App.hpp>

#include "cli/console.h"
#include "server/server.h"

namespace hushpage::cli {

class ServeCommand {
 public:
  ServeCommand(CLI::App& app, Console& console);
  bool is_chosen() const { return command_->parsed(); }
  int run();

 private:
  void add_model_options();

  Console& console_;
  CLI::App* command_;
  server::ServerOptions options_;
  std::string token_file_, passphrase_file_;
  std::vector<std::string> detectors_;
};

}  // namespace hushpage::cli
