#include <nlohmann/json.hpp>

#include "fuzz/exercise_parsers.h"
#include "hushpage/redact.h"
#include "models/gliner2/schema.h"
#include "models/gliner2/words.h"
#include "pii/facts.h"
#include "pii/finder.h"
#include "redaction/stand_ins/stand_ins.h"
#include "redaction/stream_restorer.h"
#include "sources/text/rewriter.h"
#include "sources/text/text_file.h"
#include "text/ordered_json.h"
#include "text/unicode.h"
#include "tokenizer/unigram.h"
#include "tokenizer/word_piece.h"

namespace hushpage {
namespace {

std::size_t count_values(const sources::TextFile& file) {
  std::size_t count = 0;
  const auto reader = file.pieces();
  for (sources::Piece piece; reader->read(piece);) count += piece.values.size();
  return count;
}

void exercise_file(std::string_view bytes, const TextOptions& options) {
  static const std::array policies = {
      pii::Policy::load("hipaa"),
      pii::Policy::parse(R"({"extends": "subject-access", "keep_people": ["Nuria Velt"]})")};
  const pii::Policy& policy = policies.at(bytes.size() % policies.size());
  const pii::Finder finder(policy, {});
  const sources::TextFile file(sources::Input::of_memory(bytes), "", options);
  sources::Rewriter copier;
  sources::Rewriter redactor;
  std::string copy;
  std::string redacted;
  const auto reader = file.pieces();
  pii::Memory memory;
  pii::EarlierPassages earlier;
  for (sources::Piece piece; reader->read(piece);) {
    std::vector<sources::Edit> edits;
    const pii::Tokens tokens = finder.tokenize(piece.passage);
    std::vector<pii::Finding> findings = finder.decide(
        piece.passage, tokens, finder.search(piece.passage, tokens, memory, Observer()), memory);
    pii::add_facts(piece.passage, tokens, policy, findings, earlier);
    for (const pii::Finding& finding : findings) {
      const Range place = finding.claim.place;
      require(place.begin < place.end && (edits.empty() || edits.back().place.end <= place.begin),
              "findings are in order and apart");
      require(place.end <= piece.value_at(place.begin).text.end, "no finding leaves its cell");
      edits.push_back({place, "[X_1]"});
    }
    copy += copier.rewrite(piece, {});
    redacted += redactor.rewrite(piece, edits);
  }
  require(copy == bytes, "without edits, every byte comes back");
  require(valid_utf8(redacted) == redacted, "no edit cuts a character");
  if (file.format == TextFormat::json) {
    require(count_values({sources::Input::of_memory(redacted), "", options}) == count_values(file),
            "JSON keeps its structure");
  }
}

// The text as a value of each type, and then as an answer that holds the stand-ins.
void exercise_stand_ins(const std::string& text) {
  constexpr std::size_t kLongestValue = 60;
  static const pii::Policy policy = pii::Policy::load("default");
  redaction::Ledger ledger{.entries = {{"PERSON_1", {"person", "Nuria Velt"}}}, .secret = "fixed"};
  redaction::StandIns stand_ins(policy, ledger);
  const std::string value = valid_utf8(text.substr(0, std::min(text.find('\n'), kLongestValue)));
  std::string answer = text;
  for (std::size_t i = 0; i <= static_cast<std::size_t>(pii::TypeId::case_number); ++i) {
    const auto type = static_cast<pii::TypeId>(i);
    stand_ins.see_value(type, value, text);
    const std::string made =
        stand_ins.stand_in_for({.type = type, .text = value, .identity = lower_case(value)});
    require(made.empty() || (made != value && valid_utf8(made) == made),
            "a stand-in is another text");
    answer += made + " [PERSON_1]";
  }
  const redaction::Originals originals(ledger);
  redaction::StreamRestorer whole(originals);
  redaction::StreamRestorer bytewise(originals);
  std::string first = whole.add(answer);
  std::string second;
  for (const char& byte : answer) second += bytewise.add({&byte, 1});
  require(first + whole.finish() == second + bytewise.finish(), "parts restore as the whole does");
}

}  // namespace

void exercise_text_parsers(std::string_view bytes) {
  exercise_decoders(bytes);
  for (const TextFormat format :
       {TextFormat::markdown, TextFormat::csv, TextFormat::json, TextFormat::html}) {
    allow_refusal([&] { exercise_file(bytes, {format, "UTF-8"}); });
  }
  for (const TextFormat format : {TextFormat::csv, TextFormat::json_lines}) {
    allow_refusal([&] { exercise_file(bytes, {format, "UTF-8", {"name"}}); });
  }
  const std::string text = valid_utf8(bytes);
  for (const Range word : gliner2::split_words(text))
    require(word.size() > 0 && word.end <= text.size(), "words lie in their text");
  allow_refusal([&] {
    const nlohmann::ordered_json own = parse_ordered_json(bytes);
    require(own == nlohmann::ordered_json::parse(bytes, nullptr, true, true),
            "JSON is built as the library builds it");
  });
  allow_refusal([&] { gliner2::parse_schema(bytes); });
  allow_refusal([&] { pii::Policy::parse(bytes); });
  for (const int version : {1, 2}) allow_refusal([&] { redaction::parse_ledger(bytes, version); });
  allow_refusal([&] { redaction::parse_mapping(bytes); });
  exercise_stand_ins(text);
  allow_refusal([&] { CharacterMap(bytes).apply(AlignedText(text)); });
  allow_refusal([&] { Unigram(bytes, true).encode_template("a [P] é"); });
  allow_refusal([&] { WordPiece::of_lines("[UNK]\n" + std::string(bytes), {}).tokenize(text); });
}

}  // namespace hushpage
