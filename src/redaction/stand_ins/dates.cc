#include "redaction/stand_ins/dates.h"

#include <unicode/calendar.h>
#include <unicode/dtfmtsym.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include "base/fail.h"
#include "redaction/stand_ins/dice.h"
#include "redaction/stand_ins/runs.h"
#include "text/code_points.h"
#include "text/language.h"
#include "text/unicode.h"

namespace hushpage::redaction {
namespace {

constexpr const char* kPersianCalendar = "fa@calendar=persian";
constexpr const char* kWesternCalendar = "en@calendar=gregorian";
constexpr std::size_t kNone = SIZE_MAX;

// One way to write the twelve months.
struct Months {
  std::string language;
  bool is_persian_calendar = false;
  std::array<std::string, 12> names, keys;
};

void add_months(const char* name, std::vector<Months>& all) {
  using Symbols = icu::DateFormatSymbols;
  const icu::Locale locale(name);
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<Symbols> symbols(Symbols::createForLocale(locale, status));
  if (U_FAILURE(status)) fail(ErrorCode::internal, "ICU has no months for ", name);
  for (const auto width : {Symbols::WIDE, Symbols::ABBREVIATED}) {
    for (const auto context : {Symbols::FORMAT, Symbols::STANDALONE}) {
      std::int32_t count = 0;
      const icu::UnicodeString* first = symbols->getMonths(count, context, width);
      const std::span names(first, count);
      Months& months = all.emplace_back(
          Months{locale.getISO3Language(), std::string_view(name) == kPersianCalendar});
      for (std::size_t i = 0; i < months.names.size(); ++i) {
        names[i].toUTF8String(months.names[i]);
        if (months.names[i].ends_with('.')) months.names[i].pop_back();
        months.keys[i] = key_of(months.names[i]);
      }
    }
  }
}

const std::vector<Months>& all_months() {
  static const std::vector<Months> kAll = [] {
    std::vector<Months> all;
    for (const char* locale : {"en", "en_GB", "de", "de_AT", "fr", "es", "it", "nl", "pt", "ru",
                               "tr", kPersianCalendar, "fa@calendar=gregorian", "ar"})
      add_months(locale, all);
    return all;
  }();
  return kAll;
}

// Where a date has its parts, by their indices among its runs.
struct Parts {
  std::vector<Run> runs;
  std::vector<std::size_t> numbers;
  std::size_t year = kNone, month = kNone, day = kNone;
  std::size_t later_day = kNone;   // Of a range.
  const Months* months = nullptr;  // If its month has a name.
  int named_month = 0;

