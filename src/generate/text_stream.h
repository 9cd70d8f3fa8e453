#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "generate/greedy.h"

namespace hushpage {

/// Takes text as it is written, and returns false to stop the writing.
using OnText = std::function<bool(std::string_view)>;

inline OnText text_of_page(const Observer& observer, int page) {
  if (!observer.on_text) return {};
  return [&observer, page](std::string_view text) {
    observer.on_text(page, text);
    return true;
  };
}

/// Hands on whole characters, although a token may end within one.
template <typename Tokenizer>
Watcher stream_text(const Tokenizer& tokenizer, OnText on_text) {
  if (!on_text) return {};
  return [&tokenizer, on_text = std::move(on_text),
          sent = std::size_t{0}](std::span<const TokenId> written) mutable {
    constexpr std::size_t kLongestCharacter = 4;
    const std::string text = tokenizer.decode(written.subspan(sent));
    if (text.ends_with("\uFFFD") && written.size() - sent < kLongestCharacter) return true;
    sent = written.size();
    return on_text(text);
  };
}

}  // namespace hushpage
