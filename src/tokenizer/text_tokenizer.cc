#include "tokenizer/text_tokenizer.h"

#include <memory>

#include "base/bytes.h"
#include "checkpoint/config.h"
#include "tokenizer/byte_level_bpe.h"
#include "tokenizer/word_piece.h"

namespace hushpage {
namespace {

namespace fs = std::filesystem;

constexpr const char* kTokenizerFile = "tokenizer.json";

template <typename Parse>
auto parse_file(const fs::path& folder, const char* name, const Parse& parse) {
  return with_context(
      name, [&] { return parse(Bytes::of_file(folder / name, ErrorCode::model).view()); });
}

Config settings_of(const fs::path& folder) {
  return Config::of_file(folder / "tokenizer_config.json");
}

bool has_file(const fs::path& folder, const char* name) {
  std::error_code ignored;
  return exists(folder / name, ignored);
}

// A token's place leaves out its leading spaces.
std::vector<PlacedToken> place_bytes(const ByteLevelBpe& tokenizer, std::string_view text,
                                     bool adds_space) {
  const std::size_t added = adds_space && !text.empty() && !text.starts_with(' ') ? 1 : 0;
  std::vector<PlacedToken> tokens;
  std::size_t end = 0;
  for (const TokenId id : tokenizer.encode_text(std::string(added, ' ').append(text))) {
    const std::string_view piece = tokenizer.piece(id);
    const std::size_t spaces = std::min(piece.find_first_not_of(' '), piece.size());
    Range place{std::max(end + spaces, added) - added, end + piece.size() - added};
    end += piece.size();
    while (place.begin < place.end && is_continuation_byte(text[place.begin])) --place.begin;
    while (place.end < text.size() && is_continuation_byte(text[place.end])) ++place.end;
    // See `keep_space`.
    if (adds_space && added == 0 && tokens.empty() && spaces == 1)
      place = {0, piece.size() == 1 ? 0 : place.end};
    tokens.push_back({id, place, follows_without_space(text, place)});
  }
  return tokens;
}

}  // namespace

TextTokenizer load_bert_tokenizer(const fs::path& folder) {
  const Config settings = settings_of(folder);
  const bool lower_cases = settings["do_lower_case"].flag(true);
  const WordPiece::Options options{lower_cases, settings["strip_accents"].flag(lower_cases),
                                   settings["tokenize_chinese_chars"].flag(true)};
  const bool has_json = has_file(folder, kTokenizerFile);
  const auto pieces = std::make_shared<WordPiece>(
      parse_file(folder, has_json ? kTokenizerFile : "vocab.txt", [&](std::string_view content) {
        return (has_json ? WordPiece::of_json : WordPiece::of_lines)(content, options);
      }));
  return {[pieces](std::string_view text) { return pieces->tokenize(text); },
          pieces->id_of("[CLS]"), pieces->id_of("[SEP]")};
}

TextTokenizer load_roberta_tokenizer(const fs::path& folder) {
  const Config settings = settings_of(folder);
  settings["trim_offsets"].expect_flag(true);
  const auto pairs =
      std::make_shared<ByteLevelBpe>(parse_file(folder, kTokenizerFile, [](std::string_view json) {
        return ByteLevelBpe(json, PrefixSpace::added_by_caller);
      }));
  const bool adds_space = settings["add_prefix_space"].flag(false);
  // The reference takes the space before a window's first token for one that it added itself.
  const auto keep_space = [pairs, adds_space](std::string_view text, PlacedToken& token) {
    const std::string_view piece = pairs->piece(token.id);
    if (!adds_space || !piece.starts_with(' ') || piece.starts_with("  ") ||
        !text.substr(0, token.place.begin).ends_with(' '))
      return;
    --token.place.begin;
    if (piece.size() == 1) token.place.end = token.place.begin;
  };
  return {
      [pairs, adds_space](std::string_view text) { return place_bytes(*pairs, text, adds_space); },
      pairs->control_token("<s>"), pairs->control_token("</s>"), keep_space};
}

// The settings of such a tokenizer may ask for lower case, which the reference ignores.
TextTokenizer load_xlm_roberta_tokenizer(const fs::path& folder) {
  const auto pieces =
      std::make_shared<Unigram>(parse_file(folder, kTokenizerFile, [](std::string_view json) {
        return Unigram(json, false, Unigram::Spaces::dropped);
      }));
  return {[pieces](std::string_view text) { return pieces->tokenize(text); },
          pieces->controls().id_of("<s>"), pieces->controls().id_of("</s>")};
}

// Older files do not name their model's type, but only Unigram has this key.
bool has_unigram(const fs::path& folder) {
  return has_file(folder, kTokenizerFile) &&
         parse_file(folder, kTokenizerFile, [](std::string_view json) {
           return json.find(R"("unk_id")") != std::string_view::npos;
         });
}

Unigram load_unigram(const fs::path& folder) {
  const Config settings = settings_of(folder);
  settings["split_by_punct"].expect_flag(false);
  const bool lower_cases = settings["do_lower_case"].flag(false);
  return parse_file(folder, kTokenizerFile,
                    [&](std::string_view json) { return Unigram(json, lower_cases); });
}

TextTokenizer load_deberta_tokenizer(const fs::path& folder) {
  const auto pieces = std::make_shared<Unigram>(load_unigram(folder));
  return {[pieces](std::string_view text) { return pieces->tokenize(text); },
          pieces->controls().id_of("[CLS]"), pieces->controls().id_of("[SEP]")};
}

}  // namespace hushpage
