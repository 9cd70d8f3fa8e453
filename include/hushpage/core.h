#pragma once

// The models alone, from RGB pixels or text, for an app to embed. The target hushpage::core has
// just this, and needs no PDF, image, OCR or network library. Nothing is downloaded, and nothing
// checks what a model says.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "hushpage/document.h"
#include "hushpage/export.h"
#include "hushpage/extract.h"

namespace hushpage {
namespace HUSHPAGE_PUBLIC core {

struct ModelOptions {
  int threads = 0;  ///< 0 for one for each usable CPU.
  bool fast = false;
  Device device = Device::cpu;  ///< Here `automatic` is the CPU.
};

/// Rows of red, green and blue bytes, top first.
struct Pixels {
  const std::uint8_t* rgb = nullptr;
  std::size_t width = 0, height = 0;
  std::size_t stride = 0;  ///< Bytes from one row to the next; 0 for 3 * width.
};

struct Reading {
  std::string text;  ///< DocTags from granite-docling; plain text or HTML from Bina and Surya.
  std::vector<std::int32_t> tokens;
  PageStatus status = PageStatus::complete;  ///< Or `token_limit`, or `loop`.
};

/// granite-docling, Bina or Surya 2, from a checkpoint's folder. Threads may share one.
class ImageModel {
 public:
  explicit ImageModel(const std::filesystem::path& folder, const ModelOptions& options = {});

  /// With no `prompt`, granite-docling converts a page, and the others transcribe a line or a crop.
  /// Otherwise it is as ConvertOptions::prompt.
  Reading read(const Pixels& pixels, const std::string& prompt = "", std::size_t max_tokens = 0,
               const Observer& observer = {}) const;

 private:
  struct Networks;
  std::shared_ptr<const Networks> networks_;
};

/// GLiNER2 or a token classifier, from a checkpoint's folder. Threads may share one.
class TextModel {
 public:
  explicit TextModel(const std::filesystem::path& folder, const ModelOptions& options = {});

  /// `text` is UTF-8.
  Extraction extract(std::string_view text, const ExtractOptions& options,
                     const Observer& observer = {}) const;

 private:
  struct Networks;
  std::shared_ptr<const Networks> networks_;
};

}  // namespace core
}  // namespace hushpage
