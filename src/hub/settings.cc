#include "hub/settings.h"

#include <pwd.h>
#include <strings.h>
#include <unistd.h>

#include <fstream>

#include "base/platform.h"
#include "text/unicode.h"

namespace hushpage::hub {
namespace {

namespace fs = std::filesystem;

fs::path home_folder() {
  if (const auto home = environment("HOME")) return *home;
  const passwd* user = getpwuid(getuid());
  return user != nullptr ? user->pw_dir : ".";
}

fs::path path_variable(const char* name, const fs::path& fallback) {
  const auto value = environment(name);
  if (!value) return fallback;
  return value->starts_with("~/") ? home_folder() / value->substr(2) : fs::path(*value);
}

bool is_true(const std::string& value) {
  for (const char* spelling : {"1", "on", "yes", "true"}) {
    if (strcasecmp(value.c_str(), spelling) == 0) return true;
  }
  return false;
}

}  // namespace

Settings Settings::from_environment() {
  const fs::path home = path_variable(
      "HF_HOME", path_variable("XDG_CACHE_HOME", home_folder() / ".cache") / "huggingface");
  Settings settings;
  settings.cache =
      path_variable("HF_HUB_CACHE", path_variable("HUGGINGFACE_HUB_CACHE", home / "hub"));
  settings.endpoint = environment("HF_ENDPOINT").value_or("https://huggingface.co");
  while (settings.endpoint.ends_with('/')) settings.endpoint.pop_back();
  settings.token = trim(environment("HF_TOKEN").value_or(""));
  if (settings.token.empty())
    std::ifstream(path_variable("HF_TOKEN_PATH", home / "token")) >> settings.token;
  if (is_true(environment("HF_HUB_DISABLE_IMPLICIT_TOKEN").value_or(""))) settings.token.clear();
  settings.is_offline = is_true(
      environment("HF_HUB_OFFLINE").value_or(environment("TRANSFORMERS_OFFLINE").value_or("")));
  return settings;
}

}  // namespace hushpage::hub
