#include "jobs/options.h"

#include <set>

#include "text/unicode.h"

namespace hushpage::jobs {
namespace {

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  std::istringstream in{std::string(text)};
  for (std::string part; std::getline(in, part, separator);) parts.emplace_back(trim(part));
  return parts;
}

template <typename Number>
std::optional<Number> parse(const std::string& text) {
  std::istringstream in(text);
  in.imbue(std::locale::classic());
  Number number{};
  return in >> number && in.eof() ? std::optional(number) : std::nullopt;
}

}  // namespace

void Options::add(const std::string& name, std::string value) {
  if (!value.empty()) values_[name].push_back(std::move(value));
}

void Options::set(const std::string& name, std::string value) {
  values_.erase(name);
  add(name, std::move(value));
}

std::string Options::take(const std::string& name) {
  std::string value = text(name);
  values_.erase(name);
  return value;
}

void Options::allow_only(std::string_view names) const {
  const std::vector<std::string> words = split(names, ' ');
  const std::set known(words.begin(), words.end());
  for (const auto& [name, values] : values_) {
    if (!known.contains(name)) fail(ErrorCode::usage, "this job has no option \"", name, '"');
  }
}

std::string Options::text(const std::string& name, const std::string& usual) const {
  return has(name) ? values_.at(name).back() : usual;
}

std::vector<std::string> Options::all(const std::string& name) const {
  return has(name) ? values_.at(name) : std::vector<std::string>();
}

std::vector<std::string> Options::list(const std::string& name) const {
  std::vector<std::string> items;
  for (const std::string& value : all(name)) {
    for (std::string& item : split(value, ',')) items.push_back(std::move(item));
  }
  return items;
}

bool Options::flag(const std::string& name) const {
  return choice<bool>(name, {{"true", true}, {"false", false}, {"1", true}, {"0", false}})
      .value_or(false);
}

int Options::count(const std::string& name, int usual, int most) const {
  if (!has(name)) return usual;
  const int number = parse<int>(text(name)).value_or(0);
  if (number < 1 || number > most)
    fail(ErrorCode::usage, '"', name, "\" must be a whole number from 1 to ", most);
  return number;
}

std::optional<float> Options::fraction(const std::string& name) const {
  if (!has(name)) return std::nullopt;
  const float number = parse<float>(text(name)).value_or(-1);
  if (!(number >= 0 && number <= 1)) fail(ErrorCode::usage, '"', name, "\" must be from 0 to 1");
  return number;
}

std::string Options::key(std::string_view names) const {
  std::string key;
  for (const std::string& name : split(names, ' ')) {
    for (const std::string& value : all(name)) key += concat(name, value.size(), ':', value);
  }
  return key;
}

bool Options::is_spelt(std::string_view value, std::string_view spelling) {
  return lower_case(valid_utf8(value)) == spelling;
}

}  // namespace hushpage::jobs