  int number(std::size_t run) const { return std::stoi(key_of(runs[run].text)); }
  std::size_t length(std::size_t run) const { return count_code_points(runs[run].text); }
  bool is_year(std::size_t run) const { return length(run) == 4 || number(run) > 31; }
};

void find_month_name(Parts& parts, std::size_t run, const std::string& language) {
  const std::string key = key_of(parts.runs[run].text);
  for (const Months& months : all_months()) {
    const auto* found = std::ranges::find(months.keys, key);
    const bool is_better = parts.months == nullptr ||
                           (months.language == language && parts.months->language != language);
    if (found == months.keys.end() || !is_better) continue;
    parts.month = run;
    parts.months = &months;
    parts.named_month = static_cast<int>(found - months.keys.begin()) + 1;
  }
}

// Two days, with no month between them. "Mar-04-24" and "March 4, 24" have a year instead.
bool is_range(const Parts& parts) {
  const std::vector<std::size_t>& numbers = parts.numbers;
  if (parts.months == nullptr || numbers.size() < 2 || parts.is_year(numbers[0]) ||
      parts.is_year(numbers[1]))
    return false;
  if (parts.month > numbers[0]) return parts.month > numbers[1];
  const std::string_view link = parts.runs[numbers[1] - 1].text;
  const bool has_word = numbers[1] - numbers[0] > 3;
  return has_word || (link.find_first_of(",'") == std::string_view::npos &&
                      link != parts.runs[numbers[0] - 1].text);
}

// Nothing if it has too many numbers, or too long ones.
std::optional<Parts> parts_of(std::string_view date, const std::string& language) {
  Parts parts{runs_of(date)};
  if (date.size() == 8 && std::ranges::all_of(date, is_ascii_digit)) {  // 20240305
    parts.runs = {{RunKind::digits, date.substr(0, 4)},
                  {RunKind::digits, date.substr(4, 2)},
                  {RunKind::digits, date.substr(6)}};
  }
  for (std::size_t i = 0; i < parts.runs.size(); ++i) {
    if (parts.runs[i].kind == RunKind::letters) find_month_name(parts, i, language);
    if (parts.runs[i].kind != RunKind::digits) continue;
    if (parts.length(i) == 3 || parts.length(i) > 4) return std::nullopt;
    parts.numbers.push_back(i);
  }
  if (is_range(parts)) {
    parts.later_day = parts.numbers[1];
    parts.numbers.erase(parts.numbers.begin() + 1);
  }
  const std::size_t count = parts.numbers.size() + (parts.months != nullptr ? 1 : 0);
  return count == 2 || count == 3 ? std::optional(parts) : std::nullopt;
}

// What follows its first number.
std::string mark_of(const Parts& parts) {
  const std::size_t next = parts.numbers.front() + 1;
  return next < parts.runs.size() ? std::string(parts.runs[next].text.substr(0, 1)) : "";
}

void place_numbers(Parts& parts, bool is_day_first) {
  std::vector<std::size_t> left = parts.numbers;
  const bool is_full = left.size() == (parts.months != nullptr ? 2 : 3);
  const bool has_units = parts.runs.back().kind == RunKind::unspaced;  // 24年3月4日
  const bool year_leads = parts.is_year(left.front()) || (is_full && has_units);
  if (year_leads || is_full || parts.is_year(left.back())) {
    parts.year = year_leads ? left.front() : left.back();
    std::erase(left, parts.year);
  }
  if (left.empty()) return;
  if (left.size() == 1) {
    (parts.months != nullptr ? parts.day : parts.month) = left[0];
    return;
  }
  const bool day_leads = parts.number(left[0]) > 12 ||
                         (parts.number(left[1]) <= 12 && !year_leads && !has_units && is_day_first);
  parts.day = left[day_leads ? 0 : 1];
  parts.month = left[day_leads ? 1 : 0];
}

struct Day {
  int year, month, day;
};

// Nothing if there is no such day.
std::optional<Day> day_after(const Parts& parts, int days, int usual_year) {
  constexpr double kDaysPerMonth = 30.44;
  constexpr int kPersianEra = 621;
  const int given_year = parts.year == kNone ? 0 : parts.number(parts.year);
  const bool is_persian = parts.months != nullptr ? parts.months->is_persian_calendar
                                                  : given_year >= 1300 && given_year < 1500;
  const int century = given_year >= 100 ? 0 : is_persian ? 1300 : 2000;
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<icu::Calendar> calendar(icu::Calendar::createInstance(
      *icu::TimeZone::getGMT(), is_persian ? kPersianCalendar : kWesternCalendar, status));
  if (U_FAILURE(status)) fail(ErrorCode::internal, "ICU has no calendar");
  calendar->setLenient(0);
  calendar->clear();
  calendar->set(
      parts.year == kNone ? usual_year - (is_persian ? kPersianEra : 0) : century + given_year,
      (parts.months != nullptr ? parts.named_month : parts.number(parts.month)) - 1,
      parts.day == kNone ? 1 : parts.number(parts.day));
  calendar->getTime(status);
  if (parts.day == kNone) {
    calendar->add(UCAL_MONTH, static_cast<int>(std::lround(days / kDaysPerMonth)), status);
  } else {
    calendar->add(UCAL_DATE, days, status);
  }
  const Day day{calendar->get(UCAL_YEAR, status), calendar->get(UCAL_MONTH, status) + 1,
                calendar->get(UCAL_DATE, status)};
  return U_SUCCESS(status) ? std::optional(day) : std::nullopt;
}

bool has_leading_zeros(const Parts& parts) {
  bool has_short = parts.months != nullptr || parts.runs.back().kind == RunKind::unspaced;
  for (const std::size_t run : parts.numbers) {
    if (run != parts.year && parts.number(run) < 10 && parts.length(run) == 2) return true;
    has_short = has_short || parts.length(run) == 1;
  }
  return !has_short;
}

// What follows the day's digits: "4th" becomes "1st", and the French "1er" becomes "4".
std::string ordinal_for(std::string_view ending, int day) {
  const std::string key = key_of(ending);
  if (key == "er") return day == 1 ? std::string(ending) : "";
  if (key != "st" && key != "nd" && key != "rd" && key != "th") return std::string(ending);
  const int last = day / 10 == 1 ? 0 : day % 10;
  const std::string english = last == 1 ? "st" : last == 2 ? "nd" : last == 3 ? "rd" : "th";
  return cased_as(ending, english);
}

std::string number_for(const Parts& parts, std::size_t run, const Day& day) {
  const int value = run == parts.year ? day.year : run == parts.month ? day.month : day.day;
  const std::size_t usual_length = has_leading_zeros(parts) || value > 9 ? 2 : 1;
  const std::size_t length = run == parts.year ? parts.length(run) : usual_length;
  return digits_as(code_point_at(parts.runs[run].text, 0).value,
                   std::to_string(10'000 + value).substr(5 - length));
}

std::string written(const Parts& parts, const Day& day, int later_day = 0) {
  std::string text;
  for (std::size_t i = 0; i < parts.runs.size(); ++i) {
    const auto& [kind, old] = parts.runs[i];
    if (kind == RunKind::digits) {
      text +=
          number_for(parts, i, i == parts.later_day ? Day{day.year, day.month, later_day} : day);
    } else if (i == parts.month) {
      const std::string& name = parts.months->names.at(day.month - 1);
      const std::size_t second = code_point_at(name, 0).end;
      text += cased_as(old, upper_case(name.substr(0, second)) + name.substr(second));
    } else {
      const bool follows_day = i > 0 && (i - 1 == parts.day || i - 1 == parts.later_day);
      text += follows_day ? ordinal_for(old, i - 1 == parts.day ? day.day : later_day)
                          : std::string(old);
    }
  }
  return text;
}

// A range that now spans two months is written as two dates.
std::string written_range(Parts parts, const Day& first, const Day& last) {
  if (first.month == last.month) return written(parts, first, last.day);
  for (std::size_t i = parts.day + 1; i <= parts.later_day; ++i)
    parts.runs[i] = {RunKind::marks, ""};
  // So that an ending such as "th" follows the day.
  std::swap(parts.runs[parts.day], parts.runs[parts.later_day]);
  parts.numbers.front() = parts.day = std::exchange(parts.later_day, kNone);
  return written(parts, first) + " – " + written(parts, last);
}

// A day or a year in words would stay as it is.
bool has_spelt_out_part(const Parts& parts) {
  constexpr std::size_t kLongestLink = 3;  // "of", "the", "del"
  for (std::size_t i = 0; i < parts.runs.size(); ++i) {
    if (parts.runs[i].kind == RunKind::letters && i != parts.month &&
        parts.length(i) > kLongestLink && parts.later_day == kNone &&
        (parts.day == kNone || parts.year == kNone))
      return true;
  }
  return false;
}

}  // namespace

// Whole weeks, so that "Monday" stays true beside its date, and gives nothing away. More than a
// month and less than a year, so that "March 2024" and "4 March" change too.
DateShift::DateShift(std::string_view secret) {
  constexpr int kFewestWeeks = 5;
  constexpr int kMostWeeks = 48;
  Dice dice(secret, "dates", 0);
  days_ = 7 * (kFewestWeeks + static_cast<int>(dice.below(kMostWeeks - kFewestWeeks + 1)));
  if (dice.below(2) == 0) days_ = -days_;
}

void DateShift::see(std::string_view date, std::string_view surroundings) {
  const std::optional<Parts> parts = parts_of(date, "");
  if (!parts) return;
  for (const std::size_t run : parts->numbers) {
    if (parts->length(run) == 4 && parts->number(run) >= 1900)
      usual_year_ = std::max(usual_year_, parts->number(run));
  }
  if (parts->is_year(parts->numbers[0])) return;
  if (parts->months != nullptr) {
    votes_[""] += parts->numbers[0] < parts->month ? 1 : -1;
    if (!languages_.contains(date)) languages_.emplace(date, language_of(valid_utf8(surroundings)));
    return;
  }
  int& votes = votes_[mark_of(*parts)];
  if (parts->number(parts->numbers[0]) > 12) ++votes;
  if (!parts->is_year(parts->numbers[1]) && parts->number(parts->numbers[1]) > 12) --votes;
}

std::string DateShift::moved(std::string_view date) const {
  const auto known = languages_.find(date);
  std::string language = known != languages_.end() ? known->second : "";
  if (language.empty() && date.find(". ") <= 2) language = "deu";  // "4. April"
  std::optional<Parts> parts = parts_of(date, language);
  if (!parts) return "";
  const auto votes_for = [&](const std::string& mark) {
    return votes_.contains(mark) ? votes_.at(mark) : 0;
  };
  const std::string mark = mark_of(*parts);
  place_numbers(*parts,
                votes_for(mark) != 0 ? votes_for(mark) > 0 : mark == "." || votes_for("") >= 0);
  if (has_spelt_out_part(*parts)) return "";
  const std::optional<Day> day = day_after(*parts, days_, usual_year_);
  if (!day || parts->later_day == kNone) return day ? written(*parts, *day) : "";
  Parts later = *parts;
  later.day = later.later_day;
  const std::optional<Day> last = day_after(later, days_, usual_year_);
  return last ? written_range(*parts, *day, *last) : "";
}

}  // namespace hushpage::redaction
