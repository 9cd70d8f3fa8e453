#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/fail.h"

namespace hushpage::jobs {

/// A job's options, by the names of the command line's flags, with "_" for "-". A wrong value is a
/// usage error that names its option.
class Options {
 public:
  /// An empty value is none.
  void add(const std::string& name, std::string value);
  void set(const std::string& name, std::string value);
  /// Gives its last value, and removes it.
  std::string take(const std::string& name);
  bool has(const std::string& name) const { return values_.contains(name); }
  /// So that a misspelt option is not passed over. `names` are parted by spaces.
  void allow_only(std::string_view names) const;

  std::string text(const std::string& name, const std::string& usual = "") const;
  std::vector<std::string> all(const std::string& name) const;
  /// The same, and each may be a list with commas.
  std::vector<std::string> list(const std::string& name) const;
  bool flag(const std::string& name) const;
  int count(const std::string& name, int usual, int most) const;
  std::optional<float> fraction(const std::string& name) const;

  template <typename Choice>
  std::optional<Choice> choice(const std::string& name,
                               const std::map<std::string, Choice>& choices) const {
    return has(name) ? std::optional(choose(name, text(name), choices)) : std::nullopt;
  }
  template <typename Choice>
  static Choice choose(const std::string& name, const std::string& value,
                       const std::map<std::string, Choice>& choices) {
    std::string known;
    for (const auto& [spelling, meaning] : choices) {
      if (is_spelt(value, spelling)) return meaning;
      known += (known.empty() ? "" : ", ") + spelling;
    }
    fail(ErrorCode::usage, '"', name, "\" must be one of: ", known);
  }

  /// Equal for the options that agree in `names`.
  std::string key(std::string_view names) const;

 private:
  static bool is_spelt(std::string_view value, std::string_view spelling);

  std::map<std::string, std::vector<std::string>> values_;
};

}  // namespace hushpage::jobs
