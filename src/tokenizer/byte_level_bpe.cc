#include "tokenizer/byte_level_bpe.h"

#include <simdjson.h>
#include <unicode/regex.h>

#include <algorithm>

#include <queue>

#include "base/fail.h"
#include "text/unicode.h"
#include "tokenizer/vocabulary.h"

namespace hushpage {
namespace {

std::uint64_t pair_of(TokenId left, TokenId right) {
  return static_cast<std::uint64_t>(left) << 32 | static_cast<std::uint32_t>(right);
}

// The vocabulary spells each byte as a visible character: printable Latin-1 as itself, and the
// other 68 bytes as U+0100 onwards.
std::string bytes_of_spelling(std::string_view spelling) {
  static const std::string hidden_bytes = [] {
    std::string bytes;
    for (int byte = 0; byte < 256; ++byte) {
      if (byte <= 0x20 || (byte >= 0x7F && byte <= 0xA0) || byte == 0xAD) {
        bytes += static_cast<char>(byte);
      }
    }
    return bytes;
  }();
  std::string bytes;
  for (std::size_t i = 0; i < spelling.size(); ++i) {
    unsigned code = static_cast<unsigned char>(spelling[i]);
    if (code >= 0xE0) return std::string(spelling);  // Not in that alphabet: an added token.
    if (code >= 0x80) code = (code & 0x1F) << 6 | (spelling[++i] & 0x3F);
    if (code >= 0x100 + hidden_bytes.size()) return std::string(spelling);
    bytes += code < 0x100 ? static_cast<char>(code) : hidden_bytes[code - 0x100];
  }
  return bytes;
}

constexpr const char16_t* kWords =
    uR"('s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+)";
constexpr const char16_t* kDigitsApart = uR"(\p{N}|\P{N}+)";

std::vector<std::string> split(std::string_view text, const char16_t* pattern) {
  UErrorCode status = U_ZERO_ERROR;
  const auto input = icu::UnicodeString::fromUTF8({text.data(), static_cast<int32_t>(text.size())});
  icu::RegexMatcher matcher(pattern, input, 0, status);
  std::vector<std::string> words;
  while (U_SUCCESS(status) != 0 && matcher.find(status) != 0) {
    matcher.group(status).toUTF8String(words.emplace_back());
  }
  if (U_FAILURE(status) != 0) fail(ErrorCode::internal, "cannot split text: ", u_errorName(status));
  return words;
}

}  // namespace

// Fills a tokenizer from its file. simdjson, because 7 MB are parsed at every start.
class TokenizerFile {
 public:
  static void read(std::string_view json, PrefixSpace prefix_space, ByteLevelBpe& tokenizer) {
    simdjson::dom::parser parser;
    const simdjson::dom::element root = parser.parse(json.data(), json.size());
    TokenizerFile file(tokenizer);
    file.read_settings(root, prefix_space);
    file.read_vocabulary(root["model"]["vocab"]);
    file.read_merges(root["model"]["merges"]);
    for (const simdjson::dom::element added : root["added_tokens"].get_array()) {
      const std::string_view spelling = added["content"];
      if (spelling.empty()) continue;
      const std::uint64_t id = added["id"];
      tokenizer.set_piece(id, spelling);
      tokenizer.controls_.add(spelling, static_cast<TokenId>(id));
    }
  }

 private:
  explicit TokenizerFile(ByteLevelBpe& tokenizer) : tokenizer_(tokenizer) {}

  void read_settings(simdjson::dom::element root, PrefixSpace prefix_space) {
    const auto is = [&](const std::string& pointer, std::string_view json) {
      simdjson::dom::element value;
      return root.at_pointer(pointer).get(value) == simdjson::SUCCESS &&
             simdjson::minify(value) == json;
    };
    const std::string steps = "/pre_tokenizer/pretokenizers";
    tokenizer_.splits_digits_ = is(steps + "/0/individual_digits", "true") &&
                                root.at_pointer(steps + "/2").error() != simdjson::SUCCESS;
    const std::string words = tokenizer_.splits_digits_ ? steps + "/1" : "/pre_tokenizer";
    if (!is("/model/type", R"("BPE")") || is("/model/ignore_merges", "true") ||
        !is("/normalizer", "null") || !is(words + "/type", R"("ByteLevel")") ||
        is(words + "/use_regex", "false") ||
        (is(words + "/add_prefix_space", "true") && prefix_space == PrefixSpace::refused)) {
      fail(ErrorCode::model, "only byte-level BPE with GPT-2's word pattern is supported");
    }
  }

  void read_vocabulary(simdjson::dom::object vocabulary) {
    // Counted, since size() saturates.
    vocabulary_ = Vocabulary(std::distance(vocabulary.begin(), vocabulary.end()));
    tokenizer_.byte_tokens_.fill(kNoToken);
    for (const auto [spelling, value] : vocabulary) {
      const std::uint64_t id = value;
      const std::string bytes = bytes_of_spelling(spelling);
      tokenizer_.set_piece(id, bytes);
      vocabulary_.add(spelling, static_cast<TokenId>(id));
      if (bytes.size() == 1) {
        tokenizer_.byte_tokens_[static_cast<unsigned char>(bytes[0])] = static_cast<TokenId>(id);
      }
    }
  }

