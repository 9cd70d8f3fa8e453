#include "tokenizer/aligned_text.h"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

#include "base/fail.h"
#include "text/unicode.h"

namespace hushpage {
namespace {

AlignedText normalized(const AlignedText& source,
                       const icu::Normalizer2* (*instance)(UErrorCode&)) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* normalizer = instance(status);
  if (U_FAILURE(status) != 0) fail(ErrorCode::internal, "ICU: ", u_errorName(status));
  AlignedText result;
  const std::string_view text = source.text;
  std::string replacement;
  for (Range part; part.begin < text.size(); part.begin = part.end) {
    part.end = code_point_at(text, part.begin).end;
    while (part.end < text.size() &&
           normalizer->hasBoundaryBefore(code_point_at(text, part.end).value) == 0) {
      part.end = code_point_at(text, part.end).end;
    }
    replacement.clear();
    icu::StringByteSink sink(&replacement);
    normalizer->normalizeUTF8(0, {&text[part.begin], static_cast<std::int32_t>(part.size())}, sink,
                              nullptr, status);
    result.append(replacement, source, part);
  }
  return result;
}

}  // namespace

AlignedText::AlignedText(std::string_view original) {
  for (std::size_t at = 0; at < original.size();) {
    const auto [value, end] = code_point_at(original, at);
    append(value, {at, end});
    at = end;
  }
}

void AlignedText::append(int code_point, Range origin) {
  append_code_point(text, code_point);
  origins.resize(text.size(), origin);
}

void AlignedText::append(std::string_view replacement, const AlignedText& source, Range part) {
  for (std::size_t at = 0; at < replacement.size();) {
    const auto [value, end] = code_point_at(replacement, at);
    append(value, source.origins[part.begin]);
    const std::size_t next = code_point_at(source.text, part.begin).end;
    if (next < part.end) part.begin = next;
    at = end;
  }
}

AlignedText lower_cased(const AlignedText& source) {
  AlignedText result;
  for (Range part; part.begin < source.text.size(); part.begin = part.end) {
    part.end = code_point_at(source.text, part.begin).end;
    result.append(lower_case(part.in(source.text)), source, part);
  }
  return result;
}

AlignedText composed(const AlignedText& source) {
  return normalized(source, icu::Normalizer2::getNFCInstance);
}

AlignedText without_accents(const AlignedText& source) {
  const AlignedText apart = normalized(source, icu::Normalizer2::getNFDInstance);
  AlignedText result;
  for (std::size_t at = 0; at < apart.text.size();) {
    const auto [value, end] = code_point_at(apart.text, at);
    if (u_charType(value) != U_NON_SPACING_MARK) result.append(value, apart.origins[at]);
    at = end;
  }
  return result;
}

AlignedText stripped_right(AlignedText source) {
  std::size_t kept = 0;
  for (std::size_t at = 0; at < source.text.size();) {
    const auto [value, end] = code_point_at(source.text, at);
    if (u_isUWhiteSpace(value) == 0) kept = end;
    at = end;
  }
  source.text.resize(kept);
  source.origins.resize(kept);
  return source;
}

}  // namespace hushpage
