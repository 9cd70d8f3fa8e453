#pragma once

// What the options of option_table.cc fill in. Each job reads its own part.

#include <string>
#include <vector>

#include "hushpage/models.h"
#include "hushpage/ocr.h"
#include "hushpage/redact.h"
#include "jobs/options.h"

namespace hushpage::jobs {

/// What a Converter, Transcriber, Extractor or Redactor is made from.
struct Engines {
  ReaderOptions reader;
  RedactorOptions redactor;
  /// Equal for equal options, so that a session can use such an object again.
  std::string key;
};

struct ServerSettings {
  std::string host;
  int port = 0;  ///< 0 for any that is free.
  std::string token;
  std::vector<std::string> host_names;  ///< By which clients may also know it.
  int workers = 0;                      ///< Jobs at once, on pages and on text each.
  int queue = 0;                        ///< Jobs that may wait, of each kind.
  int body_megabytes = 0;
  int result_seconds = 0;
};

struct Settings : Engines {
  BatchOptions convert;
  OcrBatch ocr;
  ExtractOptions extract;
  TextBatch batch;  ///< For extract, scan, redact and restore.

  ServerSettings server;
  std::vector<std::string> models;  ///< To pull or verify.
  ReceiptOptions receipt;

  bool accepts_licence = false;
  bool is_by_page = false;
  bool is_strict = false;
  bool is_quiet = false;
  bool prints_timings = false;
};

}  // namespace hushpage::jobs
