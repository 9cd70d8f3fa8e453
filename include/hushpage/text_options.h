#pragma once

// How a text file is read.

#include <optional>
#include <string>
#include <vector>

#include "hushpage/export.h"

namespace HUSHPAGE_PUBLIC hushpage {

enum class TextFormat { text, markdown, csv, json, json_lines, xml, html };

struct TextOptions {
  std::optional<TextFormat> format;  ///< By default, by the extension.
  std::string encoding;              ///< Any of ICU's names; by default, ICU finds it.
  /// Columns of CSV, or members of JSON records such as "text" or "messages.content". If any are
  /// given, nothing else is looked at.
  std::vector<std::string> fields;
};

}  // namespace hushpage
