#pragma once

// Why a person should look at a result.

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

#include "hushpage/export.h"

namespace HUSHPAGE_PUBLIC hushpage {

/// Later releases may add reasons.
enum class FlagReason {
  unread_writing,
  picture,
  poor_ocr,
  language,
  covered_text,
  barcode_search,
  incomplete_page,
  dropped_attachment,
  table_row,
  outdated_result,
  unknown_original,
  hidden_content,
  speaker_notes,
  black_box,
  unknown_placeholder,
  shared_name,
  sensitive,
  shared_record,
};

/// What a flag does to the exit code.
enum class FlagWeight {
  advice,   ///< Exit 8 only with `--strict`.
  doubt,    ///< Exit 8: the result may be wrong.
  partial,  ///< Exit 6: the result lacks a part of the input.
};

struct FlagKind {
  const char* name;   ///< In JSON.
  const char* words;  ///< In a message.
  FlagWeight weight = FlagWeight::advice;
};

/// In the order of FlagReason.
inline constexpr std::array<FlagKind, 18> kFlagKinds = {{
    {"unread_writing", "writing that could not be read"},
    {"picture", "a picture"},
    {"poor_ocr", "poor OCR"},
    {"language", "a language that the detector does not know", FlagWeight::doubt},
    {"covered_text", "text under an older box"},
    {"barcode_search", "a barcode may have been missed"},
    {"incomplete_page", "an incomplete page", FlagWeight::partial},
    {"dropped_attachment", "an attachment or a part that was left out", FlagWeight::partial},
    {"table_row", "a row that does not fit its table's header", FlagWeight::doubt},
    {"outdated_result", "an existing result that would now differ", FlagWeight::doubt},
    {"unknown_original", "several originals redact to this text", FlagWeight::doubt},
    {"hidden_content", "hidden content that was removed"},
    {"speaker_notes", "speaker notes"},
    {"black_box", "a black shape, and what it may cover is still under it", FlagWeight::doubt},
    {"unknown_placeholder", "a placeholder whose original is not known"},
    {"shared_name", "a name that could be a kept person's"},
    {"sensitive", "health, pay or the like that may be another person's"},
    {"shared_record", "a row or a form that may be about a kept person and somebody else"},
}};

inline const FlagKind& kind_of(FlagReason reason) {
  return kFlagKinds.at(static_cast<std::size_t>(reason));
}
inline const char* name_of(FlagReason reason) { return kind_of(reason).name; }

struct ReviewFlag {
  FlagReason reason = FlagReason::unread_writing;
  int page = 0;            ///< From 1; 0 if it is on no page.
  std::uint64_t line = 0;  ///< Of a text file, from 1; 0 if it is on no line.
};

}  // namespace hushpage
