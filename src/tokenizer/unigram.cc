#include "tokenizer/unigram.h"

#include <simdjson.h>
#include <unicode/uchar.h>

#include <algorithm>

#include "base/base64.h"

namespace hushpage {
namespace {

constexpr int kWordMark = 0x2581;
constexpr std::string_view kWordMarkBytes = "\u2581";

// A run of two or more of the characters that `is_space` accepts becomes one space.
template <typename Test>
AlignedText collapse_spaces(const AlignedText& source, const Test& is_space) {
  AlignedText result;
  bool follows_space = false;
  for (std::size_t at = 0, last_start = 0; at < source.text.size();) {
    auto [value, end] = code_point_at(source.text, at);
    if (is_space(value) && (value == '\n' || value == '\r' || value == '\t')) value = ' ';
    if (is_space(value) && follows_space) {
      result.text.resize(last_start);
      result.origins.resize(last_start);
      value = ' ';
    }
    follows_space = is_space(value);
    last_start = result.text.size();
    result.append(value, source.origins[at]);
    at = end;
  }
  return result;
}

AlignedText mark_words(const AlignedText& source) {
  AlignedText result;
  for (std::size_t at = 0; at < source.text.size();) {
    const auto [value, end] = code_point_at(source.text, at);
    if (at == 0 && value != ' ' && value != kWordMark) result.append(kWordMark, source.origins[0]);
    result.append(value == ' ' ? kWordMark : value, source.origins[at]);
    at = end;
  }
  return result;
}

AlignedText mark_split_words(const AlignedText& source) {
  AlignedText result;
  bool starts_word = true;
  for (std::size_t at = 0; at < source.text.size();) {
    const auto [value, end] = code_point_at(source.text, at);
    const bool is_space = u_isUWhiteSpace(value) != 0;
    if (!is_space && starts_word && value != kWordMark)
      result.append(kWordMark, source.origins[at]);
    if (!is_space) result.append(value, source.origins[at]);
    starts_word = is_space;
    at = end;
  }
  return result;
}

// Of the file's normalizer, the reference honours only this.
std::optional<CharacterMap> find_character_map(simdjson::dom::element root) {
  std::vector<simdjson::dom::element> steps;
  if (simdjson::dom::array list; root["normalizer"]["normalizers"].get(list) == simdjson::SUCCESS) {
    for (const simdjson::dom::element step : list) steps.push_back(step);
  } else if (simdjson::dom::element step; root["normalizer"].get(step) == simdjson::SUCCESS) {
    steps.push_back(step);
  }
  for (const simdjson::dom::element& step : steps) {
    if (std::string_view map; step["precompiled_charsmap"].get(map) == simdjson::SUCCESS) {
      return CharacterMap(decode_base64(map));
    }
  }
  return std::nullopt;
}

}  // namespace

Unigram::Unigram(std::string_view tokenizer_json, bool lower_cases, Spaces spaces)
    : lower_cases_(lower_cases), spaces_(spaces) {
  try {
    read(tokenizer_json);
  } catch (const simdjson::simdjson_error& error) {
    fail(ErrorCode::model, "it is damaged, or is no Unigram tokenizer: ", error.what());
  }
}

void Unigram::read(std::string_view json) {
  simdjson::dom::parser parser;
  const simdjson::dom::element root = parser.parse(json.data(), json.size());
  const simdjson::dom::array pieces = root["model"]["vocab"];
  // Counted, since size() saturates.
  vocabulary_ = Vocabulary(std::distance(pieces.begin(), pieces.end()));
  for (const simdjson::dom::element piece : pieces) {
    vocabulary_.add(piece.at(0), static_cast<TokenId>(scores_.size()));
    scores_.push_back(piece.at(1));
  }
  const std::uint64_t unknown = root["model"]["unk_id"];
  if (unknown >= scores_.size()) fail(ErrorCode::model, "its unk_id is not in its vocabulary");
  unknown_ = static_cast<TokenId>(unknown);
  unknown_score_ = std::ranges::min(scores_) - 10;
  character_map_ = find_character_map(root);
  for (const simdjson::dom::element added : root["added_tokens"].get_array()) {
    controls_.add(added["content"], static_cast<TokenId>(added["id"].get_uint64().value()));
  }
}

AlignedText Unigram::normalize(std::string_view text) const {
  AlignedText result(text);
  if (lower_cases_) result = lower_cased(result);
  if (spaces_ == Spaces::dropped) return character_map_ ? character_map_->apply(result) : result;
  if (character_map_) {
    return collapse_spaces(stripped_right(character_map_->apply(result)),
                           [](int value) { return value == ' '; });
  }
  return stripped_right(
      composed(collapse_spaces(result, [](int value) { return u_isUWhiteSpace(value) != 0; })));
}

// The split with the largest total score. Of two equal ones, the first found stays.
void Unigram::append_word(const AlignedText& text, Range word,
                          std::vector<PlacedToken>& tokens) const {
  struct Path {
    double score = 0;
    std::size_t last_start = 0;
    TokenId last = kNoToken;
  };
  const std::string_view bytes = word.in(text.text);
  std::vector<Path> best(bytes.size() + 1);
  for (std::size_t start = 0; start < bytes.size(); start = code_point_at(bytes, start).end) {
    const std::size_t first_end = code_point_at(bytes, start).end;
    const std::size_t last_end = std::max(first_end, start + vocabulary_.longest());
    for (std::size_t end = first_end; end <= std::min(last_end, bytes.size()); ++end) {
      if (end < bytes.size() && is_continuation_byte(bytes[end])) continue;
      const TokenId id = vocabulary_.find(bytes.substr(start, end - start));
      if (id == kNoToken && end != first_end) continue;
      const double score = best[start].score + (id == kNoToken ? unknown_score_ : scores_[id]);
      if (best[end].last == kNoToken || score > best[end].score) {
        best[end] = {score, start, id == kNoToken ? unknown_ : id};
      }
    }
  }
  const std::size_t first = tokens.size();
  for (std::size_t end = bytes.size(); end > 0; end = best[end].last_start) {
    const Range place = text.origin_of({word.begin + best[end].last_start, word.begin + end});
    if (best[end].last == unknown_ && tokens.size() > first && tokens.back().id == unknown_) {
      tokens.back().place.begin = place.begin;
    } else {
      tokens.push_back({best[end].last, place});
    }
  }
  std::reverse(tokens.begin() + static_cast<std::ptrdiff_t>(first), tokens.end());
}

std::vector<PlacedToken> Unigram::tokenize(std::string_view text) const {
  const AlignedText marked =
      (spaces_ == Spaces::kept ? mark_words : mark_split_words)(normalize(text));
  std::vector<PlacedToken> tokens;
  for (Range word; word.begin < marked.text.size(); word.begin = word.end) {
    word.end = std::min(marked.text.find(kWordMarkBytes, word.begin + 1), marked.text.size());
    append_word(marked, word, tokens);
  }
  for (PlacedToken& token : tokens) {
    token.continues_word = token.id != unknown_ && follows_without_space(text, token.place);
  }
  return tokens;
}

std::vector<TokenId> Unigram::encode_template(std::string_view text) const {
  return controls_.encode(text, [&](std::string_view plain) { return ids_of(tokenize(plain)); });
}

}  // namespace hushpage
