#include "pii/recognizers/dates.h"

#include <algorithm>

#include "pii/policy.h"
#include "pii/recognizers/recognizers.h"
#include "pii/recognizers/spoken.h"

namespace hushpage::pii {
namespace {

bool is_day(const Tokens& tokens, std::size_t i) {
  return tokens[i].is_number() &&
         (tokens[i].size() == 1 || (tokens[i].size() == 2 && tokens.lower(i) <= "31"));
}

bool is_any_year(const Token& token) {
  return token.is_number() && (token.size() == 2 || token.size() == 4);
}

// 4.3.1980, 1980-03-04, 03/04/80, 4. 3. 1980
std::size_t numeric_date_end(const Tokens& tokens, std::size_t i) {
  const Token& separator = tokens[i + 1];
  if (!separator.is_one_of("./-_") || tokens[i + 3].mark != separator.mark ||
      !is_day(tokens, i + 2))
    return 0;
  const bool is_date = (is_day(tokens, i) && is_any_year(tokens[i + 4])) ||
                       (is_any_year(tokens[i]) && is_day(tokens, i + 4));
  const bool is_cut_out = (tokens[i + 5].mark == separator.mark && tokens[i + 6].is_number() &&
                           tokens[i + 6].gap == Gap::none && separator.mark != '/') ||
                          (tokens[i - 1].mark == separator.mark && tokens[i].gap == Gap::none &&
                           tokens[i - 2].is_number());
  return is_date && !is_cut_out && tokens[i + 2].is_close() && tokens[i + 4].is_close() ? i + 5 : 0;
}

// 1980年3月4日, or only its year and month.
std::size_t date_with_units_end(const Tokens& tokens, std::size_t i) {
  if (!is_any_year(tokens[i]) || !tokens[i + 1].is(kDateUnit) || !is_day(tokens, i + 2) ||
      !tokens[i + 3].is(kDateUnit))
    return 0;
  return is_day(tokens, i + 4) && tokens[i + 5].is(kDateUnit) ? i + 6 : i + 4;
}

// "4", "4th", "1er" or "fourth".
std::size_t day_end(const Tokens& tokens, std::size_t i) {
  if (!is_day(tokens, i)) return tokens.phrase_end(i, kOrdinal);
  const bool has_suffix =
      tokens[i + 1].gap == Gap::none && tokens[i + 1].is_word() && tokens[i + 1].size() <= 2;
  return i + (has_suffix ? 2 : 1);
}

// Past what stands between the parts of a date: marks, "of", "de".
std::size_t next_part(const Tokens& tokens, std::size_t i) {
  const std::size_t last = i + 2;
  while (i < last && (tokens[i].is_one_of(".,-/'") || tokens[i].is(kLink) ||
                      (tokens[i].is(kDeterminer) && tokens[i + 1].is(kOrdinal))))
    ++i;
  return tokens[i].gap == Gap::paragraph || tokens[i].gap == Gap::wide ? tokens.size() : i;
}

// "3/18" or "03/2021". Fractions look the same, so a half, a third or a quarter is none.
std::size_t short_date_end(const Tokens& tokens, std::size_t i) {
  if (tokens[i + 1].mark != '/' || tokens[i + 1].gap != Gap::none ||
      tokens[i + 2].gap != Gap::none || !is_day(tokens, i) || tokens[i - 1].is_one_of("/.") ||
      tokens[i + 3].mark == '/' || tokens.continues_chunk(i + 3) ||
      !(is_day(tokens, i + 2) || tokens.is_year(i + 2)))
    return 0;
  const auto is_month = [&](std::size_t j) {
    return tokens[j].size() == 1 || tokens.lower(j) <= "12";
  };
  const std::string_view whole = tokens.lower(i + 2);
  const bool is_fraction =
      tokens[i].size() == 1 && (whole == "10" || (whole.size() == 1 && whole <= "6"));
  return (is_month(i) || is_month(i + 2)) && (!is_fraction || tokens[i - 1].is(kLink)) ? i + 3 : 0;
}

// 20240305
std::size_t compact_date_end(const Tokens& tokens, std::size_t i) {
  const std::string_view digits = tokens.lower(i);
  if (!tokens[i].is_number() || digits.size() != 8) return 0;
  const auto lies_in = [&](std::size_t at, std::string_view least, std::string_view most) {
    return digits.substr(at, least.size()) >= least && digits.substr(at, least.size()) <= most;
  };
  return lies_in(0, "1900", "2099") && lies_in(4, "01", "12") && lies_in(6, "01", "31") ? i + 1 : 0;
}

// The second day of "4-15", "4th to 15th" or "4. bis 15."; 0 if there is none.
std::size_t later_day(const Tokens& tokens, std::size_t first) {
  if (!is_day(tokens, first)) return 0;
  std::size_t link = day_end(tokens, first);
  if (tokens[link].mark == '.') ++link;
  const bool is_linked = tokens[link].is_one_of("-&") || tokens[link].is(kUntil | kAnd);
  return is_linked && is_day(tokens, link + 1) && tokens[link + 1].is_close() ? link + 1 : 0;
}

// "4-15 March 2024" or "March 4-15, 2024".
std::size_t range_end(const Tokens& tokens, std::size_t i) {
  if (const std::size_t later = later_day(tokens, i))
    return tokens[next_part(tokens, day_end(tokens, later))].is(kMonth) ? date_end(tokens, later)
                                                                        : 0;
  const std::size_t later = tokens[i].is(kMonth) && date_end(tokens, i) != 0
                                ? later_day(tokens, next_part(tokens, i + 1))
                                : 0;
  if (later == 0 || date_end(tokens, later) != 0 || tokens[later + 1].mark == ':') return 0;
  const std::size_t end = day_end(tokens, later);
  return tokens.is_year(next_part(tokens, end)) ? next_part(tokens, end) + 1 : end;
}

}  // namespace

std::size_t date_end(const Tokens& tokens, std::size_t first) {
  if (!tokens[first].is_alphanumeric()) return 0;
  if (const std::size_t end = numeric_date_end(tokens, first)) return end;
  if (const std::size_t end = date_with_units_end(tokens, first)) return end;

  const bool year_leads = tokens[first].is_number() && tokens[first].size() == 4;
  const std::size_t lead_end = year_leads ? first + 1 : day_end(tokens, first);
  const std::size_t month = lead_end != 0 ? next_part(tokens, lead_end) : first;
  if (!tokens[month].is(kMonth)) return 0;
  std::size_t end = month + 1;
  const std::size_t trailing_day =
      lead_end == 0 || year_leads ? day_end(tokens, next_part(tokens, end)) : 0;
  end = std::max(end, trailing_day);
  const std::size_t year = next_part(tokens, end);
  const bool has_day = trailing_day != 0 || (lead_end != 0 && !year_leads);
  const bool year_trails =
      !year_leads && is_any_year(tokens[year]) && (has_day || tokens[year].size() == 4);
  if (year_trails) return year + 1;
  // "March third, nineteen eighty one"
  if (const std::size_t spoken =
          tokens[year].is(kSpokenNumber) ? spoken_number_end(tokens, year, 2) : 0)
    return spoken;
  // "2 may be" and "second may" are no dates.
  return has_day && !(tokens[month].is_lower() && tokens[month].is(kFunction | kOrdinary)) ? end
                                                                                           : 0;
}

void find_dates(const Search& search, Claims& claims) {
  if (search.policy.keeps(TypeId::date)) return;
  const Tokens& tokens = search.tokens;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens.continues_chunk(i)) continue;
    const std::size_t end = std::max({date_end(tokens, i), short_date_end(tokens, i),
                                      compact_date_end(tokens, i), range_end(tokens, i)});
    if (end == 0) continue;
    claims.add(tokens.claim({i, end}, TypeId::date, Basis::guess));
    i = end - 1;
  }
}

void find_birth_dates(const Search& search, Claims& claims) {
  constexpr std::size_t kMostTokens = 8;
  const Tokens& tokens = search.tokens;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    // A star that starts a line is a bullet, and two around a date are emphasis.
    if (tokens[i].mark == '*' && tokens[i - 1].mark != '*' &&
        (!tokens[i].starts_line() || tokens[i + 1].gap == Gap::none)) {
      const std::size_t end = date_end(tokens, i + 1);
      const bool is_emphasis = tokens[end].mark == '*' && tokens[end].gap == Gap::none;
      if (end != 0 && !is_emphasis && tokens[i + 1].is_close())
        claims.add(tokens.claim({i + 1, end}, TypeId::birth_date, Basis::label));
    }
    if (tokens.phrase_end(i, kBornAfter) == 0 || !tokens[i].is_close()) continue;
    for (std::size_t first = i - std::min(i, kMostTokens); first < i; ++first) {
      if (date_end(tokens, first) != i) continue;
      claims.add(tokens.claim({first, i}, TypeId::birth_date, Basis::label));
      break;
    }
  }
}

}  // namespace hushpage::pii
