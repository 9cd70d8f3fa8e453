#pragma once

#include <filesystem>
#include <string>

namespace hushpage::hub {

/// The HF_* variables, read as huggingface_hub reads them.
struct Settings {
  static Settings from_environment();

  std::filesystem::path cache;
  std::string endpoint;
  std::string token;
  bool is_offline = false;
};

}  // namespace hushpage::hub
