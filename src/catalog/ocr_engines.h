#pragma once

// From the name of an OCR engine to the engine.

#include <array>

#include "evidence/page_ocr.h"
#include "hushpage/convert.h"

namespace hushpage {

inline constexpr const char* kPpOcr = "ppocr";
/// Its detector and its recogniser.
inline constexpr std::array kPpOcrRepositories = {"PaddlePaddle/PP-OCRv6_small_det_safetensors",
                                                  "PaddlePaddle/PP-OCRv6_small_rec_safetensors"};

/// The reader "tesseract" means that engine, unless another was named.
std::string ocr_name_of(const std::string& reader, const std::string& ocr);

/// Its engines are fetched and loaded when a page first needs them.
std::shared_ptr<const evidence::PageOcr> page_ocr_for(const ReaderOptions& options);

/// Fetches both checkpoints, has them read the sample, and gives the recogniser's folder.
std::filesystem::path pull_ppocr(const Observer& observer);
/// That folder, if both are in the cache.
std::optional<std::filesystem::path> find_pulled_ppocr();

}  // namespace hushpage
