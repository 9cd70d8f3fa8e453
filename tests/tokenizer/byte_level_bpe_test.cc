#include "tokenizer/byte_level_bpe.h"

#include <random>

#include "support/tiny_reference.h"
#include "text/unicode.h"

namespace hushpage {
namespace {

using Tokens = std::vector<TokenId>;

nlohmann::json tiny_tokenizer() {
  return nlohmann::json::parse(read_file(tiny_checkpoint() / "tokenizer.json"));
}

void expect_references_ids(const ByteLevelBpe& tokenizer, const char* key) {
  for (const nlohmann::json& sample : tiny_results()["tokenizer"]) {
    EXPECT_EQ(tokenizer.encode_template(sample["text"].get<std::string>()),
              sample[key].get<Tokens>())
        << sample["text"];
  }
}

TEST(ByteLevelBpe, GivesTheReferencesIds) {
  expect_references_ids(ByteLevelBpe(tiny_tokenizer().dump()), "as_template");
}

TEST(ByteLevelBpe, TextThatSpellsAControlStaysText) {
  const ByteLevelBpe tokenizer(tiny_tokenizer().dump());
  for (const nlohmann::json& sample : tiny_results()["tokenizer"]) {
    const Tokens tokens = tokenizer.encode_text(sample["text"].get<std::string>());
    EXPECT_EQ(tokens, sample["as_text"].get<Tokens>());
    EXPECT_THAT(tokens, testing::Not(testing::Contains(tokenizer.control_token("<text>"))));
  }
}

TEST(ByteLevelBpe, ReadsMergesWrittenAsStrings) {
  nlohmann::json file = tiny_tokenizer();
  for (nlohmann::json& merge : file["model"]["merges"])
    merge = merge[0].get<std::string>() + " " + merge[1].get<std::string>();
  expect_references_ids(ByteLevelBpe(file.dump()), "as_template");
}

TEST(ByteLevelBpe, SplitsDigitsIfTheFileSaysSo) {
  nlohmann::json file = tiny_tokenizer();
  file["pre_tokenizer"] = {
      {"type", "Sequence"},
      {"pretokenizers",
       {{{"type", "Digits"}, {"individual_digits", true}}, file["pre_tokenizer"]}}};
  expect_references_ids(ByteLevelBpe(file.dump()), "digits_apart");
}

TEST(ByteLevelBpe, DecodesWhatItEncodes) {
  const ByteLevelBpe tokenizer(tiny_tokenizer().dump());
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    std::string bytes(random() % 60, ' ');
    for (char& byte : bytes)
      byte = random() % 2 == 0 ? "a .\n<"[random() % 5] : static_cast<char>(random());
    const std::string text = valid_utf8(bytes);
    ASSERT_EQ(tokenizer.decode(tokenizer.encode_text(text)), text);
  }
}

TEST(ByteLevelBpe, RefusesWhatItWouldGetWrong) {
  nlohmann::json file = tiny_tokenizer();
  file["normalizer"] = {{"type", "NFC"}};
  EXPECT_THAT([&] { return ByteLevelBpe(file.dump()); },
              fails_with(ErrorCode::model, "only byte-level BPE"));
  EXPECT_THAT([] { return ByteLevelBpe("{\"model\":"); }, fails_with(ErrorCode::model, "damaged"));
}

}  // namespace
}  // namespace hushpage
