#include "pii/recognizers/checks.h"

#include <arpa/inet.h>

#include <algorithm>
#include <array>
#include <map>
#include <string>

#include "base/digest.h"
#include "text/code_points.h"

namespace hushpage::pii {
namespace {

// In upper case, without separators.
std::string compact(std::string_view value) {
  std::string kept;
  for (const char c : value) {
    if (is_ascii_digit(c) || is_ascii_upper(c)) kept += c;
    if (is_ascii_lower(c)) kept += static_cast<char>(c - 'a' + 'A');
  }
  return kept;
}

// A is 10.
int value_of(char c) { return is_ascii_digit(c) ? c - '0' : c - 'A' + 10; }

int remainder_of(std::string_view characters, int modulus) {
  int remainder = 0;
  for (const char c : characters) {
    remainder = (remainder * (is_ascii_digit(c) ? 10 : 100) + value_of(c)) % modulus;
  }
  return remainder;
}

// The last has weight 2, the one before it 3, and so on.
int falling_sum(std::string_view digits) {
  int sum = 0;
  for (std::size_t i = 0; i < digits.size(); ++i) {
    sum += value_of(digits[i]) * static_cast<int>(digits.size() + 1 - i);
  }
  return sum;
}

bool is_uniform(std::string_view digits) {
  return digits.find_first_not_of(digits.front()) == std::string_view::npos;
}

bool luhn(std::string_view value) {
  const std::string digits = compact(value);
  int sum = 0;
  for (std::size_t i = 0; i < digits.size(); ++i) {
    const int weighted = value_of(digits[digits.size() - 1 - i]) << (i % 2);
    sum += weighted / 10 + weighted % 10;
  }
  return sum % 10 == 0 && !is_uniform(digits);
}

// One number in ten passes Luhn's check, so the issuer's prefix must suit the length too.
bool card(std::string_view value) {
  struct Issuer {
    std::string_view first, last;
    std::size_t shortest, longest;
  };
  constexpr Issuer kIssuers[] = {
      {"1800", "1800", 15, 15}, {"2131", "2131", 15, 15}, {"2200", "2720", 16, 19},
      {"3000", "3999", 14, 19}, {"4000", "4999", 13, 19}, {"5000", "5099", 13, 19},
      {"5100", "5599", 16, 16}, {"5600", "6999", 13, 19}, {"8100", "8299", 16, 19},
      {"8600", "8600", 16, 16}, {"9792", "9792", 16, 16}, {"9860", "9860", 16, 16},
  };
  const std::string digits = compact(value);
  const std::string_view prefix = std::string_view(digits).substr(0, 4);
  const auto issues = [&](const Issuer& issuer) {
    return prefix >= issuer.first && prefix <= issuer.last && digits.size() >= issuer.shortest &&
           digits.size() <= issuer.longest;
  };
  return std::ranges::any_of(kIssuers, issues) && luhn(digits);
}

bool iban(std::string_view value) {
  const std::string code = compact(value);
  return code.size() >= 15 && code.size() <= 34 &&
         std::ranges::count_if(code, is_ascii_digit) >= 8 &&
         remainder_of(code.substr(4) + code.substr(0, 4), 97) == 1;
}

// Iranians often leave out the "IR".
bool sheba(std::string_view value) { return iban("IR" + std::string(value)); }

// Logs pad the parts with zeros, which inet_pton refuses. An address that ends in two zeros is a
// whole network's, and more often a version.
bool ipv4(std::string_view value) {
  for (Range part; part.begin < value.size(); part.begin = part.end + 1) {
    part.end = std::min(value.find('.', part.begin), value.size());
    if (part.size() == 3 && part.in(value) > "255") return false;
  }
  return !value.ends_with(".0.0");
}

// With hyphens or dots and no letter, it is more likely a time or a code.
bool mac(std::string_view value) {
  return value.find(':') != std::string_view::npos || std::ranges::any_of(value, is_ascii_letter) ||
         value.starts_with("00");
}

// "a::b" is valid too, but is more likely C++.
bool ipv6(std::string_view value) {
  in6_addr address{};
  return std::ranges::any_of(value, is_ascii_digit) && value.size() > 6 &&
         inet_pton(AF_INET6, std::string(value).c_str(), &address) == 1;
}

bool us_ssn(std::string_view value) {
  const std::string digits = compact(value);
  return digits.size() == 9 && !digits.starts_with("000") && !digits.starts_with("666") &&
         digits.substr(3, 2) != "00" && !digits.ends_with("0000");
}

bool uk_nhs(std::string_view value) {
  const std::string digits = compact(value);
  return digits.size() == 10 && !is_uniform(digits) &&
         (falling_sum(digits.substr(0, 9)) + value_of(digits[9])) % 11 == 0;
}

// ISO 7064 MOD 11,10. Of the first ten digits, exactly one repeats, at most twice more.
bool de_tax_id(std::string_view value) {
  const std::string digits = compact(value);
  if (digits.size() != 11) return false;
  std::array<int, 10> counts{};
  int product = 10;
  for (const char digit : digits.substr(0, 10)) {
    ++counts[value_of(digit) % 10];
    product = ((value_of(digit) + product + 9) % 10 + 1) * 2 % 11;
  }
  return std::ranges::count_if(counts, [](int count) { return count > 1; }) == 1 &&
         std::ranges::max(counts) <= 3 && (11 - product) % 10 == value_of(digits[10]);
}

// The check digit of machine-readable travel documents.
bool icao(std::string_view value) {
  const std::string code = compact(value);
  int sum = 0;
  for (std::size_t i = 0; i + 1 < code.size(); ++i)
    sum += value_of(code[i]) * std::array{7, 3, 1}[i % 3];
  return !code.empty() && sum % 10 == value_of(code.back());
}

// The nine characters on the card have no check digit, so only a mix of letters and digits counts.
bool de_card(std::string_view value) { return std::ranges::count_if(value, is_ascii_digit) >= 5; }

// A line of ICAO 9303 has fillers, or else it starts with a number and its check digit.
bool mrz(std::string_view value) {
  constexpr std::size_t kPassportLine = 44;
  return value.find("<<") != std::string_view::npos ||
         (value.size() == kPassportLine && icao(value.substr(0, 10)) && icao(value.substr(13, 7)));
}

// The letter counts as its place in the alphabet, in two digits.
bool de_pension(std::string_view value) {
  const std::string code = compact(value);
  if (code.size() != 12) return false;
  const std::string digits =
      code.substr(0, 8) + std::to_string(101 + code[8] - 'A').substr(1) + code.substr(9, 2);
  constexpr std::array kWeights = {2, 1, 2, 5, 7, 1, 2, 1, 2, 1, 2, 1};
  int sum = 0;
  for (std::size_t i = 0; i < std::min(digits.size(), kWeights.size()); ++i) {
    const int product = value_of(digits[i]) * kWeights[i];
    sum += product / 10 + product % 10;
  }
  return sum % 10 == value_of(code[11]);
}

// Corsica's departments 2A and 2B count as 19 and 18.
bool fr_nir(std::string_view value) {
  std::string code = compact(value);
  if (code.size() != 15) return false;
  if (!is_ascii_digit(code[6])) code.replace(5, 2, code[6] == 'A' ? "19" : "18");
  return 97 - remainder_of(code.substr(0, 13), 97) == remainder_of(code.substr(13), 100);
}

// A foreigner's number starts with X, Y or Z, for 0, 1 or 2. K, L and M count for nothing.
bool es_dni(std::string_view value) {
  std::string code = compact(value);
  if (code.size() == 8) code.insert(0, "0");
  if (code.size() != 9) return false;
  if (code[0] >= 'K' && code[0] <= 'M') code[0] = '0';
  if (code[0] >= 'X') code[0] = static_cast<char>('0' + code[0] - 'X');
  return "TRWAGMYFPDXBNJZSQVHLCKE"[remainder_of(code.substr(0, 8), 23)] == code[8];
}

bool it_fiscal_code(std::string_view value) {
  constexpr std::array kOddPlaces = {1,  0,  5, 7, 9, 13, 15, 17, 19, 21, 2,  4,  18,
                                     20, 11, 3, 6, 8, 12, 14, 16, 10, 22, 25, 24, 23};
  const std::string code = compact(value);
  if (code.size() != 16) return false;
  int sum = 0;
  for (std::size_t i = 0; i < 15; ++i) {
    const int index = code[i] - (is_ascii_digit(code[i]) ? '0' : 'A');
    sum += i % 2 == 0 ? kOddPlaces[index] : index;
  }
  return 'A' + sum % 26 == code[15];
}

bool nl_bsn(std::string_view value) {
  const std::string digits = compact(value);
  return digits.size() == 9 && !is_uniform(digits) &&
         falling_sum(digits.substr(0, 8)) % 11 == value_of(digits[8]);
}

bool ir_national_code(std::string_view value) {
  const std::string digits = compact(value);
  if (digits.size() != 10 || is_uniform(digits)) return false;
  const int remainder = falling_sum(digits.substr(0, 9)) % 11;
  return (remainder < 2 ? remainder : 11 - remainder) == value_of(digits[9]);
}

// Base58Check: of its 25 bytes, the last four start the double SHA-256 of the others.
bool base58(std::string_view value) {
  constexpr std::string_view kDigits = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz";
  std::string bytes(25, '\0');
  for (const char digit : value) {
    std::size_t carry = kDigits.find(digit);
    for (auto byte = bytes.rbegin(); byte != bytes.rend(); ++byte, carry >>= 8U) {
      carry += kDigits.size() * static_cast<unsigned char>(*byte);
      *byte = static_cast<char>(carry & 0xFFU);
    }
  }
  const std::string once = sha256(bytes.substr(0, 21));
  std::string raw;
  for (std::size_t at = 0; at < once.size(); at += 2)
    raw += static_cast<char>(std::stoi(once.substr(at, 2), nullptr, 16));
  return sha256(raw).starts_with(to_hex(bytes.substr(21)));
}

}  // namespace

Check find_check(std::string_view name) {
  static const std::map<std::string_view, Check> checks = {
      {"luhn", luhn},
      {"card", card},
      {"base58", base58},
      {"iban", iban},
      {"sheba", sheba},
      {"ipv4", ipv4},
      {"ipv6", ipv6},
      {"icao", icao},
      {"mac", mac},
      {"mrz", mrz},
      {"de_card", de_card},
      {"us_ssn", us_ssn},
      {"uk_nhs", uk_nhs},
      {"de_tax_id", de_tax_id},
      {"de_pension", de_pension},
      {"fr_nir", fr_nir},
      {"es_dni", es_dni},
      {"it_fiscal_code", it_fiscal_code},
      {"nl_bsn", nl_bsn},
      {"ir_national_code", ir_national_code},
  };
  const auto found = checks.find(name);
  return found == checks.end() ? nullptr : found->second;
}

}  // namespace hushpage::pii
