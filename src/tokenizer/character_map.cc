#include "tokenizer/character_map.h"

#include <unicode/brkiter.h>
#include <unicode/utext.h>

#include <cstring>
#include <memory>

#include "base/fail.h"

namespace hushpage {

CharacterMap::CharacterMap(std::string_view bytes) {
  std::uint32_t trie_bytes = 0;
  if (bytes.size() >= sizeof trie_bytes) std::memcpy(&trie_bytes, bytes.data(), sizeof trie_bytes);
  if (trie_bytes < 4 || trie_bytes % 4 != 0 || trie_bytes > bytes.size() - sizeof trie_bytes) {
    fail(ErrorCode::model, "its precompiled character map is damaged");
  }
  units_.resize(trie_bytes / 4);
  std::memcpy(units_.data(), bytes.data() + sizeof trie_bytes, trie_bytes);
  replacements_ = bytes.substr(sizeof trie_bytes + trie_bytes);
}

// As in the reference, the shortest prefix that the map knows replaces all the characters.
std::optional<std::string_view> CharacterMap::replacement_of(std::string_view characters) const {
  const auto children_of = [&](std::size_t node) {
    return node ^ ((units_[node] >> 10) << ((units_[node] & 0x200) >> 6));
  };
  std::size_t children = children_of(0);
  for (const char character : characters) {
    const auto byte = static_cast<unsigned char>(character);
    const std::size_t node = children ^ byte;
    if (byte == 0 || node >= units_.size() || (units_[node] & 0x800000FF) != byte) break;
    children = children_of(node);
    if ((units_[node] & 0x100) != 0 && children < units_.size()) {
      const std::size_t offset = units_[children] & 0x7FFFFFFF;
      return replacements_.c_str() + std::min(offset, replacements_.size());
    }
  }
  return std::nullopt;
}

AlignedText CharacterMap::apply(const AlignedText& source) const {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUTextPointer text(utext_openUTF8(
      nullptr, source.text.data(), static_cast<std::int64_t>(source.text.size()), &status));
  thread_local const std::unique_ptr<icu::BreakIterator> graphemes(
      icu::BreakIterator::createCharacterInstance(icu::Locale::getRoot(), status));
  if (!graphemes) fail(ErrorCode::internal, "ICU cannot split text into characters");
  graphemes->setText(text.getAlias(), status);

  constexpr std::size_t kLongestWhole = 5;  // Bytes; a longer grapheme is mapped piecemeal.
  AlignedText result;
  for (Range grapheme; grapheme.begin < source.text.size(); grapheme.begin = grapheme.end) {
    grapheme.end = static_cast<std::size_t>(graphemes->next());
    const auto whole = replacement_of(grapheme.in(source.text));
    if (whole && grapheme.size() <= kLongestWhole) {
      result.append(*whole, source, grapheme);
      continue;
    }
    for (Range part{grapheme.begin}; part.begin < grapheme.end; part.begin = part.end) {
      part.end = code_point_at(source.text, part.begin).end;
      const std::string_view character = part.in(source.text);
      result.append(replacement_of(character).value_or(character), source, part);
    }
  }
  return result;
}

}  // namespace hushpage
