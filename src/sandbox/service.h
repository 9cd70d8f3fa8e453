#pragma once

// The worker's side.

#include <functional>
#include <string>
#include <vector>

#include "sandbox/channel.h"

namespace hushpage::sandbox {

/// What a worker does, once its libraries and data are loaded.
struct Service {
  std::function<Message(Message& question, Channel& parent)> answer;
  /// What it may read later, besides the descriptors that it is sent.
  std::vector<std::string> readable_folders;
};

/// A worker's whole life: `load`, lock the process in, and answer until the parent goes.
[[noreturn]] void serve(const std::function<Service()>& load);

}  // namespace hushpage::sandbox
