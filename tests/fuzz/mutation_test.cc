// A quick, seeded stand-in for `make fuzz`, with the same checks.

#include <random>

#include "fuzz/exercise_parsers.h"
#include "sources/text/rewriter.h"
#include "support/helpers.h"

namespace hushpage {
namespace {

std::vector<std::string> dictionary() {
  std::vector<std::string> words = {"\x01", "\x01", "\x01", "\xFF", "\n"};
  std::ifstream file(HUSHPAGE_TESTS_DIR "/fuzz/formats.dict");
  for (std::string line; std::getline(file, line);)
    words.push_back(line.substr(1, line.size() - 2));
  return words;
}

TEST(Parsers, SurviveRandomTags) {
  const std::vector<std::string> words = dictionary();
  ASSERT_GT(words.size(), 40);
  std::mt19937 random(1);
  for (int round = 0; round < 4000; ++round) {
    std::string input;
    for (auto count = random() % 30; count > 0; --count)
      input += random() % 4 == 0 ? "\x01" : words[random() % words.size()];
    ASSERT_NO_THROW(exercise_parsers(input)) << testing::PrintToString(input);
  }
}

TEST(Parsers, SurviveRandomPersonalData) {
  const std::vector<std::string> words = {
      "Mr",    "Velt",   "van",  "B",          "name",      "born",   "May",    "4",   "1980",
      "10115", "Street", "Apt",  "rue",        "corner of", "and",    "call",   "+44", "password",
      "card",  "پلاک",   "آقای", "[PERSON_1]", "a@b.co",    "\u0301", "\u200B", "½",   " ",
      " ",     " ",      " ",    "  ",         "\n",        "\r\n",   "\t",     ",",   ".",
      ":",     "-",      "'",    "\"",         "|",         "(",      ")",      ";"};
  std::mt19937 random(3);
  for (int round = 0; round < 6000; ++round) {
    std::string input;
    for (auto count = random() % 24; count > 0; --count) {
      input += words[random() % words.size()];
      if (random() % 2 == 0) input += ' ';
    }
    ASSERT_NO_THROW(exercise_text_parsers(input)) << testing::PrintToString(input);
  }
}

TEST(Decoders, SurviveRandomNesting) {
  const std::vector<std::string> words = {
      " ZZ , ",   "name",      "dob",       "value",    "columns",   "4471",
      "é",        "a",         " ",         "  ",       "\n",        "\r\n",
      "\t",       ",",         ";",         "|",        ":",         "=",
      "?",        "&",         "+",         "/",        "\"",        "'",
      "{",        "}",         "[",         "]",        "(",         ")",
      "{\"",      "\":",       "[[\"",      "\",\"",    "\\",        "\\n",
      "\\\"",     "\\u005A",   "\\_",       "%22",      "%5A",       "%25",
      "&amp;",    "&lt;",      "&quot;",    "&#90;",    "<",         ">",
      "/>",       "<b>",       "</b>",      "<x ",      "<x>",       "</x>",
      "<a b=\"",  "\">",       "<table>",   "<tr>",     "<td>",      "<td rowspan=2>",
      "</table>", "<dt>",      "<dd>",      "<sup>",    "<br>",      "<!--",
      "-->",      "<![CDATA[", "]]>",       "<script>", "</script>", "<?x",
      "**",       "\n> ",      "http://a/", "¹"};
  std::mt19937 random(4);
  for (int round = 0; round < 5000; ++round) {
    std::string input;
    for (auto count = random() % 30; count > 0; --count) input += words[random() % words.size()];
    if (round % 4 == 0) input = '"' + sources::escape_json(input) + '"';
    ASSERT_NO_THROW(exercise_decoders(input)) << testing::PrintToString(input);
  }
}

TEST(Parsers, SurviveDamagedFiles) {
  const std::vector<std::string> words = dictionary();
  std::mt19937 random(2);
  for (const char* name :
       {"page.doctags", "document.json", "tensors.safetensors", "tokenizer.json", "people.csv",
        "people.json", "policy.json", "schema.json", "ledger.json", "unigram.json", "page.html",
        "findings.json", "people.xml", "nested.log"}) {
    const std::string seed =
        read_file(std::filesystem::path(HUSHPAGE_TESTS_DIR "/fuzz/seeds") / name);
    for (int round = 0; round < 500; ++round) {
      std::string input = seed;
      const std::size_t at = random() % input.size();
      if (round % 2 == 0) {
        input[at] = "019-\"{}x"[random() % 8];
      } else {
        const std::size_t count = random() % 20;
        input.replace(at, count, words[random() % words.size()]);
      }
      ASSERT_NO_THROW(exercise_parsers(input)) << testing::PrintToString(input);
    }
  }
}

TEST(CompoundFiles, SurviveDamage) {
  std::mt19937 random(5);
  for (const char* name : {"word.xml", "sheet.xml", "slide.xml", "mail.mbox"}) {
    const std::string seed =
        read_file(std::filesystem::path(HUSHPAGE_TESTS_DIR "/fuzz/seeds") / name);
    for (int round = 0; round < 100; ++round) {
      // Most changes of a digit leave XML well formed, and so reach what reads it.
      std::string input = seed;
      const std::size_t at = random() % input.size();
      const std::size_t digit = std::min(input.find_first_of("0123456789", at), input.size() - 1);
      input.replace(round % 2 == 0 ? digit : at, 1,
                    std::array{"0", "-1", "99999999999", "x", "<", "\n"}[random() % 6]);
      // Each job starts a worker, which takes longer than such a file.
      setenv("HUSHPAGE_SANDBOX", round % 20 == 0 ? "on" : "off", 1);
      EXPECT_NO_THROW(exercise_compound(input)) << testing::PrintToString(input);
    }
  }
  unsetenv("HUSHPAGE_SANDBOX");
}

}  // namespace
}  // namespace hushpage