  // A merge is a pair of strings, or in older files one string with a space.
  void read_merges(simdjson::dom::array merges) {
    std::vector<ByteLevelBpe::Merge>& table = tokenizer_.merges_;
    table.reserve(merges.size());
    std::string joined;
    for (const simdjson::dom::element merge : merges) {
      std::string_view left = merge.is_array() ? merge.at(0).value() : merge;
      std::string_view right = left.substr(left.find(' ') + 1);
      if (merge.is_array()) {
        right = merge.at(1);
      } else {
        left = left.substr(0, left.find(' '));
      }
      table.push_back({pair_of(id_of(left), id_of(right)), static_cast<std::int32_t>(table.size()),
                       id_of(joined.assign(left).append(right))});
    }
    std::ranges::sort(table, {}, &ByteLevelBpe::Merge::pair);
  }

  TokenId id_of(std::string_view spelling) const {
    const TokenId id = vocabulary_.find(spelling);
    if (id == kNoToken) fail(ErrorCode::model, "a merge uses the unknown token ", spelling);
    return id;
  }

  ByteLevelBpe& tokenizer_;
  Vocabulary vocabulary_;
};

ByteLevelBpe::ByteLevelBpe(std::string_view tokenizer_json, PrefixSpace prefix_space) {
  try {
    TokenizerFile::read(tokenizer_json, prefix_space, *this);
  } catch (const simdjson::simdjson_error& error) {
    fail(ErrorCode::model, "it is damaged: ", error.what());
  }
}

void ByteLevelBpe::set_piece(std::size_t token, std::string_view bytes) {
  constexpr std::size_t kIdLimit = std::size_t{1} << 24;
  if (token >= kIdLimit) fail(ErrorCode::model, "token id ", token, " is too large");
  if (token >= extents_.size()) extents_.resize(token + 1);
  extents_[token] = {static_cast<std::uint32_t>(pieces_.size()),
                     static_cast<std::uint32_t>(bytes.size())};
  pieces_ += bytes;
}

// Joins the neighbours of lowest rank, leftmost first, until none can be joined.
void ByteLevelBpe::append_word(std::string_view word, std::vector<TokenId>& tokens) const {
  struct Symbol {
    TokenId token;
    std::size_t previous, next;  // Past the word's size if there is none.
  };
  std::vector<Symbol> symbols;
  for (const char byte : word) {  // As in the reference, a byte that has no token is passed over.
    const TokenId token = byte_tokens_[static_cast<unsigned char>(byte)];
    if (token != kNoToken) symbols.push_back({token, symbols.size() - 1, symbols.size() + 1});
  }
  const auto merge_at = [&](std::size_t left) -> const Merge* {
    if (left >= symbols.size() || symbols[left].next >= symbols.size()) return nullptr;
    const std::uint64_t pair = pair_of(symbols[left].token, symbols[symbols[left].next].token);
    const auto found = std::ranges::lower_bound(merges_, pair, {}, &Merge::pair);
    return found != merges_.end() && found->pair == pair ? &*found : nullptr;
  };
  using Candidate = std::pair<std::int32_t, std::size_t>;  // Rank, then place.
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> candidates;
  const auto consider = [&](std::size_t left) {
    if (const Merge* merge = merge_at(left)) candidates.emplace(merge->rank, left);
  };
  for (std::size_t i = 0; i < symbols.size(); ++i) consider(i);

  while (!candidates.empty()) {
    const auto [rank, left] = candidates.top();
    candidates.pop();
    const Merge* merge = merge_at(left);
    if (merge == nullptr || merge->rank != rank) continue;  // A neighbour has changed since.
    Symbol& right = symbols[symbols[left].next];
    right.token = kNoToken;
    symbols[left].token = merge->result;
    symbols[left].next = right.next;
    if (right.next < symbols.size()) symbols[right.next].previous = left;
    consider(symbols[left].previous);
    consider(left);
  }
  for (std::size_t i = 0; i < symbols.size(); i = symbols[i].next)
    tokens.push_back(symbols[i].token);
}

std::vector<TokenId> ByteLevelBpe::encode_text(std::string_view text) const {
  std::vector<TokenId> tokens;
  if (text.empty()) return tokens;  // As between two controls; compiling a pattern takes 0.1 ms.
  for (const std::string& part :
       splits_digits_ ? split(text, kDigitsApart) : std::vector{std::string(text)}) {
    for (const std::string& word : split(part, kWords)) append_word(word, tokens);
  }
  return tokens;
}

std::vector<TokenId> ByteLevelBpe::encode_template(std::string_view text) const {
  return controls_.encode(text, [&](std::string_view plain) { return encode_text(plain); });
}

std::string_view ByteLevelBpe::piece(TokenId token) const {
  if (static_cast<std::size_t>(token) >= extents_.size()) return {};
  return std::string_view(pieces_).substr(extents_[token].offset, extents_[token].size);
}

std::string ByteLevelBpe::decode(std::span<const TokenId> tokens) const {
  std::string bytes;
  for (const TokenId token : tokens) bytes += piece(token);
  return valid_utf8(bytes);
}

}  // namespace hushpage
