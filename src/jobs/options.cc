#include "jobs/options.h"

#include <algorithm>
#include <optional>
#include <set>

#include "base/fail.h"
#include "base/platform.h"
#include "jobs/settings.h"
#include "text/spelling.h"
#include "text/unicode.h"

namespace hushpage::jobs {
namespace {

template <typename Number>
std::optional<Number> parse(const std::string& text) {
  std::istringstream in(text);
  in.imbue(std::locale::classic());
  Number number{};
  return in >> number && in.eof() ? std::optional(number) : std::nullopt;
}

const OptionSpec* find(const std::vector<const OptionSpec*>& options, const std::string& name) {
  const auto found = std::ranges::find_if(
      options, [&](const OptionSpec* option) { return std::ranges::count(option->names, name); });
  return found == options.end() ? nullptr : *found;
}

[[noreturn]] void refuse_name(Job job, FrontEnd front_end, const std::string& name) {
  if (front_end == kRequest && find(options_of(kServe, kEverywhere), name) != nullptr)
    fail(ErrorCode::usage, '"', name, "\" is set when the server is started");
  std::vector<std::string> known;
  for (const OptionSpec* option : options_of(job, front_end)) known.push_back(option->name());
  fail(ErrorCode::usage, "this job has no option \"", name, "\".", did_you_mean(name, known));
}

}  // namespace

int Given::integer() const { return parse<int>(text()).value(); }
float Given::fraction() const { return parse<float>(text()).value(); }

std::vector<const OptionSpec*> options_of(unsigned job, unsigned front_end) {
  std::vector<const OptionSpec*> options;
  std::set<std::string_view> names;
  for (const OptionSpec& option : option_table()) {
    const unsigned front_ends =
        option.takes.kind == Kind::path ? option.front_ends & ~kRequest : option.front_ends;
    if ((option.jobs & job) != 0 && (front_ends & front_end) != 0 &&
        names.insert(option.name()).second)
      options.push_back(&option);
  }
  return options;
}

std::string flag_of(const OptionSpec& option, const std::string& name) {
  return (name.size() == 1 ? "-" : "--") + replace_all(name, "_", "-") +
         (option.takes.kind == Kind::secret ? "-file" : "");
}

void Options::add(const std::string& name, std::string value) {
  if (!value.empty()) values_[name].push_back(std::move(value));
}

void Options::set(const std::string& name, std::string value) {
  values_.erase(name);
  add(name, std::move(value));
}

std::string Options::text(const std::string& name, const std::string& otherwise) const {
  return has(name) ? values_.at(name).back() : otherwise;
}

std::vector<std::string> Options::all(const std::string& name) const {
  return has(name) ? values_.at(name) : std::vector<std::string>();
}

std::vector<std::string> Options::list(const std::string& name) const {
  std::vector<std::string> items;
  for (const std::string& value : all(name)) {
    std::istringstream in(value);
    for (std::string item; std::getline(in, item, ',');) items.emplace_back(trim(item));
  }
  return items;
}

std::string checked_value(const Takes& takes, const std::string& name, const std::string& value) {
  if (takes.kind == Kind::integer) {
    const std::optional<int> number = parse<int>(value);
    if (!number || *number < takes.least || *number > takes.most)
      fail(ErrorCode::usage, name, " must be a whole number from ", takes.least, " to ",
           takes.most);
  } else if (takes.kind == Kind::fraction) {
    const float number = parse<float>(value).value_or(-1);
    if (!(number >= 0 && number <= 1)) fail(ErrorCode::usage, name, " must be from 0 to 1");
  } else if (takes.kind == Kind::flag) {
    const std::string word =
        checked_value({Kind::choice, "", {"true", "false", "1", "0"}}, name, value);
    return word == "true" || word == "1" ? "true" : "false";
  } else if (takes.kind == Kind::choice) {
    std::string word = lower_case(valid_utf8(value));
    if (std::ranges::count(takes.choices, word) > 0) return word;
    std::string known;
    for (const std::string& choice : takes.choices) known += (known.empty() ? "" : ", ") + choice;
    fail(ErrorCode::usage, name, " must be one of: ", known);
  }
  return value;
}

Options accept(Job job, FrontEnd front_end, const Options& given) {
  const bool has_session = front_end == kOneFile || front_end == kFolders;
  const auto known = options_of(has_session ? job | kSession : job, front_end);
  Options accepted;
  for (const auto& [name, values] : given) {
    const OptionSpec* option = find(known, name);
    if (option == nullptr) refuse_name(job, front_end, name);
    const std::string shown =
        front_end == kCommandLine ? flag_of(*option, name) : concat('"', name, '"');
    for (const std::string& value : option->takes.has_commas ? given.list(name) : values)
      accepted.add(option->name(), checked_value(option->takes, shown, value));
  }
  return accepted;
}

Options from_environment(Job job) {
  Options options;
  for (const OptionSpec* option : options_of(job, kEverywhere)) {
    if (!option->takes.variable.empty())
      options.add(option->name(), environment(option->takes.variable.c_str()).value_or(""));
  }
  return options;
}

Settings settings_of(Job job, const Options& options) {
  Settings settings;
  settings.convert.formats.clear();
  for (const OptionSpec* option : options_of(job, kEverywhere)) {
    std::vector<std::string> values = options.all(option->name());
    if (values.empty() && option->takes.default_value.empty()) continue;
    if (values.empty()) values = {option->takes.default_value};
    std::visit([&](auto set) { set(settings, Given{values}); }, option->set);
    if (!std::holds_alternative<void (*)(Engines&, Given)>(option->set)) continue;
    for (const std::string& value : values)
      settings.key += option->name() + std::to_string(value.size()) + ':' + value;
  }
  if (settings.convert.formats.empty())
    settings.convert.formats = {settings.convert.convert.raw ? Format::doctags : Format::markdown};
  return settings;
}

}  // namespace hushpage::jobs
