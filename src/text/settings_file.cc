#include "text/settings_file.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/fail.h"
#include "text/ordered_json.h"

namespace hushpage {
namespace {

using Json = nlohmann::ordered_json;

std::string listed(std::initializer_list<std::string_view> words) {
  std::string list;
  for (const std::string_view word : words) list += concat(list.empty() ? "" : ", ", word);
  return list;
}

}  // namespace

Setting Setting::parse(std::string_view json, const std::string& streamed,
                       const std::function<void(const Setting&)>& take) {
  std::size_t taken = 0;
  const auto take_item = [&](Json object) {
    Setting item;
    item.value_ = std::make_shared<Json>(std::move(object));
    item.path_ = concat(streamed, ".", taken++);
    take(item);
  };
  Setting root;
  root.value_ = std::make_shared<Json>(take ? parse_ordered_json(json, streamed, take_item)
                                            : parse_ordered_json(json));
  return root;
}

bool Setting::is_object() const { return value_ && value_->is_object(); }

bool Setting::is_text() const { return value_ && value_->is_string(); }

Setting Setting::child(const Json* value, const std::string& key) const {
  Setting child;
  if (value != nullptr && !value->is_null()) child.value_ = {value_, value};
  child.path_ = path_.empty() ? key : path_ + "." + key;
  child.key_ = key;
  return child;
}

Setting Setting::operator[](const std::string& key) const {
  return child(is_object() && value_->contains(key) ? &value_->at(key) : nullptr, key);
}

std::vector<Setting> Setting::items() const {
  std::vector<Setting> items;
  if (!value_) return items;
  if (!value_->is_structured()) reject("must be a list");
  for (const auto& item : value_->items()) items.push_back(child(&item.value(), item.key()));
  return items;
}

std::vector<Setting> Setting::members() const {
  if (value_ && !is_object()) reject("must be an object");
  return items();
}

void Setting::allow_only(std::initializer_list<std::string_view> keys) const {
  if (!is_object()) reject("must be an object");
  for (const Setting& member : items()) {
    if (std::ranges::count(keys, member.key_) == 0) {
      fail(ErrorCode::usage, "the key ", member.path_, " is not one of: ", listed(keys));
    }
  }
}

std::string Setting::text() const {
  if (!is_text()) reject("must be a string");
  return value_->get<std::string>();
}

std::vector<std::string> Setting::texts() const {
  if (value_ && !value_->is_array()) reject("must be a list");
  std::vector<std::string> texts;
  for (const Setting& item : items()) texts.push_back(item.text());
  return texts;
}

std::size_t Setting::one_of(std::initializer_list<std::string_view> words) const {
  const auto* found = std::ranges::find(words, text());
  if (found == words.end()) reject("must be one of: " + listed(words));
  return found - words.begin();
}

bool Setting::flag() const {
  if (!value_ || !value_->is_boolean()) reject("must be true or false");
  return value_->get<bool>();
}

std::size_t Setting::count() const {
  if (!value_ || !value_->is_number_unsigned()) reject("must be a whole number");
  return value_->get<std::size_t>();
}

double Setting::number() const {
  if (!value_ || !value_->is_number()) reject("must be a number");
  return value_->get<double>();
}

float Setting::fraction() const {
  const double share = value_ && value_->is_number() ? number() : -1;
  if (share < 0 || share > 1) reject("must be a number from 0 to 1");
  return static_cast<float>(share);
}

void Setting::reject(const std::string& reason) const {
  fail(ErrorCode::usage, path_.empty() ? "it" : path_, " ", value_ ? reason : "is missing");
}

}  // namespace hushpage
