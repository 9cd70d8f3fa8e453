#include "pii/recognizers/phones.h"

#include <phonenumbers/phonenumber.pb.h>
#include <phonenumbers/phonenumberutil.h>

#include <algorithm>

#include "pii/policy.h"
#include "pii/recognizers/dates.h"
#include "pii/recognizers/recognizers.h"

namespace hushpage::pii {
namespace {

using i18n::phonenumbers::PhoneNumber;
using i18n::phonenumbers::PhoneNumberUtil;

constexpr std::size_t kFewestDigits = 7;
constexpr std::size_t kMostDigits = 18;  // E.164's 15, a dialling prefix and a "(0)".

const PhoneNumberUtil& library() { return *PhoneNumberUtil::GetInstance(); }

// Where a number that starts at `first` could end, longest first.
std::vector<std::size_t> group_ends(const Tokens& tokens, std::size_t first) {
  std::vector<std::size_t> ends;
  std::size_t digits = 0;
  std::size_t marks = 0;
  for (std::size_t i = first; marks <= 2; ++i) {
    const Token& token = tokens[i];
    // It goes on in the next line only if it cannot be complete, and never into a new sentence.
    const bool wraps = token.gap == Gap::line && token.is_number() &&
                       (digits < kFewestDigits + 2 || tokens[first].mark == '+');
    if (i > first && !token.is_close() && !wraps) break;
    if (i > first && token.gap != Gap::none && tokens[i - 1].mark == '.') break;
    if (token.is_number()) {
      marks = 0;
      digits += token.size();
      if (digits > kMostDigits ||
          (token.gap != Gap::none && i > first && token.size() != 2 && date_end(tokens, i) != 0))
        break;
      ends.insert(ends.begin(), i + 1);
    } else if (token.is_one_of("()-./") || (token.mark == '+' && digits == 0)) {
      ++marks;
    } else {
      break;
    }
  }
  return ends;
}

std::size_t with_extension(const Tokens& tokens, std::size_t end) {
  const std::size_t word = tokens[end].mark == ',' ? end + 1 : end;
  if (!tokens[word].is_word() || !tokens[word].is_close()) return end;
  const std::string_view name = tokens.lower(word);
  const std::size_t number = tokens[word + 1].is_one_of(".:") ? word + 2 : word + 1;
  const bool is_extension = name == "x" || name == "ext" || name == "extension";
  return is_extension && tokens[number].is_number() && tokens[number].is_close() ? number + 1 : end;
}

class Candidate {
 public:
  Candidate(const Tokens& tokens, Stretch number) {
    for (std::size_t i = number.first; i < number.end; ++i) {
      has_plus_ = has_plus_ || tokens[i].mark == '+';
      if (tokens[i].kind == Kind::mark) marks_ += tokens[i].mark;
      if (!tokens[i].is_number()) continue;
      const bool is_trunk_zero =
          !digits_.empty() && tokens.lower(i) == "0" && tokens[i - 1].mark == '(';
      if (!is_trunk_zero) digits_ += tokens.lower(i);
      groups_ += static_cast<char>('0' + std::min<std::size_t>(tokens[i].size(), 9));
    }
  }

  std::size_t digits() const { return digits_.size(); }
  bool is_decimal() const { return marks_.ends_with('.') && groups_.size() == 2; }
  bool is_international() const {
    return has_plus_ || (digits_.starts_with("00") && groups_.size() > 1);
  }

  // Possible rather than valid: the library's list of ranges is always out of date. Its own parser
  // would take ten times as long as all other rules together.
  bool is_possible_abroad() const {
    constexpr std::size_t kLongestCode = 3;
    const std::string_view digits = std::string_view(digits_).substr(has_plus_ ? 0 : 2);
    PhoneNumber number;
    for (std::size_t size = 1; size <= kLongestCode && digits.front() != '0'; ++size) {
      number.set_country_code(number.country_code() * 10 + digits[size - 1] - '0');
      number.set_national_number(std::stoull(std::string(digits.substr(size))));
      number.set_italian_leading_zero(digits[size] == '0');
      if (library().IsPossibleNumber(number)) return true;
      // Many write the zero that is dialled only within the country.
      number.set_italian_leading_zero(false);
      if (digits[size] == '0' && library().IsPossibleNumber(number)) return true;
    }
    return false;
  }

  // Bare digits, and groups parted only by spaces, are as likely a count or an amount.
  bool is_national(const std::vector<std::string>& regions) const {
    if ((groups_ == "334" || groups_ == "1334") && !marks_.empty()) return true;
    // Spain writes "612 34 56 78" and "612 345 678".
    const bool has_trunk = digits_.starts_with('0');
    const bool is_dressed = marks_.find('(') != std::string::npos || marks_.size() >= 2 ||
                            groups_ == "334" || groups_ == "3222" || groups_ == "333";
    if (!(has_trunk || is_dressed) || digits_.size() < (has_trunk ? 10 : 9) || digits_.size() > 13)
      return false;
    if (groups_.size() > 5 || (groups_.size() == 1 && !has_trunk)) return false;
    PhoneNumber number;
    number.set_national_number(std::stoull(digits_));
    return std::ranges::any_of(regions, [&](const std::string& region) {
      std::string trunk;
      library().GetNddPrefixForRegion(region, true, &trunk);
      if (trunk == "0" && !has_trunk) return false;
      number.set_country_code(library().GetCountryCodeForRegion(region));
      number.set_italian_leading_zero(has_trunk && trunk != "0");
      return library().IsValidNumber(number);
    });
  }

