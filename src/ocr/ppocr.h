#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "ocr/engine.h"

namespace hushpage::ocr {

/// PP-OCRv6 small, from the folders of its two checkpoints. It runs on the CPU.
std::unique_ptr<Engine> load_ppocr(const std::filesystem::path& detector,
                                   const std::filesystem::path& recogniser, int threads);

/// Whether it reads the script of each of these languages of Tesseract's, such as "deu+eng".
bool ppocr_reads(const std::string& languages);

}  // namespace hushpage::ocr
