#pragma once

#include <memory>
#include <set>
#include <string>

#include "ocr/engine.h"

namespace hushpage::ocr {

/// The system's Tesseract, loaded at run time. `languages` is such as "fas+eng".
std::unique_ptr<Engine> load_tesseract(const std::string& languages);

const std::set<std::string>& tesseract_languages();
/// Loads the library, or throws.
std::string tesseract_library_file();

/// The names in "fas+eng".
std::vector<std::string> split_languages(const std::string& languages);

}  // namespace hushpage::ocr
