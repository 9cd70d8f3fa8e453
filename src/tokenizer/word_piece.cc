#include "tokenizer/word_piece.h"

#include <simdjson.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <cctype>

#include "base/fail.h"
#include "text/unicode.h"

namespace hushpage {
namespace {

constexpr std::size_t kLongestWord = 100;

bool is_chinese(int value) {
  constexpr std::pair<int, int> kBlocks[] = {
      {0x3400, 0x4DBF},   {0x4E00, 0x9FFF},   {0xF900, 0xFAFF},   {0x20000, 0x2A6DF},
      {0x2A700, 0x2B81F}, {0x2B920, 0x2CEAF}, {0x2F800, 0x2FA1F},
  };
  return std::ranges::any_of(
      kBlocks, [&](const auto& block) { return value >= block.first && value <= block.second; });
}

bool is_dropped(int value) {
  if (value == '\t' || value == '\n' || value == '\r') return false;
  return value == 0xFFFD ||
         (U_GET_GC_MASK(value) & (U_GC_CC_MASK | U_GC_CF_MASK | U_GC_CO_MASK)) != 0;
}

bool is_punctuation(int value) {
  return value < 0x80 ? std::ispunct(value) != 0 : u_ispunct(value) != 0;
}

}  // namespace

WordPiece::WordPiece(Vocabulary vocabulary, Options options)
    : vocabulary_(std::move(vocabulary)), options_(options), unknown_(id_of("[UNK]")) {}

WordPiece WordPiece::of_lines(std::string_view lines, Options options) {
  Vocabulary vocabulary(std::ranges::count(lines, '\n') + 1);
  for (TokenId id = 0; !lines.empty(); ++id) {
    const std::size_t end = std::min(lines.find('\n'), lines.size() - 1) + 1;
    vocabulary.add(trim(lines.substr(0, end)), id);
    lines.remove_prefix(end);
  }
  return {std::move(vocabulary), options};
}

WordPiece WordPiece::of_json(std::string_view tokenizer_json, Options options) try {
  simdjson::dom::parser parser;
  const simdjson::dom::object pieces =
      parser.parse(tokenizer_json.data(), tokenizer_json.size())["model"]["vocab"];
  Vocabulary vocabulary(std::distance(pieces.begin(), pieces.end()));
  for (const auto [spelling, id] : pieces) {
    vocabulary.add(spelling, static_cast<TokenId>(id.get_uint64().value()));
  }
  return {std::move(vocabulary), options};
} catch (const simdjson::simdjson_error& error) {
  fail(ErrorCode::model, "it is damaged, or is no WordPiece tokenizer: ", error.what());
}

TokenId WordPiece::id_of(std::string_view spelling) const {
  const TokenId id = vocabulary_.find(spelling);
  if (id == kNoToken) fail(ErrorCode::model, "its tokenizer has no ", spelling, " token");
  return id;
}

AlignedText WordPiece::normalize(std::string_view text) const {
  AlignedText result;
  for (Range place; place.begin < text.size(); place.begin = place.end) {
    const CodePoint character = code_point_at(text, place.begin);
    place.end = character.end;
    if (is_dropped(character.value)) continue;
    const bool is_isolated = options_.isolates_chinese && is_chinese(character.value);
    if (is_isolated) result.append(' ', place);
    result.append(u_isUWhiteSpace(character.value) != 0 ? ' ' : character.value, place);
    if (is_isolated) result.append(' ', place);
  }
  if (options_.strips_accents) result = without_accents(result);
  return options_.lower_cases ? lower_cased(result) : result;
}

void WordPiece::append_word(std::string_view original, const AlignedText& text, Range word,
                            std::vector<PlacedToken>& tokens) const {
  const std::size_t first = tokens.size();
  bool is_known = count_code_points(word.in(text.text)) <= kLongestWord;
  std::string spelling;
  for (Range piece = word; is_known && piece.begin < word.end; piece = {piece.end, word.end}) {
    TokenId id = kNoToken;
    for (; piece.end > piece.begin; --piece.end) {
      id = vocabulary_.find(
          spelling.assign(piece.begin > word.begin ? "##" : "").append(piece.in(text.text)));
      if (id != kNoToken) break;
    }
    is_known = id != kNoToken;
    if (!is_known) break;
    // The pipeline takes a token for a word's rest if its spelling and its text differ in length.
    const Range place = text.origin_of(piece);
    tokens.push_back(
        {id, place, count_code_points(spelling) != count_code_points(place.in(original))});
  }
  if (is_known) return;
  tokens.resize(first);
  tokens.push_back({unknown_, text.origin_of(word)});
}

std::vector<PlacedToken> WordPiece::tokenize(std::string_view text) const {
  const AlignedText normal = normalize(text);
  std::vector<PlacedToken> tokens;
  std::size_t word_start = 0;
  for (std::size_t at = 0; at < normal.text.size();) {
    const auto [value, end] = code_point_at(normal.text, at);
    if (value == ' ' || is_punctuation(value)) {
      append_word(text, normal, {word_start, at}, tokens);
      if (value != ' ') append_word(text, normal, {at, end}, tokens);
      word_start = end;
    }
    at = end;
  }
  append_word(text, normal, {word_start, normal.text.size()}, tokens);
  return tokens;
}

}  // namespace hushpage
