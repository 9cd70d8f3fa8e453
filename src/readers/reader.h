#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>

#include "document/document.h"
#include "generate/text_stream.h"
#include "hub/resolve.h"
#include "hushpage/convert.h"
#include "hushpage/transcript.h"
#include "image/page_source.h"
#include "models/qwen3_5/geometry.h"
#include "ops/compute.h"
#include "ops/operation.h"

namespace hushpage {

namespace evidence {
class PageOcr;
}

inline constexpr const char* kTesseract = "tesseract";
inline constexpr const char* kOcrReader = "ocr";
inline constexpr const char* kTextReader = "text";

/// Whether that reader gives the lines that OCR finds, with no model and no text layer.
inline bool is_ocr_alone(const std::string& reader) {
  return reader == kOcrReader || reader == kTesseract;
}

struct ReadOptions {
  std::string prompt = "page";
  std::size_t max_tokens = 0;  ///< 0 for the reader's own limit.
  bool raw = false;
  Geometry geometry = Geometry::natural;  ///< For a reader that has both.
  bool drafts = true;
  Precision precision = Precision::coarse;  ///< The least that a fast reader may use.
};

struct PageTask {
  const Image* pixels = nullptr;
  Page* page = nullptr;  ///< It comes with its number and size, and gets its blocks and status.
  /// Optional: what the page is thought to say. It can save time, and changes no result.
  const Page* expected = nullptr;
  OnText on_text;  ///< Optional.
  /// For a crop: what it shows, in place of the options' prompt. Its pixels are then not enlarged.
  std::string crop_prompt;
  std::size_t crop_tokens = 0;  ///< The most that it can hold.
  /// Lets the reader encode one blank tile in place of all, which can change a token.
  bool shares_blank_tiles = false;
  /// Optional, in place of `expected`, which is still being made. It may wait, and may give null.
  std::function<const Page*()> await_expected;

  const Page* expected_page() const { return await_expected ? await_expected() : expected; }
};

/// Turns a page's pixels into blocks or text. Immutable: threads may share one.
class Reader {
 public:
  virtual ~Reader() = default;

  /// The pixels that it wants.
  virtual Rendering rendering(const ReadOptions& /*options*/) const { return {}; }
  virtual void read(std::span<const PageTask> tasks, const ReadOptions& options,
                    const Observer& observer) const = 0;
  /// Boxes are in `pixels`.
  virtual Transcript transcribe(const Image& pixels, const ReadOptions& options,
                                const Observer& observer) const = 0;

  virtual std::vector<Transcript> transcribe_all(std::span<const Image> images,
                                                 const ReadOptions& options,
                                                 const Observer& observer) const;
  /// How many usual images it should read together.
  virtual std::size_t batch_size(const ReadOptions& /*options*/) const { return 1; }

  /// By its ISO 15924 code.
  virtual bool knows_script(std::string_view /*script*/) const { return true; }

  virtual bool has_buckets() const { return false; }
  /// Only for a reader that has buckets.
  virtual Transcript transcribe_bucket(const qwen3_5::Patches& patches, std::size_t max_tokens,
                                       const Observer& observer) const;
};

/// Refuses a prompt that no reader takes, without loading one.
void check_prompt(const std::string& prompt);

/// As many sequences as fit the memory budget, from 1 to `most`.
std::size_t batch_within_budget(std::size_t sequence_bytes, std::size_t most);

PageReport report_on(int number, const Generation& generation);

/// What the hub must supply for a reader.
void reader_needs(const std::filesystem::path& folder, const hub::Obtain& obtain);

std::unique_ptr<Reader> load_reader(const std::filesystem::path& checkpoint, Compute compute);
std::unique_ptr<Reader> load_granite_docling_reader(const std::filesystem::path& checkpoint,
                                                    Compute compute);
std::unique_ptr<Reader> load_surya_reader(const std::filesystem::path& checkpoint, Compute compute);
/// Pages that threads give it at the same time are decoded together.
std::unique_ptr<Reader> share_reader(std::unique_ptr<Reader> reader);
std::unique_ptr<Reader> make_ocr_reader(std::shared_ptr<const evidence::PageOcr> ocr, int threads);

}  // namespace hushpage
