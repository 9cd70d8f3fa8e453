#include "checkpoint/config.h"

#include <nlohmann/json.hpp>

#include "base/bytes.h"
#include "base/fail.h"

namespace hushpage {

Config Config::of_file(const std::filesystem::path& path) {
  Config absent;
  absent.file_ = path.filename();
  if (std::error_code ignored; !exists(path, ignored)) return absent;
  const Bytes bytes =
      with_context(absent.file_, [&] { return Bytes::of_file(path, ErrorCode::model); });
  return of_text(absent.file_, bytes.view());
}

Config Config::of_text(const std::string& file, std::string_view json) {
  Config config;
  config.file_ = file;
  try {
    config.value_ = std::make_shared<nlohmann::json>(nlohmann::json::parse(json));
  } catch (const nlohmann::json::exception& error) {
    fail(ErrorCode::model, config.file_, " is damaged: ", error.what());
  }
  return config;
}

Config Config::operator[](const std::string& key) const {
  Config child;
  child.file_ = file_;
  child.key_ = key_.empty() ? key : key_ + "." + key;
  if (value_ && value_->contains(key) && !value_->at(key).is_null()) {
    child.value_ = {value_, &value_->at(key)};
  }
  return child;
}

std::vector<Config> Config::items() const {
  std::vector<Config> items;
  if (!value_) return items;
  for (const nlohmann::json& item : *value_) {
    items.push_back(*this);
    items.back().value_ = {value_, &item};
  }
  return items;
}

std::vector<std::string> Config::keys() const {
  std::vector<std::string> keys;
  if (!value_ || !value_->is_object()) return keys;
  for (const auto& member : value_->items()) keys.push_back(member.key());
  return keys;
}

bool Config::is_text() const { return value_ && value_->is_string(); }

std::size_t Config::index() const {
  constexpr std::size_t kLimit = std::size_t{1} << 24;
  if (!value_ || !value_->is_number_unsigned() || value_->get<std::size_t>() > kLimit) {
    reject(concat("must be a whole number up to ", kLimit));
  }
  return value_->get<std::size_t>();
}

std::size_t Config::size() const {
  if (index() == 0) reject("must not be 0");
  return index();
}

double Config::number() const {
  if (!value_ || !value_->is_number()) reject("must be a number");
  return value_->get<double>();
}

std::string Config::text() const {
  if (!value_ || !value_->is_string()) reject("must be a string");
  return value_->get<std::string>();
}

bool Config::flag(bool if_absent) const {
  if (!value_) return if_absent;
  if (!value_->is_boolean()) reject("must be true or false");
  return value_->get<bool>();
}

void Config::expect_text(const std::string& expected) const {
  if (value_ && text() != expected)
    reject(concat("is ", text(), "; only ", expected, " is supported"));
}

void Config::expect_flag(bool expected) const {
  if (flag(expected) != expected) reject(concat("is supported only as ", std::boolalpha, expected));
}

void Config::reject(const std::string& reason) const {
  fail(ErrorCode::model, file_, ": ", key_, " ", value_ ? reason : "is missing");
}

}  // namespace hushpage
