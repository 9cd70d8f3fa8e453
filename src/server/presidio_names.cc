#include "server/presidio_names.h"

#include <algorithm>
#include <map>

#include "text/code_points.h"
#include "text/unicode.h"

namespace hushpage::server {
namespace {

// The first is for a value that tells no more.
const std::map<std::string, Names> kNames = {
    {"person", {"PERSON"}},
    {"address", {"LOCATION", "ADDRESS"}},
    {"location", {"LOCATION"}},
    {"phone", {"PHONE_NUMBER"}},
    {"email", {"EMAIL_ADDRESS"}},
    {"date", {"DATE_TIME"}},
    {"birth_date", {"DATE_TIME"}},
    {"organization", {"ORGANIZATION"}},
    {"url", {"URL"}},
    {"age", {"AGE"}},
    {"age_over_89", {"AGE"}},
    {"card", {"CREDIT_CARD"}},
    {"iban", {"IBAN_CODE"}},
    {"bank_account", {"US_BANK_NUMBER"}},
    {"ip_address", {"IP_ADDRESS"}},
    {"secret", {"SECRET"}},
    {"username", {"USERNAME"}},
    {"id_number", {"ID"}},
    {"case_number", {"ID"}},
    {"medical_id", {"ID", "UK_NHS", "US_MBI", "DE_HEALTH_INSURANCE"}},
    {"passport", {"US_PASSPORT", "UK_PASSPORT", "DE_PASSPORT", "ES_PASSPORT", "IT_PASSPORT"}},
    {"driver_license",
     {"US_DRIVER_LICENSE", "UK_DRIVING_LICENCE", "DE_FUEHRERSCHEIN", "IT_DRIVER_LICENSE"}},
    {"national_id",
     {"ID", "US_SSN", "US_ITIN", "UK_NINO", "CA_SIN", "DE_TAX_ID", "DE_ID_CARD",
      "DE_SOCIAL_SECURITY", "ES_NIF", "ES_NIE", "FR_NIR", "IT_FISCAL_CODE", "NL_BSN",
      "IR_NATIONAL_CODE"}},
};

// These have a form of their own, without which a value is none of them.
const std::map<std::string, std::string> kOnlyByForm = {{"bank_account", "CRYPTO"},
                                                        {"ip_address", "MAC_ADDRESS"},
                                                        {"id_number", "UK_VEHICLE_REGISTRATION"}};

// For a number that is found by its label: a word of that, and how many digits the number has.
struct Cue {
  std::string_view word;
  std::ptrdiff_t digits;
  const char* name;
};
constexpr Cue kCues[] = {
    {"ssn", 9, "US_SSN"},  {"social security", 9, "US_SSN"},     {"itin", 9, "US_ITIN"},
    {"sin", 9, "CA_SIN"},  {"social insurance", 9, "CA_SIN"},    {"bsn", 9, "NL_BSN"},
    {"nhs", 10, "UK_NHS"}, {"national insurance", 6, "UK_NINO"}, {"steuer", 11, "DE_TAX_ID"},
};

// How many letters and digits each country's number has.
const std::map<std::string, std::ptrdiff_t> kLengths = {
    {"US_SSN", 9},          {"US_ITIN", 9},    {"UK_NINO", 9},
    {"CA_SIN", 9},          {"DE_TAX_ID", 11}, {"DE_SOCIAL_SECURITY", 12},
    {"ES_NIF", 9},          {"ES_NIE", 9},     {"FR_NIR", 15},
    {"IT_FISCAL_CODE", 16}, {"NL_BSN", 9},     {"IR_NATIONAL_CODE", 10}};

// A shorter one may be a part of a number, such as its last four digits.
bool is_too_long_for(const std::string& name, const std::string& value) {
  const auto length = kLengths.find(name);
  const auto counts = [](char byte) { return is_ascii_digit(byte) || is_ascii_letter(byte); };
  return length != kLengths.end() && std::ranges::count_if(value, counts) > length->second;
}

bool starts_a_word_of(std::string_view word, std::string_view text) {
  const std::size_t at = text.rfind(word);
  return at != std::string_view::npos && (at == 0 || !is_ascii_letter(text[at - 1]));
}

Names usual_names(const std::string& type) {
  if (const auto known = kNames.find(type); known != kNames.end()) return known->second;
  return {upper_case(type)};
}

}  // namespace

Names names_of_type(const std::string& type) {
  Names names = usual_names(type);
  if (const auto further = kOnlyByForm.find(type); further != kOnlyByForm.end())
    names.push_back(further->second);
  return names;
}

Names names_of_value(const std::string& type, const std::string& form, const std::string& value,
                     const std::string& before) {
  Names names = usual_names(type);
  if (form == "US_SSN" && value.starts_with('9')) return {"US_ITIN", form, "ID"};
  if (form == "ES_NIF" && value.find_first_of("XYZxyz") == 0) return {"ES_NIE", "ID"};
  if (form == "DE_ID_CARD") return {form, "DE_PASSPORT", "ID"};
  if (!form.empty()) return names.front() == "ID" ? Names{form, "ID"} : Names{form};
  std::erase_if(names, [&](const std::string& name) { return is_too_long_for(name, value); });
  const std::string label = lower_case(before);
  for (const Cue& cue : kCues) {
    const auto name = std::ranges::find(names, cue.name);
    if (name != names.end() && std::ranges::count_if(value, is_ascii_digit) == cue.digits &&
        starts_a_word_of(cue.word, label)) {
      std::rotate(names.begin(), name, name + 1);
      break;
    }
  }
  return names;
}

}  // namespace hushpage::server
