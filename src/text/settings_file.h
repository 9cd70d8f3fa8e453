#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace hushpage {

/// A place in a JSON file that a person wrote: a schema, a policy, rules. Objects keep their order,
/// and comments are allowed. It may be absent (null counts as absent); reading an absent or
/// ill-typed value is a usage error that names the key.
class Setting {
 public:
  /// The objects in the top-level list `streamed` go to `take` as they are parsed, and are not
  /// kept.
  static Setting parse(std::string_view json, const std::string& streamed = "",
                       const std::function<void(const Setting&)>& take = {});

  explicit operator bool() const { return value_ != nullptr; }
  bool is_object() const;
  bool is_text() const;
  /// Its name in the object that holds it.
  const std::string& key() const { return key_; }

  Setting operator[](const std::string& key) const;
  /// The values of a list or an object; none if it is absent.
  std::vector<Setting> items() const;
  /// The same, of an object only.
  std::vector<Setting> members() const;
  /// It must be an object with no other keys, so that a misspelt one is not passed over.
  void allow_only(std::initializer_list<std::string_view> keys) const;

  const nlohmann::ordered_json& json() const { return *value_; }
  std::string text() const;
  std::vector<std::string> texts() const;
  /// Its index among `words`.
  std::size_t one_of(std::initializer_list<std::string_view> words) const;
  bool flag() const;
  std::size_t count() const;
  double number() const;
  /// From 0 to 1.
  float fraction() const;

  [[noreturn]] void reject(const std::string& reason) const;

 private:
  Setting child(const nlohmann::ordered_json* value, const std::string& key) const;

  std::shared_ptr<const nlohmann::ordered_json> value_;
  std::string path_, key_;
};

}  // namespace hushpage
