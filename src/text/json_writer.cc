#include "text/json_writer.h"

#include <nlohmann/json.hpp>
#include <utility>

namespace hushpage {

JsonWriter& JsonWriter::open(std::string_view brackets, Layout layout) {
  raw_value(brackets.substr(0, 1));
  levels_.push_back({brackets[1], layout});
  return *this;
}

JsonWriter& JsonWriter::close() {
  const Level level = levels_.back();
  levels_.pop_back();
  if (level.layout == Layout::line_for_each_item && level.has_items)
    write_('\n' + std::string(levels_.size(), ' '));
  write_({&level.closer, 1});
  if (levels_.empty()) write_("\n");
  return *this;
}

JsonWriter& JsonWriter::key(std::string_view name) {
  value(name);
  write_(": ");
  follows_key_ = true;
  return *this;
}

JsonWriter& JsonWriter::value(const nlohmann::ordered_json& json) {
  return raw_value(json.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace));
}

JsonWriter& JsonWriter::raw_value(std::string_view json) {
  if (!std::exchange(follows_key_, false) && !levels_.empty()) {
    const bool is_first = !std::exchange(levels_.back().has_items, true);
    if (levels_.back().layout == Layout::line_for_each_item) {
      write_((is_first ? "\n" : ",\n") + std::string(levels_.size(), ' '));
    } else if (!is_first) {
      write_(", ");
    }
  }
  write_(json);
  return *this;
}

JsonWriter& JsonWriter::members(const nlohmann::ordered_json& object) {
  for (const auto& member : object.items()) key(member.key()).value(member.value());
  return *this;
}

}  // namespace hushpage
