#include "sources/tables/cell.h"

#include <re2/re2.h>
#include <unicode/uchar.h>

#include <algorithm>

#include "pii/placeholder.h"
#include "pii/rules.h"
#include "text/unicode.h"

namespace hushpage::sources {

Cell::Cell(std::string_view passage, Range place) : place_(place), text_(trim(place.in(passage))) {
  const std::string_view start = text_.substr(0, kLongestLabel);
  bool has_letter = start.size() < text_.size();
  std::size_t digits = 0;
  for (std::size_t at = 0; at < start.size(); ++at) {
    const char byte = start[at];
    if (is_ascii_lower(static_cast<char>(byte | 0x20))) {
      has_letter = true;
    } else if (is_ascii_digit(byte)) {
      ++digits;
    } else if (byte == '@') {
      has_at_sign_ = true;
    } else if (byte == '[') {
      has_placeholder_ = has_placeholder_ || pii::placeholder_at(text_, at).end != 0;
    } else if ((byte & 0xC0) == 0xC0) {
      const int value = code_point_at(text_, at).value;
      digits += u_isdigit(value) != 0 ? 1 : 0;
      has_letter = has_letter || u_isalpha(value) != 0;
    }
  }
  has_letter_ = has_letter;
  digits_ = digits;
}

bool Cell::is_data() const {
  if (has_placeholder_ || has_at_sign_) return true;
  if (digits_ == 0) return false;
  const std::string_view end = text_.substr(text_.size() - std::min<std::size_t>(text_.size(), 4));
  if (digits_ == 4 && std::ranges::all_of(end, is_ascii_digit) && end >= "1800" && end < "2100")
    return false;
  return digits_ > 2 || !has_letter_ || is_ascii_digit(text_.front());
}

pii::Heading Cell::heading() const {
  if (heading_) return *heading_;
  const std::size_t colon = text_.find(':');
  const bool holds_value =
      has_placeholder_ || has_at_sign_ ||
      (colon != std::string_view::npos && has_letter_or_digit(text_.substr(colon))) ||
      (is_data() && text_.find_first_of("([") == std::string_view::npos);
  heading_ = has_letter_ && !holds_value ? pii::read_heading(text_) : pii::Heading();
  return *heading_;
}

bool Cell::may_be_name() const {
  return heading().reach == pii::Reach::heading && heading().type != pii::TypeId::person &&
         looks_like_full_name(text_);
}

bool Cell::is_long_code() const {
  static const RE2 other(
      R"(\d{4}-\d\d-\d\d(\D.*)?|\d\d?[./]\d\d?[./]\d{4}|.*\d[.,]\d\d|.*[a-z]{3}.*)");
  return digits_ >= 5 && !RE2::FullMatch(re2::StringPiece(text_.data(), text_.size()), other);
}

bool Cell::looks_like_date() const {
  const bool has_parts = text_.find_first_of("-./ ") != std::string_view::npos;
  return digits_ >= 3 && (has_parts || !has_letter_ || digits_ <= 6);
}

int Cell::fit(pii::Heading heading) const {
  if (!heading || is_blank()) return 0;
  if (has_placeholder_) return 1;
  if (heading.type == pii::TypeId::email) return has_at_sign_ ? 1 : -1;
  constexpr std::size_t kFewestInCode = 3;
  constexpr std::size_t kFewestInPhone = 6;
  switch (pii::Rules::built_in().shape_of(heading.type)) {
    case pii::Shape::name: return digits_ == 0 && !has_at_sign_ ? 1 : -1;
    case pii::Shape::date: return looks_like_date() ? 1 : -1;
    case pii::Shape::phone: return digits_ >= kFewestInPhone ? 1 : -1;
    case pii::Shape::code:
      if (digits_ == 0) return -1;
      return digits_ >= kFewestInCode ? 1 : 0;
    default: return 0;
  }
}

bool looks_like_full_name(std::string_view text) {
  const std::size_t space = text.rfind(' ');
  return space != std::string_view::npos && space + 1 < text.size() &&
         u_isupper(code_point_at(text, 0).value) != 0 &&
         u_isupper(code_point_at(text, space + 1).value) != 0;
}

}  // namespace hushpage::sources
