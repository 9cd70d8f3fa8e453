#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "hushpage/device.h"
#include "hushpage/document.h"
#include "hushpage/error.h"
#include "hushpage/export.h"
#include "hushpage/hidden.h"
#include "hushpage/models.h"
#include "hushpage/progress.h"

namespace HUSHPAGE_PUBLIC hushpage {

/// Reads a page's own words, and gives kDefaultReader the regions where those are not enough.
inline constexpr const char* kAutoReader = "auto";

struct ReaderOptions {
  /// "auto", "text", "ocr", "tesseract", a short name, a folder or a hub id.
  std::string reader = kAutoReader;
  int threads = 0;  ///< 0 for every CPU that the process may use.
  /// For Tesseract, such as "deu" or "fas+eng"; empty to choose among those that are installed.
  std::string languages;
  /// Rounded arithmetic in the large products. It is faster, and can change a token.
  bool fast = false;
  /// Pages or images that are decoded together; 0 for as many as fit 400 MB. It changes no result.
  int batch = 0;
  bool drafts = true;  ///< Checks several guessed tokens in one step. It changes no result.
  Device device = Device::automatic;
  SharedModels models;  ///< Optional.
  /// The OCR engine: "tesseract", "ppocr", or a folder with PP-OCR's two checkpoints. "auto" is
  /// PP-OCR if it has been pulled, for the scripts that it knows, and otherwise Tesseract.
  std::string ocr = "auto";
};

/// How Bina and Surya are shown an image: at its own size, or fitted into one of six canvases.
/// `automatic` is the second for a line or a crop, and the first for a page.
enum class Geometry { natural, buckets, automatic };

enum class PictureMode { placeholder, embedded, referenced };

class Conversion;

struct ConvertOptions {
  std::string pages;  ///< Such as "1-3,7,10-"; empty for all.
  std::string password;
  /// "page", "table", "formula", "code", "chart", "region:LEFT,TOP,RIGHT,BOTTOM" or an instruction.
  std::string prompt = "page";
  std::size_t max_tokens = 0;  ///< A page; 0 for as many as the model has positions for.
  bool raw = false;            ///< The model's own output, with no repair.
  PictureMode pictures = PictureMode::placeholder;
  /// Needed for referenced pictures. Saves one under the suggested file name, which follows from
  /// its content, and returns the path by which the document should refer to it.
  std::function<std::string(const std::string& file_name, std::string_view bytes)> save_picture;
  Geometry geometry = Geometry::natural;
  /// Optional. Takes a picture of each page with its blocks, corrections and unread ink.
  std::function<void(int page, std::string_view png)> show_layout;
  /// Optional. Takes each page in order, as soon as no later one can change it.
  std::function<void(const Conversion& page)> on_page;
  /// Stands between pages in Markdown and text.
  std::string page_break;
  /// A PDF's attachments follow its pages. If not, they are the caller's to convert.
  bool includes_attachments = true;
  ChunkLimit chunk_limit;
  int page_timeout = kPageTimeout;
  /// Also makes Format::pdf, which needs the input and so cannot be had afterwards.
  bool makes_pdf = false;
  /// The default reader uses no model, which would take ten times as long as OCR. A batch sets it
  /// if it writes only a PDF.
  bool spares_model = false;
  bool is_archival = false;  ///< The PDF is PDF/A-2.
};

/// A converted document. Immutable, and cheap to copy.
class Conversion {
 public:
  std::string to(Format format) const;
  /// The pages that were reached, failed ones included.
  std::vector<PageReport> pages() const;
  /// One of those, by its number, as a document of its own.
  Conversion page(int number) const;
  /// A JSON array that says how each page was read, and what was corrected. It quotes the pages.
  std::string report() const;
  /// If the job was cancelled, the pages still to do, spelled as ConvertOptions::pages.
  /// Otherwise empty.
  const std::string& remaining_pages() const;
  /// The names of the attachments and parts that could not be read, which the document lacks.
  const std::vector<std::string>& attachments() const;
  /// For each of those, a sentence with the cause.
  const std::vector<std::string>& warnings() const;
  /// What the document lacks because no reader of the file sees it.
  const HiddenCounts& hidden() const;

 private:
  friend class Converter;
  struct State;
  explicit Conversion(std::shared_ptr<const State> state) : state_(std::move(state)) {}
  std::shared_ptr<const State> state_;
};

/// Converts PDFs, images, Office files, mail, web pages, archives, text, and earlier conversions.
/// The model is fetched and loaded when the first page needs it. Threads may share a Converter.
///
/// A page that fails is reported in the result, unless every page fails. Cancelling keeps the pages
/// that are finished, and throws only if there are none.
class Converter {
 public:
  explicit Converter(ReaderOptions options = {});
  ~Converter();
  Converter(Converter&&) noexcept;
  Converter& operator=(Converter&&) noexcept;

  /// Fetches and loads the model now.
  void load(const Observer& observer = {}) const;

  /// "-" is standard input.
  Conversion convert_file(const std::filesystem::path& path, const ConvertOptions& options = {},
                          const Observer& observer = {}) const;
  /// `name` stands for the file in messages and in the document.
  Conversion convert_bytes(std::string content, const std::string& name,
                           const ConvertOptions& options = {}, const Observer& observer = {}) const;

 private:
  class Engine;
  std::unique_ptr<Engine> engine_;
};

/// A page of a PDF or an image as a JPEG, upright as the boxes of results have it.
std::string draw_page(std::string content, const std::string& name, int number,
                      const std::string& password = "", const Observer& observer = {},
                      int page_timeout = kPageTimeout);

}  // namespace hushpage