 private:
  std::string digits_, marks_, groups_;
  bool has_plus_ = false;
};

bool may_start(const Tokens& tokens, std::size_t i) {
  const Token& token = tokens[i];
  const Token& before = tokens[i - 1];
  if (token.mark == '+')
    return tokens[i + 1].is_close() && !(before.is_number() && token.gap == Gap::none);
  if (token.mark == '(')
    return tokens[i + 1].mark == '+' || (tokens[i + 1].is_number() && tokens[i + 2].mark == ')');
  const bool is_within_code =
      token.gap == Gap::none && before.is_one_of(".,-/_") && before.gap == Gap::none &&
      (tokens[i - 2].is_number() || (before.is_one_of("-/_") && tokens[i - 2].is_word()));
  return token.is_number() && !tokens.continues_chunk(i) && !is_within_code;
}

// Calls `accepts` with each end that a number starting at `first` could have, longest first, and
// gives the first that it takes, with any extension.
template <typename Test>
std::size_t first_accepted_end(const Tokens& tokens, std::size_t first, const Test& accepts) {
  // In the midst of other numbers, only a country code marks a start.
  const bool follows_number = tokens[first - 1].is_number() && tokens[first].is_close();
  if (!may_start(tokens, first) ||
      (follows_number && tokens[first].is_number() && !tokens[first + 1].is_one_of("-.")))
    return 0;
  for (const std::size_t end : group_ends(tokens, first)) {
    if (tokens.count_digits({first, end}) < kFewestDigits) break;
    const bool is_cut = tokens[end].is_one_of(".,-/:") && tokens[end].gap == Gap::none &&
                        tokens[end + 1].is_number() && tokens[end + 1].gap == Gap::none &&
                        tokens[end + 1].size() < kFewestDigits;
    const Candidate candidate(tokens, {first, end});
    if (is_cut || candidate.is_decimal() || tokens.continues_chunk(with_extension(tokens, end)))
      continue;
    const bool is_span_of_years =
        end == first + 3 && tokens.is_year(first) && tokens.is_year(first + 2);
    if (date_end(tokens, first) != 0 || is_span_of_years) return 0;
    if (accepts(candidate, end)) return with_extension(tokens, end);
  }
  return 0;
}

// Amounts and a chart's figures are grouped as Spanish numbers are: "612 345 678 euros".
bool is_quantity(const Tokens& tokens, Stretch number) {
  constexpr std::size_t kSpanishDigits = 9;
  if (tokens.count_digits(number) != kSpanishDigits || !tokens[number.first + 1].is_number())
    return false;
  const auto is_currency = [&](std::size_t i) {
    return tokens[i].mark == '$' || (tokens[i].kind == Kind::mark && tokens[i].mark == 0) ||
           (tokens[i].letters == Letters::upper && tokens[i].size() == 3);
  };
  const Token& next = tokens[number.end];
  return is_currency(number.first - 1) || is_currency(number.end) || next.is_number() ||
         tokens[number.first - 1].is_number() ||
         tokens.place(number).in(tokens.text().cased()).find('\n') != std::string_view::npos ||
         (next.is_lower() && next.is_close() && !next.is(kFunction | kParticle));
}

// "x4471" or "ext. 4471", with no number before it.
std::size_t lone_extension_end(const Tokens& tokens, std::size_t first) {
  const std::size_t end = with_extension(tokens, first);
  return end > first && tokens[first].is_word() && tokens[end - 1].size() >= 3 &&
                 tokens[end - 1].size() <= 6 && !tokens.continues_chunk(end)
             ? end
             : 0;
}

}  // namespace

bool is_phone_region(const std::string& region) {
  std::set<std::string> regions;
  library().GetSupportedRegions(&regions);
  return regions.contains(region);
}

std::size_t phone_end(const Tokens& tokens, std::size_t first) {
  constexpr std::size_t kFewestLabelled = 5;
  const std::vector<std::size_t> ends = group_ends(tokens, first);
  if (ends.empty() || tokens.count_digits({first, ends.front()}) < kFewestLabelled) return 0;
  return with_extension(tokens, ends.front());
}

std::size_t plain_phone_end(const Tokens& tokens, std::size_t first) {
  if (tokens[first].is_word()) return lone_extension_end(tokens, first);
  if (tokens[first - 1].mark == '$') return 0;
  return first_accepted_end(tokens, first, [&](const Candidate&, std::size_t end) {
    const bool counts_something =
        end == first + 1 && tokens[first - 1].is(kDeterminer) && tokens[end].is_lower();
    return !counts_something;
  });
}

void find_phones(const Search& search, Claims& claims) {
  const Tokens& tokens = search.tokens;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].is_word()) {
      // Alone, "x1200" is also a size or a factor.
      const bool may_be_extension = tokens[i].size() > 1 || tokens[i - 1].is(kPlaceCue);
      const std::size_t end =
          tokens[i + 1].is_word() || !may_be_extension ? 0 : lone_extension_end(tokens, i);
      if (end != 0) claims.add(tokens.claim({i, end}, TypeId::phone, Basis::guess));
      continue;
    }
    Basis basis = Basis::guess;
    const std::size_t end =
        first_accepted_end(tokens, i, [&](const Candidate& candidate, std::size_t last) {
          if (candidate.is_international() && candidate.is_possible_abroad()) {
            basis = Basis::pattern;
            return true;
          }
          const bool is_among_numbers = tokens[last].is_number() && tokens[last].is_close() &&
                                        !tokens[last - 2].is_one_of("-.");
          return !is_among_numbers && !is_quantity(tokens, {i, last}) &&
                 candidate.is_national(search.policy.phone_regions());
        });
    if (end == 0) continue;
    claims.add(tokens.claim({i, end}, TypeId::phone, basis));
    i = end - 1;
  }
}

}  // namespace hushpage::pii
