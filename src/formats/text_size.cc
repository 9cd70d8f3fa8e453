#include "formats/text_size.h"

#include <unicode/uchar.h>

#include <array>

#include "text/code_points.h"
#include "text/unicode.h"

namespace hushpage {
namespace {

// Counts characters, or more tokens than an embedding model's WordPiece is likely to make: one for
// three Latin letters, for two digits, and for any other character but a space.
class Counter {
 public:
  explicit Counter(const ChunkLimit& limit) : counts_tokens_(limit.counts_tokens) {}

  std::size_t add(int character) {
    if (!counts_tokens_) return ++count_;
    const bool is_latin = character < 0x250 && u_isalpha(character) != 0;
    const bool is_digit = character >= '0' && character <= '9';
    const std::size_t per_token = is_latin ? 3 : is_digit ? 2 : 1;
    run_ = per_token == per_token_ ? run_ + 1 : 0;
    per_token_ = per_token;
    return count_ += run_ % per_token == 0 && u_isUWhiteSpace(character) == 0 ? 1 : 0;
  }

 private:
  bool counts_tokens_;
  std::size_t count_ = 0, run_ = 0, per_token_ = 0;
};

enum Break { kLine, kSentence, kWord, kCharacter };

Break break_after(int character, int next) {
  const bool ends_sentence = u_hasBinaryProperty(character, UCHAR_S_TERM) != 0;
  if (character == '\n') return kLine;
  if (ends_sentence && (next == ' ' || character > 0x3000)) return kSentence;
  return character == ' ' ? kWord : kCharacter;
}

std::size_t end_of_first_part(std::string_view text, const ChunkLimit& limit) {
  std::array<std::size_t, kCharacter + 1> last{};
  Counter counter(limit);
  std::size_t at = 0;
  while (at < text.size()) {
    const auto [character, end] = code_point_at(text, at);
    if (counter.add(character) > limit.size && at > 0) break;
    at = end;
    last.at(break_after(character, at < text.size() ? text[at] : ' ')) = at;
  }
  if (at == text.size()) return at;
  for (const Break kind : {kLine, kSentence}) {
    if (last.at(kind) > at / 3) return last.at(kind);
  }
  return last[kWord] > 0 ? last[kWord] : at;
}

}  // namespace

std::size_t size_of(std::string_view text, const ChunkLimit& limit) {
  Counter counter(limit);
  std::size_t size = 0;
  for (std::size_t at = 0; at < text.size(); at = code_point_at(text, at).end)
    size = counter.add(code_point_at(text, at).value);
  return size;
}

std::vector<std::string_view> cut_to_size(std::string_view text, const ChunkLimit& limit) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    std::string_view part = text.substr(0, end_of_first_part(text, limit));
    text.remove_prefix(part.size());
    if (trim(part).empty()) continue;
    part = part.substr(0, part.find_last_not_of(" \n") + 1);
    parts.push_back(part.substr(part.find_first_not_of('\n')));
    if (text.starts_with(' ') && !text.starts_with("  ")) text.remove_prefix(1);
  }
  return parts;
}

}  // namespace hushpage
