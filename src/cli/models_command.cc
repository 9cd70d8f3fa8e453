#include <iomanip>

#include "base/fail.h"
#include "cli/commands.h"
#include "hushpage/models.h"

namespace hushpage::cli {

int run_models_list(Arguments&, Console& console) {
  const auto print_row = [&](const std::string& name, const std::string& repository,
                             const std::string& size, const std::string& licence,
                             const std::string& place) {
    console.print(concat(std::left, std::setw(17), name, std::setw(61), repository, std::setw(9),
                         size, std::setw(12), licence, place, "\n"));
  };
  print_row("NAME", "HUB ID", "SIZE", "LICENCE", "FOLDER");
  for (const ModelInfo& model : list_models()) {
    print_row(model.name, model.repository,
              model.bytes == 0 ? "-" : concat(model.bytes / 1'000'000, " MB"), model.licence,
              model.folder.empty() ? "not downloaded" : model.folder.string());
  }
  return 0;
}

int run_models_pull(Arguments& arguments, Console& console) {
  for (const std::string& name : arguments.settings.models)
    console.print(pull_model(name, console.observer()).string() + "\n");
  return 0;
}

int run_models_verify(Arguments& arguments, Console& console) {
  const std::vector<std::string>& names = arguments.settings.models;
  const ReceiptOptions& options = arguments.settings.receipt;
  if (names.size() > 1 && !(options.against.empty() && options.receipt.empty()))
    fail(ErrorCode::usage, "--against and --receipt take one model");
  int code = 0;
  for (const std::string& name : names) {
    const Receipt receipt = certify_model(name, options, console.observer());
    const bool has_failed = receipt.verdict == "failed";
    std::string text = concat(name, has_failed ? ": FAILED, in " : ": ok, in ",
                              receipt.files.folder.string(), "\n");
    for (const std::string& file : receipt.files.hashed_files)
      text += concat("  ", file, ": hash matches\n");
    if (receipt.files.hashed_files.empty()) text += "  no hashes are known for these files\n";
    text += "  every tensor has the expected name, shape and type\n";
    if (!receipt.gpu.empty()) text += concat("  on ", receipt.gpu, "\n");
    for (const ModelCheck& check : receipt.checks) {
      text +=
          concat("  ", check.name, ": ", name_of(check.result), check.problem.empty() ? "" : "; ",
                 check.problem, check.measured.empty() ? "" : "; ", check.measured, "\n");
    }
    console.print(concat(text, "  verdict: ", receipt.verdict, "\n  receipt: ",
                         receipt.path.empty()
                             ? "not written, since the cache is read-only; pass --receipt FILE"
                             : receipt.path.string(),
                         "\n"));
    if (has_failed) code = static_cast<int>(ErrorCode::model);
  }
  return code;
}

}  // namespace hushpage::cli
