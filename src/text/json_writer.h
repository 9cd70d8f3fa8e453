#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace hushpage {

/// Writes JSON as it goes, for lists that are too long to hold as a tree. Ill-formed UTF-8 becomes
/// U+FFFD.
class JsonWriter {
 public:
  enum class Layout { one_line, line_for_each_item };

  explicit JsonWriter(std::function<void(std::string_view)> write) : write_(std::move(write)) {}

  JsonWriter& open_object(Layout layout = Layout::one_line) { return open("{}", layout); }
  JsonWriter& open_list(Layout layout = Layout::one_line) { return open("[]", layout); }
  /// Ends the innermost object or list, and after the outermost, the line.
  JsonWriter& close();

  JsonWriter& key(std::string_view name);
  JsonWriter& value(const nlohmann::ordered_json& json);
  /// A value that is JSON already.
  JsonWriter& raw_value(std::string_view json);
  /// Each key and value of an object.
  JsonWriter& members(const nlohmann::ordered_json& object);

 private:
  struct Level {
    char closer;
    Layout layout;
    bool has_items = false;
  };
  JsonWriter& open(std::string_view brackets, Layout layout);

  std::function<void(std::string_view)> write_;
  std::vector<Level> levels_;
  bool follows_key_ = false;
};

}  // namespace hushpage
