#include "redaction/stand_ins/codes.h"

#include <unicode/uchar.h>
#include <unicode/uscript.h>

#include <algorithm>
#include <map>

#include "base/fail.h"
#include "pii/rules.h"
#include "redaction/stand_ins/runs.h"
#include "text/settings_file.h"
#include "text/unicode.h"

namespace hushpage::redaction {
namespace {

using pii::TypeId;
using Forms = std::vector<std::string>;

// After so many, the reserved range is taken to be used up.
constexpr int kReservedAttempts = 40;

// By type or calling code. "#" is any digit, "@" any letter and "%" any hexadecimal digit.
const Forms& forms_of(const std::string& name) {
  static const std::map<std::string, Forms> kAll = [] {
    std::map<std::string, Forms> all = {{"", {}}};
    const Setting file = Setting::parse(pii::rule_files().at("stand_ins.json"));
    for (const Setting& list : file["reserved"].members()) all[list.key()] = list.texts();
    return all;
  }();
  return kAll.at(kAll.contains(name) ? name : "");
}

std::string filled(std::string form, Dice& dice) {
  for (char& place : form) {
    if (place == '#') place = static_cast<char>('0' + dice.below(10));
    if (place == '@') place = static_cast<char>('a' + dice.below(26));
    if (place == '%') place = "0123456789abcdef"[dice.below(16)];
  }
  return form;
}

bool is_plain_letter(int value) { return value < 0x80 && u_isalpha(value) != 0; }

// Its digits and Latin letters, as ASCII.
std::string characters_of(std::string_view value, bool takes_letters) {
  std::string characters;
  for (const char32_t wide : to_utf32(value)) {
    const auto one = static_cast<int>(wide);
    if (u_isdigit(one) != 0) characters += static_cast<char>('0' + u_charDigitValue(one));
    if (takes_letters && is_plain_letter(one)) characters += static_cast<char>(one);
  }
  return characters;
}

// The reverse: `value` with these in their places.
std::string with_characters(std::string_view value, std::string_view characters,
                            bool takes_letters) {
  std::string text;
  std::size_t next = 0;
  for (const char32_t wide : to_utf32(value)) {
    const auto one = static_cast<int>(wide);
    if (u_isdigit(one) != 0) {
      text += digits_as(one, characters.substr(next++, 1));
    } else if (takes_letters && is_plain_letter(one)) {
      const char letter = characters[next++];
      append_code_point(text, u_isupper(one) != 0 ? u_toupper(letter) : u_tolower(letter));
    } else {
      append_code_point(text, one);
    }
  }
  return text;
}

// A form that has digits and letters where `characters` has, and if there is one, the same start.
std::string reserved_like(const std::string& characters, const Forms& forms, bool needs_start,
                          Dice& dice) {
  Forms fitting;
  std::ranges::copy_if(forms, std::back_inserter(fitting), [&](const std::string& form) {
    return std::ranges::equal(form, characters, [](char place, char character) {
      return (place == '#' || is_ascii_digit(place)) == is_ascii_digit(character);
    });
  });
  const auto starts_otherwise = [&](const std::string& form) { return form[0] != characters[0]; };
  if (needs_start || !std::ranges::all_of(fitting, starts_otherwise))
    std::erase_if(fitting, starts_otherwise);
  return fitting.empty() || dice.attempt >= kReservedAttempts ? ""
                                                              : filled(dice.one_of(fitting), dice);
}

// Tries each value of some digits until the checksum holds.
std::string passing(const char* check, std::string code, Range digits) {
  for (int number = 100; number < 200; ++number) {
    code.replace(digits.begin, digits.size(), std::to_string(number).substr(3 - digits.size()));
    if (pii::find_check(check)(code)) break;
  }
  return code;
}

// The calling code and the trunk prefix stay.
std::string phone_for(std::string_view value, Dice& dice) {
  constexpr std::size_t kFewestDigits = 6;
  const std::string digits = characters_of(value, false);
  if (digits.size() < kFewestDigits) return scrambled(value, dice);
  std::size_t kept = digits.starts_with("00") ? 2 : 0;
  Forms forms;
  const bool has_code = kept > 0 || value.find('+') != std::string_view::npos;
  if (has_code || (digits.size() == 11 && digits[0] == '1')) {
    const std::size_t length = digits[kept] == '1' || digits[kept] == '7' ? 1 : 2;
    forms = forms_of('+' + digits.substr(kept, length));
    kept += length;
  } else {
    for (const char* code : digits[0] == '0' ? std::vector{"+44", "+33", "+49"} : std::vector{"+1"})
      std::ranges::copy(forms_of(code), std::back_inserter(forms));
  }
  kept += digits[kept] == '0' ? 1 : 0;
  const std::string national = digits.substr(kept);
  std::string made = reserved_like(national, forms, !has_code && digits[0] == '0', dice);
  if (made.empty()) made = national[0] + scrambled(national.substr(1), dice);
  return with_characters(value, digits.substr(0, kept) + made, false);
}

std::string card_for(std::string_view value, Dice& dice) {
  const std::string digits = characters_of(value, false);
  if (digits.size() < 12) return scrambled(value, dice);
  std::string made = reserved_like(digits, forms_of("card"), false, dice);
  if (made.empty()) {
    made = filled("400000" + std::string(digits.size() - 6, '#'), dice);
    made = passing("luhn", made, {made.size() - 1, made.size()});
  }
  return with_characters(value, made, false);
}

std::string iban_for(std::string_view value, Dice& dice) {
  const std::string code = characters_of(value, true);
  if (code.size() < 15 || !is_ascii_letter(code[0]) || !is_ascii_digit(code[2]) ||
      !is_ascii_digit(code[3]))
    return scrambled(value, dice);
  const std::string made = code.substr(0, 4) + scrambled(code.substr(4), dice);
  return with_characters(value, passing("iban", made, {2, 4}), true);
}

std::string network_address_for(std::string_view value, Dice& dice) {
  const bool is_late = dice.attempt >= kReservedAttempts;
  const auto colons = std::ranges::count(value, ':');
  if (std::ranges::count(value, '.') == 3 && colons == 0) {
    return concat(is_late ? concat("198.18.", dice.below(256), '.') : dice.one_of(forms_of("ipv4")),
                  1 + dice.below(254));
  }
  const bool is_hardware = characters_of(value, true).size() == 12 &&
                           (colons == 0 || colons == 5) && value.find("::") == std::string::npos;
  if (!is_hardware) return filled("2001:db8::%%%%:%%%%", dice);
  const std::string digits = filled(is_late ? "02%%%%%%%%%%" : "00005e0053%%", dice);
  std::string text(value);
  auto next = digits.begin();
  for (char& place : text) {
    if (is_ascii_digit(place) || is_ascii_letter(place)) place = *next++;
  }
  return lower_case(value) == value ? text : upper_case(text);
}

// Unicode keeps the letters of a script together.
int letter_like(int letter, Dice& dice) {
  constexpr int kReach = 48;
  if (is_plain_letter(letter))
    return (u_isupper(letter) != 0 ? 'A' : 'a') + static_cast<int>(dice.below(26));
  UErrorCode status = U_ZERO_ERROR;
  for (int tries = 0; tries < 4 * kReach; ++tries) {
    const int other = letter - kReach + static_cast<int>(dice.below(2 * kReach));
    if (u_charType(other) == u_charType(letter) &&
        uscript_getScript(other, &status) == uscript_getScript(letter, &status))
      return other;
  }
  return 'x';
}

}  // namespace

std::string scrambled(std::string_view value, Dice& dice) {
  std::string text;
  bool is_in_number = false;
  for (const char32_t wide : to_utf32(value)) {
    const auto one = static_cast<int>(wide);
    if (u_isdigit(one) != 0) {
      // A number gets no leading zero that it did not have.
      const std::size_t least = is_in_number || u_charDigitValue(one) == 0 ? 0 : 1;
      text += digits_as(one, std::to_string(least + dice.below(10 - least)));
    } else {
      append_code_point(text, u_isalpha(one) != 0 ? letter_like(one, dice) : one);
    }
    is_in_number = u_isdigit(one) != 0;
  }
  return text;
}

std::string made_up_code(TypeId type, std::string_view value, Dice& dice) {
  switch (type) {
    case TypeId::phone: return phone_for(value, dice);
    case TypeId::card: return card_for(value, dice);
    case TypeId::iban: return iban_for(value, dice);
    case TypeId::ip_address: return network_address_for(value, dice);
    default: break;
  }
  std::string text = scrambled(value, dice);
  const char* name = type == TypeId::national_id  ? "national_id"
                     : type == TypeId::medical_id ? "medical_id"
                                                  : "";
  const std::string made = reserved_like(characters_of(text, true), forms_of(name), false, dice);
  return made.empty() ? text : with_characters(text, made, true);
}

}  // namespace hushpage::redaction
