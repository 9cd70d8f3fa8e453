#include "catalog/ocr_engines.h"

#include "base/fail.h"
#include "catalog/canaries.h"
#include "catalog/checkpoints.h"
#include "models/ppocr/line_finder.h"
#include "models/ppocr/line_reader.h"
#include "models/store.h"
#include "ocr/ppocr.h"
#include "readers/reader.h"

namespace hushpage {
namespace {

namespace fs = std::filesystem;
using Folders = std::array<fs::path, 2>;

constexpr const char* kAutomatic = "auto";

Folders fetch(hub::Fetch how, const Observer& observer) {
  const auto needs = [](const fs::path&, const hub::Obtain& obtain) {
    obtain({"preprocessor_config.json"});
  };
  return {hub::resolve(kPpOcrRepositories[0], needs, how, observer),
          hub::resolve(kPpOcrRepositories[1], needs, how, observer)};
}

std::optional<Folders> pulled() {
  try {
    const Folders folders = {hub::locate(kPpOcrRepositories[0]).folder,
                             hub::locate(kPpOcrRepositories[1]).folder};
    const auto is_whole = [](const fs::path& folder) { return exists(folder / kWeightsFile); };
    return std::ranges::all_of(folders, is_whole) ? std::optional(folders) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

fs::path subfolder_with(const fs::path& parent, const std::string& model_type) {
  std::error_code ignored;
  for (const fs::path& folder : fs::directory_iterator(parent, ignored)) {
    if (!fs::is_directory(folder, ignored)) continue;
    const Config type = Config::of_file(folder / kConfigFile)["model_type"];
    if (type && type.text() == model_type) return folder;
  }
  fail(ErrorCode::model, "it has no subfolder with a checkpoint of the type ", model_type);
}

// The hub's own files have never been run here, and the sample takes a twentieth of a second.
std::shared_ptr<const ocr::Engine> load(const Folders& folders, const ReaderOptions& options,
                                        const Observer& observer) {
  return ModelStore::obtain<ocr::Engine>(options.models, folders[1], options.threads, [&] {
    std::shared_ptr<const ocr::Engine> engine =
        ocr::load_ppocr(folders[0], folders[1], options.threads);
    if (!reads_sample(*engine, observer))
      fail(ErrorCode::model, "it misread the built-in sample. Pass --ocr tesseract.");
    return engine;
  });
}

std::shared_ptr<const ocr::Engine> load_named(const std::string& name, const ReaderOptions& options,
                                              const Observer& observer) {
  if (name == kPpOcr) return load(fetch(hub::Fetch::if_missing, observer), options, observer);
  return load(
      {subfolder_with(name, ppocr::kLineFinderType), subfolder_with(name, ppocr::kLineReaderType)},
      options, observer);
}

// Null unless it is there and passes.
std::shared_ptr<const ocr::Engine> load_pulled(const ReaderOptions& options,
                                               const Observer& observer) try {
  const std::optional<Folders> folders = pulled();
  return folders ? load(*folders, options, observer) : nullptr;
} catch (const Error& error) {
  if (error.code() != ErrorCode::model) throw;
  return nullptr;
}

}  // namespace

std::string ocr_name_of(const std::string& reader, const std::string& ocr) {
  return reader == kTesseract && ocr == kAutomatic ? kTesseract : ocr;
}

std::shared_ptr<const evidence::PageOcr> page_ocr_for(const ReaderOptions& options) {
  const std::string name = ocr_name_of(options.reader, options.ocr);
  if (std::error_code ignored; name != kAutomatic && name != kTesseract && name != kPpOcr &&
                               !fs::is_directory(name, ignored))
    fail(ErrorCode::usage, "the OCR engine \"", name,
         "\" is not auto, tesseract, ppocr or a folder");
  evidence::PageOcr::Loader loader;
  if (name != kTesseract && (options.languages.empty() || ocr::ppocr_reads(options.languages))) {
    loader = [=](const Observer& observer) {
      return name == kAutomatic ? load_pulled(options, observer)
                                : with_context(model_context(name),
                                               [&] { return load_named(name, options, observer); });
    };
  }
  return std::make_shared<evidence::PageOcr>(options.languages, std::move(loader));
}

fs::path pull_ppocr(const Observer& observer) {
  const Folders folders = fetch(hub::Fetch::refresh, observer);
  load(folders, {}, observer);
  return folders[1];
}

std::optional<fs::path> find_pulled_ppocr() {
  const std::optional<Folders> folders = pulled();
  return folders ? std::optional(folders->back()) : std::nullopt;
}

}  // namespace hushpage
