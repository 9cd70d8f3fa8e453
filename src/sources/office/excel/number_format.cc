#include "sources/office/excel/number_format.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/fail.h"
#include "text/code_points.h"
#include "text/unicode.h"

namespace hushpage::office {
namespace {

using Token = NumberFormat::Token;
using Kind = Token::Kind;
using Section = std::vector<Token>;

bool has(const Section& section, Kind kind) {
  return std::ranges::count(section, kind, &Token::kind) > 0;
}

// Returns it with the number of bytes that it takes.
std::pair<Token, std::size_t> token_at(std::string_view code) {
  const auto up_to = [&](char end) { return std::min(code.find(end, 1), code.size()); };
  const std::string lower = lower_case(valid_utf8(code.substr(0, 7)));
  const std::size_t one = code_point_at(code, 0).end;
  const std::size_t two = one < code.size() ? code_point_at(code, one).end : one;
  const auto taken = [&](Kind kind, std::size_t size) {
    return std::pair(Token{kind, std::string(code.substr(0, size))}, size);
  };
  if (code[0] == '"')
    return {{Kind::literal, std::string(code.substr(1, up_to('"') - 1))}, up_to('"') + 1};
  if (code[0] == '\\') return {{Kind::literal, std::string(code.substr(1, two - 1))}, two};
  if (code[0] == '_' || code[0] == '*') return taken(Kind::other, two);
  if (code[0] == '[') {
    const bool is_time =
        code.substr(1, up_to(']') - 1).find_first_not_of("hms") == std::string_view::npos;
    return taken(is_time && up_to(']') > 1 ? Kind::date : Kind::other, up_to(']') + 1);
  }
  if (code[0] == '@') return taken(Kind::text, 1);
  if (lower == "general") return taken(Kind::general, lower.size());
  if (lower.starts_with("am/pm")) return taken(Kind::date, 5);
  if (lower.starts_with("e+") || lower.starts_with("e-")) return taken(Kind::general, 2);
  if (std::string_view("0#?.,%").find(code[0]) != std::string_view::npos)
    return taken(Kind::digits, 1);
  if (std::string_view("ymdhs").find(lower[0]) == std::string_view::npos)
    return taken(code[0] == '/' ? Kind::other : Kind::literal, one);
  std::size_t size = 1;
  while (size < code.size() && (code[size] | 0x20) == lower[0]) ++size;
  return taken(Kind::date, size);
}

// What a token that is no part of the value shows: a literal, a slash or a currency.
std::string sign_of(const Token& token) {
  if (token.text.starts_with("[$") && token.kind == Kind::other)
    return token.text.substr(2, token.text.find_first_of("-]") - 2);
  return token.kind == Kind::literal || token.text == "/" ? token.text : "";
}

std::string printed(const char* format, int precision, double number) {
  std::array<char, 400> text{};
  std::snprintf(text.data(), text.size(), format, precision, number);
  return replace_all(text.data(), ",", ".");
}

// Excel would shorten a long integer, but the file holds all its digits.
std::string general(double number) {
  constexpr double kLongestInteger = 1e21;
  if (number == std::floor(number) && std::abs(number) < kLongestInteger)
    return printed("%.*f", 0, number);
  return printed("%.*G", 11, number);
}

std::string padded(long long number, std::size_t width) {
  const std::string digits = std::to_string(number);
  return std::string(std::min<std::size_t>(width, 2) > digits.size() ? 1 : 0, '0') + digits;
}

// "m" is the minute after an hour or before a second.
bool means_minutes(const Section& section, std::size_t index) {
  const auto unit_near = [&](int step) {
    for (std::size_t i = index + step; i < section.size(); i += step) {
      if (section[i].kind == Kind::date)
        return section[i].text[section[i].text[0] == '[' ? 1 : 0] | 0x20;
    }
    return 0;
  };
  return unit_near(-1) == 'h' || unit_near(1) == 's';
}

class Moment {
 public:
  Moment(double serial, bool has_1904_dates) : seconds_(std::llround(serial * kDay)) {
    constexpr long long kDaysTo1904 = 1462;
    const long long days = seconds_ / kDay;
    // Excel counts a 29 February 1900, which did not exist.
    const long long shift = days < 61 ? 1 : 0;
    day_ = std::chrono::sys_days(std::chrono::year(1899) / 12 / 30) +
           std::chrono::days(days + (has_1904_dates ? kDaysTo1904 : shift));
  }

