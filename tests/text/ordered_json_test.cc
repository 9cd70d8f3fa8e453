#include "text/ordered_json.h"

#include <nlohmann/json.hpp>

#include "support/helpers.h"

namespace hushpage {
namespace {

using Json = nlohmann::ordered_json;

TEST(OrderedJson, IsWhatTheLibraryBuilds) {
  for (const char* text : {"7", "[]", "{}", R"([null, true, -1, 2, 0.5, "a", [[]], {}] // end)",
                           R"({"z": 1, "a": {"b": [1]}, "z": [2, {"y": 3, "y": 4}], "m": 5})"})
    EXPECT_EQ(parse_ordered_json(text).dump(), Json::parse(text, nullptr, true, true).dump());
}

TEST(OrderedJson, HandsOverOnlyTheObjectsOfTheNamedList) {
  Json taken = Json::array();
  const auto take = [&](Json object) { taken.push_back(std::move(object)); };
  const Json rest = parse_ordered_json(
      R"({"a": [{"b": [{}]}], "b": [{"c": {"d": 1}}, 2, {}], "e": [{}]})", "b", take);
  EXPECT_EQ(rest.dump(), R"({"a":[{"b":[{}]}],"b":[2],"e":[{}]})");
  EXPECT_EQ(parse_ordered_json(R"({"b": {"c": {}}})", "b", take).dump(), R"({"b":{"c":{}}})");
  EXPECT_EQ(taken.dump(), R"([{"c":{"d":1}},{}])");
}

}  // namespace
}  // namespace hushpage
