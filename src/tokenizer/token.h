#pragma once

#include <cstdint>
#include <vector>

#include "text/code_points.h"

namespace hushpage {

using TokenId = std::int32_t;
inline constexpr TokenId kNoToken = -1;

/// A token with the bytes of the text that it stands for.
struct PlacedToken {
  TokenId id = kNoToken;
  Range place;
  bool continues_word = false;  ///< As transformers' pipeline judges it.
};

inline std::vector<TokenId> ids_of(const std::vector<PlacedToken>& tokens) {
  std::vector<TokenId> ids;
  ids.reserve(tokens.size());
  for (const PlacedToken& token : tokens) ids.push_back(token.id);
  return ids;
}

/// The pipeline's test of `continues_word`, for vocabularies that do not mark it.
inline bool follows_without_space(std::string_view text, Range place) {
  return place.begin > 0 && text.substr(place.begin - 1, 2).find(' ') == std::string_view::npos;
}

}  // namespace hushpage
