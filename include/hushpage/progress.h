#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "hushpage/export.h"

namespace HUSHPAGE_PUBLIC hushpage {

/// Later releases may add stages.
enum class Stage {
  download,   ///< Counts bytes of the file `name`.
  load,       ///< Opening the model.
  render,     ///< Making a page's pixels.
  resize,     ///< Cutting the page into tiles.
  vision,     ///< Counts tiles, or the blocks of a tower that takes the whole page.
  prefill,    ///< Counts prompt tokens.
  decode,     ///< Counts tokens written; `total` is the limit, not an estimate.
  page_done,  ///< Counts the pages of one input; also sent with 0 before the first.
  file,       ///< Counts the inputs of a batch; `name` is the one about to start.
  detect,     ///< Counts the words of a text that GLiNER2 has read.
  scan,       ///< Counts the bytes of a text file, in the first of two readings.
  check,      ///< Gathering a page's words, from its text layer or by OCR.
  verify,     ///< Counts the pages of a redacted file as it is read again.
};

inline const char* name_of(Stage stage) {
  switch (stage) {
    case Stage::download: return "download";
    case Stage::load: return "load";
    case Stage::render: return "render";
    case Stage::resize: return "resize";
    case Stage::vision: return "vision";
    case Stage::prefill: return "prefill";
    case Stage::decode: return "decode";
    case Stage::page_done: return "page_done";
    case Stage::file: return "file";
    case Stage::detect: return "detect";
    case Stage::scan: return "scan";
    case Stage::check: return "check";
    case Stage::verify: return "verify";
  }
  return "";
}

struct Progress {
  Stage stage = Stage::load;
  std::uint64_t done = 0;
  std::uint64_t total = 0;
  std::string_view name;  ///< Valid during the call only.
};

/// Watches a job. The functions are optional, and are called on the job's own thread.
struct Observer {
  std::function<void(const Progress&)> on_progress;
  /// Asked between tiles, tokens and network reads.
  std::function<bool()> is_cancelled;
  /// Asked before the first download of a model whose licence restricts its use, with the terms.
  /// Without it, such a model is not downloaded.
  std::function<bool(std::string_view terms)> accepts_licence;
  /// Takes a model's own output for a page as it is written, in whole characters. Pages may
  /// alternate, and the result can differ, since it is checked afterwards.
  std::function<void(int page, std::string_view text)> on_text;
};

}  // namespace hushpage
