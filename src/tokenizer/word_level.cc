#include "tokenizer/word_level.h"

#include <simdjson.h>

namespace hushpage {

WordLevel::WordLevel(std::string_view tokenizer_json) {
  try {
    read(tokenizer_json);
  } catch (const simdjson::simdjson_error& error) {
    fail(ErrorCode::model, "it is damaged: ", error.what());
  }
}

void WordLevel::set_piece(std::uint64_t token, std::string_view spelling) {
  constexpr std::uint64_t kIdLimit = 1U << 20;
  if (token >= kIdLimit) fail(ErrorCode::model, "token id ", token, " is too large");
  if (token >= pieces_.size()) pieces_.resize(token + 1);
  pieces_[token] = spelling;
}

void WordLevel::read(std::string_view json) {
  simdjson::dom::parser parser;
  const simdjson::dom::element root = parser.parse(json.data(), json.size());
  if (root["model"]["type"].get_string().value() != "WordLevel") {
    fail(ErrorCode::model, "only a WordLevel tokenizer, as Surya's, is supported");
  }
  const simdjson::dom::object pieces = root["model"]["vocab"];
  vocabulary_ = Vocabulary(std::distance(pieces.begin(), pieces.end()));
  for (const auto [spelling, value] : pieces) {
    set_piece(value, spelling);
    vocabulary_.add(spelling, static_cast<TokenId>(value.get_uint64().value()));
  }
  unknown_ = vocabulary_.find(root["model"]["unk_token"]);
  if (unknown_ == kNoToken) fail(ErrorCode::model, "its unk_token is not in its vocabulary");
  for (const simdjson::dom::element added : root["added_tokens"].get_array()) {
    const std::string_view spelling = added["content"];
    set_piece(added["id"], added["special"].get_bool().value() ? "" : spelling);
    added_.add(spelling, static_cast<TokenId>(added["id"].get_uint64().value()));
  }
}

std::vector<TokenId> WordLevel::encode_template(std::string_view text) const {
  return added_.encode(text, [&](std::string_view plain) {
    std::vector<TokenId> tokens;
    for (Range piece; piece.begin < plain.size(); piece.begin = piece.end) {
      piece.end = plain[piece.begin] == '\n'
                      ? std::min(plain.find_first_not_of('\n', piece.begin), plain.size())
                      : code_point_at(plain, piece.begin).end;
      const TokenId id = vocabulary_.find(piece.in(plain));
      tokens.push_back(id == kNoToken ? unknown_ : id);
    }
    return tokens;
  });
}

std::string_view WordLevel::piece(TokenId token) const {
  return static_cast<std::size_t>(token) < pieces_.size() ? std::string_view(pieces_[token]) : "";
}

std::string WordLevel::decode(std::span<const TokenId> tokens) const {
  std::string text;
  for (const TokenId token : tokens) text += piece(token);
  return text;
}

}  // namespace hushpage
