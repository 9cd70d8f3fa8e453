#include "pii/folded_text.h"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <numeric>

#include "base/fail.h"

namespace hushpage::pii {
namespace {

constexpr int kSoftHyphen = 0xAD;

constexpr char kEscape = '\x1B';

// In a log, "ESC[31m" would otherwise join the word that it colours.
std::size_t colour_code_end(std::string_view text, std::size_t at) {
  const std::size_t end = text.substr(at, 32).find_first_not_of("[0123456789;", 1);
  return end != std::string_view::npos && text[at + end] == 'm' ? at + end + 1 : at + 1;
}

bool is_line_end(char byte) { return byte == '\n' || byte == '\r' || byte == '\v'; }

// Past a line end, the next line's indent, and the marks with which a mail quotes it.
std::size_t next_line_start(std::string_view text, std::size_t at) {
  at += text.substr(at).starts_with("\r\n") ? 2 : 1;
  return std::min(text.find_first_not_of(" >", at), text.size());
}

struct Folding {
  std::string cased, lower;
};

// 0 for a character that is dropped.
int plain_form(int value) {
  switch (value) {
    case 0x2018:
    case 0x2019:
    case 0x02BC: return '\'';
    case 0x00AB:
    case 0x00BB:
    case 0x201C:
    case 0x201D:
    case 0x201E: return '"';
    case 0x2212: return '-';
    case 0x0085:
    case 0x2028:
    case 0x2029: return '\n';
    case 0x060C: return ',';
    case 0x061B: return ';';
    case 0x061F: return '?';
    case 0x0649:
    case 0x064A: return 0x06CC;  // Arabic and Persian keyboards differ in yeh and kaf.
    case 0x0643: return 0x06A9;
    case 0x0640: return 0;  // The stroke that stretches a word.
    case 0x0131: return 'i';
    default: break;
  }
  if (u_hasBinaryProperty(value, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) != 0) return 0;
  switch (u_charType(value)) {
    case U_NON_SPACING_MARK:
    case U_ENCLOSING_MARK: return 0;
    case U_DECIMAL_DIGIT_NUMBER: return '0' + u_charDigitValue(value);
    case U_DASH_PUNCTUATION: return '-';
    case U_SPACE_SEPARATOR: return ' ';
    default: return value;
  }
}

Folding fold(int value) {
  if (value == 0xDF) return {"ss", "ss"};
  if (value == 0x2122) return {" ", " "};  // As "TM", the trade mark sign would join its word.
  // So would a footnote's number, as a digit.
  if (value == 0xB9 || value == 0xB2 || value == 0xB3 || value == 0x2070 ||
      (value >= 0x2074 && value <= 0x2079))
    return {"*", "*"};
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* normalizer = icu::Normalizer2::getNFKDInstance(status);
  if (U_FAILURE(status) != 0) fail(ErrorCode::internal, "ICU: ", u_errorName(status));
  icu::UnicodeString parts;
  if (normalizer->getDecomposition(value, parts) == 0) parts = value;
  Folding folding;
  for (std::int32_t i = 0; i < parts.length(); i = parts.moveIndex32(i, 1)) {
    const int plain = plain_form(parts.char32At(i));
    if (plain == 0) continue;
    const int lower = u_foldCase(plain, U_FOLD_CASE_DEFAULT);
    append_code_point(folding.cased, plain);
    append_code_point(folding.lower, U8_LENGTH(lower) == U8_LENGTH(plain) ? lower : plain);
  }
  return folding;
}

// Latin, Greek, Cyrillic, Hebrew and Arabic.
const std::vector<Folding>& common_foldings() {
  static const std::vector<Folding> table = [] {
    std::vector<Folding> foldings(0x800);
    for (int value = 0x80; value < 0x800; ++value) foldings[value] = fold(value);
    return foldings;
  }();
  return table;
}

}  // namespace

FoldedText::FoldedText(std::string_view original) {
  cased_.reserve(original.size());
  lower_.reserve(original.size());
  origins_.reserve(original.size() + 1);
  const auto append = [&](const Folding& folding, std::size_t origin) {
    cased_ += folding.cased;
    lower_ += folding.lower;
    while (origins_.size() < cased_.size()) origins_.push_back(static_cast<std::uint32_t>(origin));
  };
  const auto is_special = [](char byte) {
    return (byte & 0x80) != 0 || is_line_end(byte) || byte == kEscape;
  };
  for (std::size_t at = 0; at < original.size();) {
    if (const std::size_t count =
            std::ranges::find_if(original.substr(at), is_special) - original.begin() - at) {
      append_ascii(original.substr(at, count), at);
      at += count;
      continue;
    }
    auto [value, end] = code_point_at(original, at);
    if (value == kEscape) {
      end = colour_code_end(original, at);
      append_ascii(" ", at);
    } else if (value < 0x80) {
      end = next_line_start(original, at);
      append_line_end(at);
    } else if (value == kSoftHyphen && end < original.size() && is_line_end(original[end])) {
      append_ascii("-", at);
    } else if (value < 0x800) {
      append(common_foldings()[value], at);
    } else {
      append(fold(value), at);
    }
    at = end;
  }
  origins_.push_back(static_cast<std::uint32_t>(original.size()));
}

void FoldedText::append_ascii(std::string_view run, std::size_t origin) {
  const auto start = static_cast<std::ptrdiff_t>(cased_.size());
  cased_ += run;
  lower_ += run;
  origins_.resize(cased_.size());
  std::ranges::transform(run, lower_.begin() + start, [](char byte) {
    return static_cast<char>(is_ascii_upper(byte) ? byte | 0x20 : byte);
  });
  std::iota(origins_.begin() + start, origins_.end(), static_cast<std::uint32_t>(origin));
}

// The spaces before it become a part of it, so a wrapped value reads alike however it is wrapped.
void FoldedText::append_line_end(std::size_t origin) {
  while (cased_.ends_with(' ')) {
    origin = origins_.back();
    cased_.pop_back();
    lower_.pop_back();
    origins_.pop_back();
  }
  cased_ += '\n';
  lower_ += '\n';
  origins_.push_back(static_cast<std::uint32_t>(origin));
}

std::size_t FoldedText::character_end(std::size_t end) const {
  while (end > 0 && end < cased_.size() && origins_[end] == origins_[end - 1]) ++end;
  return end;
}

Range FoldedText::to_original(Range folded) const {
  return {origins_[folded.begin], origins_[character_end(folded.end)]};
}

Range FoldedText::from_original(Range original) const {
  const auto place = [&](std::size_t offset) {
    return static_cast<std::size_t>(std::lower_bound(origins_.begin(), origins_.end() - 1, offset) -
                                    origins_.begin());
  };
  return {place(original.begin), place(original.end)};
}

}  // namespace hushpage::pii
