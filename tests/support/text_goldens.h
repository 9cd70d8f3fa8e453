#pragma once

// What the pinned Python made of the text checkpoints: see tools/reference/text_goldens.py.

#include <nlohmann/json.hpp>

#include "support/helpers.h"
#include "tokenizer/token.h"

namespace hushpage {

using Json = nlohmann::ordered_json;

/// The reference and a right port differ by up to 6e-6; a wrong GELU gives 1e-4.
inline constexpr double kScoreTolerance = 2e-5;

inline std::filesystem::path test_data(const std::string& name) {
  return std::filesystem::path(HUSHPAGE_TESTS_DIR) / "data" / name;
}

inline Json read_json(const std::filesystem::path& path) { return Json::parse(read_file(path)); }

/// Ids with their offsets in code points.
inline Json describe(const std::vector<PlacedToken>& tokens, std::string_view text) {
  CodePointOffsets offsets(text);
  Json list = Json::array();
  for (const PlacedToken& token : tokens) {
    list.push_back({token.id, offsets(token.place.begin), offsets(token.place.end)});
  }
  return list;
}

/// The same keys in the same order, and the same values but for the tolerance of scores.
inline void expect_alike(const Json& ours, const Json& theirs, const std::string& path = "") {
  if (theirs.is_number_float() && ours.is_number()) {
    EXPECT_NEAR(ours.get<double>(), theirs.get<double>(), kScoreTolerance) << path;
  } else if (!theirs.is_structured() || ours.type() != theirs.type() ||
             ours.size() != theirs.size()) {
    EXPECT_EQ(ours.dump(), theirs.dump()) << path;
  } else {
    auto our = ours.items().begin();
    for (const auto& their : theirs.items()) {
      EXPECT_EQ(our.key(), their.key()) << path;
      expect_alike(our.value(), their.value(), path + "/" + their.key());
      ++our;
    }
  }
}

}  // namespace hushpage