  std::string show(const Section& section) const {
    const bool has_12_hours = std::ranges::any_of(section, [](const Token& token) {
      return token.kind == Kind::date && (token.text[0] | 0x20) == 'a';
    });
    std::string text;
    for (std::size_t i = 0; i < section.size(); ++i) {
      const Token& token = section[i];
      if (token.kind == Kind::date) {
        text += part(token.text, has_12_hours, means_minutes(section, i));
      } else {
        text += token.kind == Kind::digits ? token.text : sign_of(token);
      }
    }
    return text;
  }

 private:
  static constexpr long long kDay = 86'400;

  std::string part(const std::string& code, bool has_12_hours, bool is_minute) const {
    constexpr std::array kMonths = {"January",   "February", "March",    "April",
                                    "May",       "June",     "July",     "August",
                                    "September", "October",  "November", "December"};
    constexpr std::array kDays = {"Sunday",   "Monday", "Tuesday", "Wednesday",
                                  "Thursday", "Friday", "Saturday"};
    const std::chrono::year_month_day date(day_);
    const auto month = static_cast<unsigned>(date.month());
    const long long hour = seconds_ / 3600 % 24;
    const std::size_t width = code.size();
    const auto named = [&](const char* name, long long number) {
      return width < 3 ? padded(number, width) : std::string(name).substr(0, width == 3 ? 3 : 9);
    };
    if (code[0] == '[')
      return std::to_string(seconds_ / (code[1] == 'h' ? 3600 : code[1] == 'm' ? 60 : 1));
    switch (code[0] | 0x20) {
      case 'y': return padded(static_cast<int>(date.year()) % (width > 2 ? 10'000 : 100), 2);
      case 'd':
        return named(kDays.at(std::chrono::weekday(day_).c_encoding()),
                     static_cast<unsigned>(date.day()));
      case 'h': return padded(has_12_hours ? (hour + 11) % 12 + 1 : hour, width);
      case 's': return padded(seconds_ % 60, width);
      case 'a': return hour < 12 ? "AM" : "PM";
      default:
        return is_minute ? padded(seconds_ / 60 % 60, width) : named(kMonths.at(month - 1), month);
    }
  }

  long long seconds_;
  std::chrono::sys_days day_;
};

std::string with_thousands(std::string digits) {
  for (std::size_t at = digits.size(); at > 3; at -= 3) digits.insert(at - 3, ",");
  return digits;
}

std::string decimal(const Section& section, double number) {
  std::string marks;
  for (const Token& token : section) marks += token.kind == Kind::digits ? token.text : "";
  if (marks.find('%') != std::string::npos) number *= 100;
  std::erase(marks, '%');
  const std::size_t point = std::min(marks.find('.'), marks.size());
  const bool has_thousands = marks.substr(0, point).find(',') != std::string::npos;
  std::erase(marks, ',');
  const std::string whole_marks = marks.substr(0, marks.find('.'));
  const int decimals = static_cast<int>(
      std::min<std::size_t>(marks.size() - std::min(whole_marks.size() + 1, marks.size()), 30));
  // Excel rounds a half away from zero, and printf to the even digit.
  const std::string digits =
      printed("%.*f", decimals, decimals < 9 && number < 1e9 ? number * (1 + 4e-16) : number);
  std::string whole = digits.substr(0, digits.find('.'));
  std::string fraction = digits.substr(std::min(whole.size() + 1, digits.size()));
  while (fraction.ends_with('0') && marks[whole_marks.size() + fraction.size()] != '0')
    fraction.pop_back();
  const std::size_t fewest =
      whole_marks.size() - std::min(whole_marks.find('0'), whole_marks.size());
  if (whole == "0") whole.clear();
  whole.insert(0, fewest - std::min(fewest, whole.size()), '0');
  if (has_thousands) whole = with_thousands(whole);

  // Each mark takes one digit from the end, and the first all that are left.
  std::string text;
  std::size_t marks_left = whole_marks.size();
  for (const Token& token : section) {
    if (token.kind != Kind::digits || token.text == "%") {
      text += token.kind == Kind::digits ? token.text : sign_of(token);
    } else if (token.text == ".") {
      text += std::exchange(whole, {}) + "." + std::exchange(fraction, {});
    } else if (token.text != "," && marks_left > 0) {
      const std::size_t count = whole.size() - std::min(whole.size(), --marks_left);
      text.append(whole, 0, count);
      whole.erase(0, count);
    }
  }
  return text;
}

}  // namespace

NumberFormat::NumberFormat(std::string_view code) : sections_(1) {
  constexpr std::size_t kLongest = 1024;  // Excel allows 255.
  if (code.empty() || code.size() > kLongest) code = "General";
  while (!code.empty()) {
    if (code[0] == ';') sections_.emplace_back();
    const auto [token, size] = token_at(code);
    if (code[0] != ';') sections_.back().push_back(token);
    code.remove_prefix(std::min(size, code.size()));
  }
}

NumberFormat NumberFormat::built_in(int id) {
  static const std::map<int, const char*> codes = {{1, "0"},
                                                   {2, "0.00"},
                                                   {3, "#,##0"},
                                                   {4, "#,##0.00"},
                                                   {9, "0%"},
                                                   {10, "0.00%"},
                                                   {14, "yyyy-mm-dd"},
                                                   {15, "d-mmm-yy"},
                                                   {16, "d-mmm"},
                                                   {17, "mmm-yy"},
                                                   {18, "h:mm AM/PM"},
                                                   {19, "h:mm:ss AM/PM"},
                                                   {20, "h:mm"},
                                                   {21, "h:mm:ss"},
                                                   {22, "yyyy-mm-dd h:mm"},
                                                   {37, "#,##0;(#,##0)"},
                                                   {38, "#,##0;(#,##0)"},
                                                   {39, "#,##0.00;(#,##0.00)"},
                                                   {40, "#,##0.00;(#,##0.00)"},
                                                   {45, "mm:ss"},
                                                   {46, "[h]:mm:ss"},
                                                   {47, "mm:ss"}};
  const bool is_east_asian_date = (id >= 27 && id <= 31) || (id >= 50 && id <= 58);
  const auto known = codes.find(is_east_asian_date ? 14 : id);
  return NumberFormat(known == codes.end() ? "" : known->second);
}

const Section* NumberFormat::text_section() const {
  constexpr std::size_t kText = 3;
  if (sections_.size() > kText) return &sections_[kText];
  return has(sections_.back(), Kind::text) ? &sections_.back() : nullptr;
}

const Section& NumberFormat::section_for(double number) const {
  const std::size_t count =
      sections_.size() - (sections_.size() > 1 && text_section() != nullptr ? 1 : 0);
  // A condition such as [<=9999999] takes the place of the sign.
  bool has_conditions = false;
  for (const Section& section : std::span(sections_).first(count)) {
    const auto condition = std::ranges::find_if(section, [](const Token& token) {
      return token.kind == Kind::other && token.text.find_first_of("<=>") == 1 &&
             token.text[0] == '[';
    });
    if (condition == section.end() && has_conditions) return section;
    if (condition == section.end()) break;
    has_conditions = true;
    const std::string& test = condition->text;
    const std::size_t start = std::min(test.find_first_not_of("[<=>"), test.size());
    double bound = 0;
    std::from_chars(test.data() + start, test.data() + test.size(), bound);
    if (test.find(number < bound ? '<' : number > bound ? '>' : '=') < start) return section;
  }
  return sections_[number < 0 && count > 1 ? 1 : number == 0 && count > 2 ? 2 : 0];
}

bool NumberFormat::hides(double number) const {
  // A dash or a blank for zero withholds nothing.
  return number != 0 && std::ranges::all_of(section_for(number), [](const Token& token) {
           return token.kind == Kind::literal || token.kind == Kind::other;
         });
}

bool NumberFormat::hides_text() const {
  return text_section() != nullptr && !has(*text_section(), Kind::text) &&
         !has(*text_section(), Kind::general);
}

std::string NumberFormat::show(double number, bool has_1904_dates) const {
  constexpr double kLastDay = 2'958'465;
  const Section& section = section_for(number);
  if (has(section, Kind::date))
    return number < 0 || number > kLastDay ? general(number)
                                           : Moment(number, has_1904_dates).show(section);
  const bool is_fraction =
      has(section, Kind::digits) &&
      std::ranges::any_of(section, [](const Token& token) { return token.text == "?"; }) &&
      std::ranges::count(section, "/", &Token::text) > 0;
  if (has(section, Kind::general) || has(section, Kind::text) || is_fraction)
    return general(number);
  const bool needs_sign = number < 0 && &section == sections_.data() && has(section, Kind::digits);
  return (needs_sign ? "-" : "") + std::string(trim(decimal(section, std::abs(number))));
}

std::string NumberFormat::show(const std::string& text) const {
  if (!hides_text()) return text;
  std::string shown;
  for (const Token& token : *text_section()) shown += sign_of(token);
  return shown;
}

std::string NumberFormat::code() const {
  std::string code;
  for (const Section& section : sections_) {
    code += &section == sections_.data() ? "" : ";";
    for (const Token& token : section) {
      if (token.kind != Kind::literal) code += token.text;
      if (token.kind == Kind::literal && !token.text.empty())
        code += concat('"', replace_all(token.text, "\"", ""), '"');
    }
  }
  return code;
}

}  // namespace hushpage::office
