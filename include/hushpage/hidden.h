#pragma once

// What a file holds that its reader does not see, and that a redacted result therefore lacks.

#include <array>
#include <cstdint>
#include <map>
#include <string>

#include "hushpage/export.h"

namespace HUSHPAGE_PUBLIC hushpage {

/// Later releases may add kinds.
enum class Hidden {
  sheet,
  row,
  column,
  cell,
  slide,
  shape,
  text,
  file,
  comment,
  tracked_change,
  formula,
  field_code,
  link,
  cropped_edge,
  remote_picture,
  stored_data,
  macro,
  script,
  signature,
  metadata,
  mail_header,
  other_part,
};

struct HiddenKind {
  const char* name;  ///< In JSON.
  const char* one;   ///< In a message.
  const char* many;
  /// Somebody may have meant it to be read, so its removal raises FlagReason::hidden_content.
  bool is_flagged = false;
};

/// In the order of Hidden.
inline constexpr std::array<HiddenKind, 22> kHiddenKinds = {{
    {"sheets", "hidden sheet", "hidden sheets", true},
    {"rows", "hidden row", "hidden rows", true},
    {"columns", "hidden column", "hidden columns", true},
    {"cells", "hidden cell", "hidden cells", true},
    {"slides", "hidden slide", "hidden slides", true},
    {"shapes", "hidden shape", "hidden shapes", true},
    {"texts", "hidden text", "hidden texts", true},
    {"files", "hidden file", "hidden files", true},
    {"comments", "comment", "comments"},
    {"tracked_changes", "tracked change", "tracked changes"},
    {"formulas", "formula", "formulas"},
    {"field_codes", "field code", "field codes"},
    {"links", "link's target", "links' targets"},
    {"cropped_edges", "picture's cropped edges", "pictures' cropped edges"},
    {"remote_pictures", "linked picture", "linked pictures"},
    {"stored_data", "store of data", "stores of data"},
    {"macros", "macro or add-in", "macros or add-ins"},
    {"scripts", "script", "scripts"},
    {"signatures", "digital signature", "digital signatures", true},
    {"metadata", "piece of metadata", "pieces of metadata"},
    {"mail_headers", "mail header", "mail headers"},
    {"other_parts", "unknown part", "unknown parts", true},
}};

inline const HiddenKind& kind_of(Hidden hidden) {
  return kHiddenKinds.at(static_cast<std::size_t>(hidden));
}

using HiddenCounts = std::map<Hidden, std::uint64_t>;

/// Such as "2 hidden sheets, 14 comments".
inline std::string describe(const HiddenCounts& counts) {
  std::string text;
  for (const auto& [hidden, count] : counts) {
    text += (text.empty() ? "" : ", ") + std::to_string(count) + " " +
            (count == 1 ? kind_of(hidden).one : kind_of(hidden).many);
  }
  return text;
}

}  // namespace hushpage
