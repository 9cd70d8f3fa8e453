#pragma once

#include <memory>
#include <set>
#include <string>

#include "ocr/engine.h"
#include "sandbox/service.h"

namespace hushpage::ocr {

/// Tesseract, in workers that the calling thread's sandbox::Scope times. `languages` is such as
/// "fas+eng".
std::unique_ptr<Engine> load_tesseract(const std::string& languages);

const std::set<std::string>& tesseract_languages();
/// Loads the library, or throws.
std::string tesseract_library_file();

/// Without `languages`, it only says what is installed.
sandbox::Service tesseract_service(const std::string& languages);

/// The names in "fas+eng".
std::vector<std::string> split_languages(const std::string& languages);

}  // namespace hushpage::ocr
