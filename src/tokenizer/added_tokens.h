#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/fail.h"
#include "tokenizer/token.h"

namespace hushpage {

/// The control tokens of a tokenizer.json, which are split out of a template before anything else.
class AddedTokens {
 public:
  void add(std::string_view spelling, TokenId id) {
    if (!spelling.empty()) ids_.emplace(spelling, id);
  }

  /// Throws if there is no such token.
  TokenId id_of(std::string_view spelling) const {
    const auto found = ids_.find(spelling);
    if (found == ids_.end()) fail(ErrorCode::model, "its tokenizer has no ", spelling, " token");
    return found->second;
  }

  /// `encode_plain` gives the ids of each stretch between control tokens.
  template <typename Encode>
  std::vector<TokenId> encode(std::string_view text, const Encode& encode_plain) const {
    std::vector<TokenId> tokens;
    std::size_t plain_start = 0;
    const auto append_plain = [&](std::size_t end) {
      const std::vector<TokenId> plain = encode_plain(text.substr(plain_start, end - plain_start));
      tokens.insert(tokens.end(), plain.begin(), plain.end());
    };
    for (std::size_t at = 0; at < text.size();) {
      // Of the controls that start here, the longest sorts last.
      const auto control = std::find_if(ids_.rbegin(), ids_.rend(), [&](const auto& entry) {
        return text.substr(at).starts_with(entry.first);
      });
      if (control == ids_.rend()) {
        ++at;
        continue;
      }
      append_plain(at);
      tokens.push_back(control->second);
      plain_start = at += control->first.size();
    }
    append_plain(text.size());
    return tokens;
  }

 private:
  std::map<std::string, TokenId, std::less<>> ids_;
};

}  // namespace hushpage
