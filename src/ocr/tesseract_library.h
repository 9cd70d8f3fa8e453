#pragma once

// Tesseract in this process, which is a worker unless the sandbox is off.

#include <memory>
#include <string>
#include <vector>

#include "ocr/engine.h"

namespace hushpage::ocr {

struct TesseractSetup {
  std::string library_file;
  std::vector<std::string> languages;
};

/// Loads the library, or throws.
TesseractSetup find_tesseract_here();

/// Each of `languages` must be installed.
std::unique_ptr<Engine> load_tesseract_here(const std::vector<std::string>& languages);

}  // namespace hushpage::ocr
