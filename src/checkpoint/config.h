#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace hushpage {

/// A place in one of a checkpoint's JSON files. It may be absent (null counts as absent); reading
/// an absent or ill-typed value is an error that names the file and the key.
class Config {
 public:
  /// A missing file gives an absent Config.
  static Config of_file(const std::filesystem::path& path);
  static Config of_text(const std::string& file, std::string_view json);

  explicit operator bool() const { return value_ != nullptr; }
  Config operator[](const std::string& key) const;
  /// This one if it is present.
  Config otherwise(const Config& other) const { return *this ? *this : other; }
  /// The values of a list or an object; a single value gives itself, and an absent one nothing.
  std::vector<Config> items() const;
  /// Of an object.
  std::vector<std::string> keys() const;
  bool is_text() const;

  /// A whole number from 0 to 2^24.
  std::size_t index() const;
  /// The same, but not 0.
  std::size_t size() const;
  double number() const;
  std::string text() const;
  bool flag(bool if_absent) const;

  /// Refuses a value that we do not implement. An absent value counts as the expected one.
  void expect_text(const std::string& expected) const;
  void expect_flag(bool expected) const;
  [[noreturn]] void reject(const std::string& reason) const;

 private:
  std::shared_ptr<const nlohmann::json> value_;
  std::string file_;
  std::string key_;
};

}  // namespace hushpage
