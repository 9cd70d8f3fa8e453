#pragma once

// What each command does once its arguments are parsed. Each returns its exit code.

#include <string>
#include <vector>

#include "cli/console.h"
#include "hushpage/batch.h"
#include "hushpage/ocr.h"
#include "hushpage/redact.h"

namespace hushpage::cli {

inline constexpr int kPartial = 6;
inline constexpr int kNeedsALook = 8;

int run_convert(const ReaderOptions& reader, BatchOptions batch, Console& console);

int run_ocr(const ReaderOptions& reader, OcrBatch batch, Console& console);

/// Each text command has a part of these.
struct TextArguments {
  TextBatch batch;
  std::vector<std::string> detectors, labels, described_labels, operators, terms, bar_labels;
  std::string policy = "default";
  std::string schema_file, passphrase_file;
  std::optional<float> threshold;
  Aggregation aggregation = Aggregation::max;
  int threads = 0;
  ReaderOptions reader;
  bool is_fast = false, is_strict = false;
  Device device = Device::automatic;
};

/// From `file`, or else from the environment. Never from an argument, which other users of the
/// machine could read.
std::string read_secret(const std::string& file, const char* variable);

int run_extract(const TextArguments& arguments, Console& console);
int run_scan(const TextArguments& arguments, Console& console);
int run_redact(const TextArguments& arguments, Console& console);
int run_restore(const TextArguments& arguments, Console& console);

int run_info(Console& console);

int run_models_list(Console& console);
int run_models_pull(const std::vector<std::string>& names, Console& console);
int run_models_verify(const std::vector<std::string>& names, const ReceiptOptions& options,
                      Console& console);

}  // namespace hushpage::cli
