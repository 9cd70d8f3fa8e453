#include "text/ordered_json.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "base/fail.h"
#include "base/limits.h"

namespace hushpage {
namespace {

using Json = nlohmann::ordered_json;

class Builder final : public nlohmann::json_sax<Json> {
 public:
  Builder(std::string_view json, std::string_view streamed, const std::function<void(Json)>& take)
      : json_(json), streamed_(streamed), take_(take) {}

  Json result() && { return std::move(open_[0].values[0]); }

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(number_integer_t value) override { return add(value); }
  bool number_unsigned(number_unsigned_t value) override { return add(value); }
  bool number_float(number_float_t value, const string_t&) override { return add(value); }
  bool string(string_t& value) override { return add(std::move(value)); }
  bool binary(binary_t& value) override { return add(std::move(value)); }
  bool start_array(std::size_t) override { return begin(); }
  bool start_object(std::size_t) override { return begin(); }
  bool end_array() override { return add(std::move(end().values)); }

  // A repeated key keeps its first place and its last value.
  bool key(string_t& name) override {
    if (open_.size() == 2) is_streaming_ = take_ && name == streamed_;
    Container& object = open_.back();
    object.next = object.places.try_emplace(std::move(name), object.values.size()).first->second;
    return true;
  }

  bool end_object() override {
    Container ended = end();
    std::vector<const std::string*> keys(ended.places.size());
    for (const auto& [name, place] : ended.places) keys[place] = &name;
    Json::object_t members;
    members.reserve(keys.size());
    for (std::size_t i = 0; i < keys.size(); ++i)
      members.emplace_back(*keys[i], std::move(ended.values[i]));
    if (!is_streaming_ || open_.size() != 3 || !open_.back().places.empty())
      return add(std::move(members));
    take_(std::move(members));
    return true;
  }

  // The parser's own message quotes the file, whose lists may hold names.
  bool parse_error(std::size_t bytes, const std::string&, const Json::exception& error) override {
    if (dynamic_cast<const Json::out_of_range*>(&error) != nullptr)
      fail(ErrorCode::usage, "it holds a number that is too large");
    fail(ErrorCode::usage, "it is not valid JSON, at line ",
         std::ranges::count(json_.substr(0, bytes - 1), '\n') + 1);
  }

 private:
  struct Container {
    Json::array_t values;
    std::map<std::string, std::size_t> places;
    std::size_t next = SIZE_MAX;  // The place of the coming value, if that has a key.
  };

  bool begin() {
    if (open_.size() > limits::kNesting) fail(ErrorCode::usage, "it is nested too deeply");
    open_.emplace_back();
    return true;
  }

  Container end() {
    Container ended = std::move(open_.back());
    open_.pop_back();
    return ended;
  }

  bool add(Json value) {
    Container& parent = open_.back();
    (parent.next < parent.values.size() ? parent.values[parent.next]
                                        : parent.values.emplace_back()) = std::move(value);
    return true;
  }

  std::string_view json_, streamed_;
  const std::function<void(Json)>& take_;
  std::vector<Container> open_ = std::vector<Container>(1);  // The first holds the result.
  bool is_streaming_ = false;
};

}  // namespace

Json parse_ordered_json(std::string_view json, std::string_view streamed,
                        const std::function<void(Json)>& take) {
  Builder builder(json, streamed, take);
  Json::sax_parse(json, &builder, Json::input_format_t::json, true, true);
  return std::move(builder).result();
}

}  // namespace hushpage
