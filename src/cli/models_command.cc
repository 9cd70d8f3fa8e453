#include <iomanip>

#include "base/fail.h"
#include "cli/commands.h"
#include "hushpage/models.h"

namespace hushpage::cli {

int run_models_list(Console& console) {
  const auto print_row = [&](const std::string& name, const std::string& repository,
                             const std::string& size, const std::string& licence,
                             const std::string& place) {
    console.print(concat(std::left, std::setw(17), name, std::setw(42), repository, std::setw(9),
                         size, std::setw(12), licence, place, "\n"));
  };
  print_row("NAME", "HUB ID", "SIZE", "LICENCE", "FOLDER");
  for (const ModelInfo& model : list_models()) {
    print_row(model.name, model.repository, concat(model.bytes / 1'000'000, " MB"), model.licence,
              model.folder.empty() ? "not downloaded" : model.folder.string());
  }
  return 0;
}

int run_models_pull(const std::vector<std::string>& names, Console& console) {
  for (const std::string& name : names)
    console.print(pull_model(name, console.observer()).string() + "\n");
  return 0;
}

int run_models_verify(const std::vector<std::string>& names, Console& console) {
  for (const std::string& name : names) {
    const Verification verification = verify_model(name);
    std::string text = concat(name, ": ok, in ", verification.folder.string(), "\n");
    for (const std::string& file : verification.hashed_files)
      text += concat("  ", file, ": hash matches\n");
    if (verification.hashed_files.empty()) text += "  no hashes are known for these files\n";
    console.print(text + "  every tensor has the expected name, shape and type\n");
  }
  return 0;
}

}  // namespace hushpage::cli
