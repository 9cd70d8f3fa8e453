#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "document/document.h"
#include "generate/greedy.h"
#include "hub/resolve.h"
#include "hushpage/ocr.h"
#include "image/page_source.h"
#include "models/qwen3_5/geometry.h"

namespace hushpage {

inline constexpr const char* kTesseract = "tesseract";
inline constexpr const char* kTextReader = "text";

struct ReadOptions {
  std::string prompt = "page";
  std::size_t max_tokens = 0;  ///< 0 for the reader's own limit.
  bool raw = false;
  Geometry geometry = Geometry::natural;  ///< For a reader that has both.
};

/// Turns a page's pixels into blocks or text. Immutable: threads may share one.
class Reader {
 public:
  virtual ~Reader() = default;

  /// The pixels that it wants.
  virtual Rendering rendering(const ReadOptions& /*options*/) const { return {}; }
  /// `page` comes with its number and size, and gets its blocks and status.
  virtual void read(const Image& pixels, const ReadOptions& options, const Observer& observer,
                    Page& page) const = 0;
  /// Boxes are in `pixels`.
  virtual Transcript transcribe(const Image& pixels, const ReadOptions& options,
                                const Observer& observer) const = 0;

  /// By its ISO 15924 code.
  virtual bool knows_script(std::string_view /*script*/) const { return true; }

  virtual bool has_buckets() const { return false; }
  /// Only for a reader that has buckets.
  virtual Transcript transcribe_bucket(const qwen3_5::Patches& patches, std::size_t max_tokens,
                                       const Observer& observer) const;
};

/// Refuses a prompt that no reader takes, without loading one.
void check_prompt(const std::string& prompt);

PageReport report_on(int number, const Generation& generation);

/// What the hub must supply for a reader.
hub::Needs reader_needs();

std::unique_ptr<Reader> load_reader(const std::filesystem::path& checkpoint, int threads);
std::unique_ptr<Reader> load_granite_docling_reader(const std::filesystem::path& checkpoint,
                                                    int threads);
std::unique_ptr<Reader> load_surya_reader(const std::filesystem::path& checkpoint, int threads);
/// `languages` is such as "fas+eng"; empty for English, with Persian if that is installed.
std::unique_ptr<Reader> load_tesseract_reader(const std::string& languages);

}  // namespace hushpage
