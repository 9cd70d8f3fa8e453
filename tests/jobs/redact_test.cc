// Seeded properties of the redactor, through the public interface and with the rules alone.

#include "hushpage/redact.h"

#include <random>

#include "sources/text/rewriter.h"
#include "support/helpers.h"
#include "text/code_points.h"
#include "text/unicode.h"

namespace hushpage {
namespace {

// A value, between what announces it and what ends it.
struct Planted {
  std::string before, value, after;
};

const std::vector<Planted> kPlanted = {
    {"mail ", "oren.tal@example.org", ""},
    {"", "+44 20 7946 0123", ";"},
    {"card ", "۴۱۱۱ ۱۱۱۱ ۱۱۱۱ ۱۱۱۱", ";"},
    {"", "4111\u200B1111\u200B1111\u200B1111", ";"},
    {"Mrs. ", "Bethany Adeyemi", ""},
    {"Mr ", "Jorin Achterberg", ""},
    {"Frau ", "Zoe\u0308 O\u0308ztu\u0308rk", ""},
    {"Dr. ", "Achterberg", "'s"},
    {"born ", "4 March 1980", ""},
    {"Passport: ", "K4471920", ";"},
    {"at ", "14 Larkfield Road,\r\nLeeds LS6 2AB", ";"},
    {"کد ملی ", "۰۴۹۹۳۷۰۸۹۹", "؛"},
};
const std::vector<std::string> kFillers = {"and then", "😀",   "für ﬁve",   "\"so\"",  "a\\b",
                                           "but,",     "است", "\r\nwhile", "\n\nyet", "[sic]"};

struct Sample {
  std::string text;
  std::vector<Range> values;  // In code points.
};

Sample make_sample(unsigned seed, std::size_t values) {
  std::mt19937 random(seed);
  Sample sample;
  std::size_t length = 0;
  const auto append = [&](const std::string& part) {
    sample.text += part;
    return length += count_code_points(part);
  };
  for (std::size_t i = 0; i < values; ++i) {
    for (unsigned count = random() % 4; count > 0; --count)
      append(kFillers[random() % kFillers.size()] + " ");
    const Planted& planted = kPlanted[random() % kPlanted.size()];
    const std::size_t start = append(planted.before);
    sample.values.push_back({start, append(planted.value)});
    append(planted.after + " is here, ");
  }
  return sample;
}

Redactor rules_alone(const std::string& action = "placeholder") {
  return Redactor(
      {.detectors = {"none"}, .operators = {{"all", action}}, .passphrase = "open sesame"});
}

std::vector<Range> places_of(const std::vector<Finding>& findings) {
  std::vector<Range> places;
  places.reserve(findings.size());
  for (const Finding& finding : findings) places.push_back({finding.start, finding.end});
  return places;
}

TEST(Redactor, OffsetsAreThoseOfTheValues) {
  const Redactor redactor = rules_alone();
  for (unsigned seed = 0; seed < 300; ++seed) {
    const Sample sample = make_sample(seed, 6);
    ASSERT_TRUE(places_of(redactor.scan(sample.text)) == sample.values)
        << sample.text << "\n"
        << redactor.redact(sample.text);
  }
}

TEST(Redactor, OffsetsHoldAcrossThePiecesOfALongText) {
  for (unsigned seed = 0; seed < 4; ++seed) {
    const Sample sample = make_sample(seed, 12'000);
    EXPECT_TRUE(places_of(rules_alone().scan(sample.text)) == sample.values) << seed;
  }
}

TEST(Redactor, RedactingARedactedTextChangesNothing) {
  for (const char* action : {"placeholder", "mask", "hash"}) {
    const Redactor redactor = rules_alone(action);
    for (unsigned seed = 0; seed < 200; ++seed) {
      const std::string text = make_sample(seed, 6).text;
      const std::string once = redactor.redact(text);
      ASSERT_NE(once, text);
      ASSERT_EQ(redactor.redact(once), once);
    }
  }
}

TEST(Redactor, RestoringGivesEveryByteBackInEveryFormat) {
  const ScratchFolder folder;
  std::map<std::string, std::string> files;
  for (unsigned seed = 0; seed < 20; ++seed) {
    const std::string text = make_sample(seed, seed == 0 ? 5000 : 5).text;
    const std::string name = std::to_string(seed);
    const std::string json = "{\"ssn\": 536904399, \"text\" : \"" +
                             replace_all(sources::escape_json(text), "A", "\\u0041") + "\"}";
    files[name + ".txt"] = files[name + ".md"] = text;
    files[name + ".json"] = "[" + json + "]";
    files[name + ".jsonl"] = std::string(json).append("\r\n\n").append(json);
    files[name + ".csv"] =
        "\uFEFFname;note\r\nVelt, Nuria;\"" + replace_all(text, "\"", "\"\"") + "\"";
  }
  for (const auto& [name, content] : files) folder.write("in/" + name, content);
  TextBatch batch{.inputs = {folder.path() / "in"},
                  .output_folder = folder.path() / "out",
                  .vault = folder.path() / "vault"};
  for (const FileOutcome& outcome : rules_alone().redact_files(batch)) {
    ASSERT_FALSE(outcome.error) << outcome.error->what();
    EXPECT_THAT(read_file(outcome.written.at(0)),
                testing::Not(testing::ContainsRegex("chterberg|example|7946|536904399")));
  }
  batch.inputs = {batch.output_folder};
  batch.output_folder = folder.path() / "back";
  const std::vector<FileOutcome> outcomes = restore_files(batch, "open sesame");
  ASSERT_EQ(outcomes.size(), files.size());
  for (const FileOutcome& outcome : outcomes) {
    const std::string name =
        replace_all(outcome.written.at(0).filename().string(), ".restored", "");
    EXPECT_TRUE(read_file(outcome.written.at(0)) == files.at(name)) << name;
  }
}

TEST(Redactor, RefusesAFileThatChangesBetweenItsReadings) {
  const ScratchFolder folder;
  folder.write("a.txt", "Mr. Velt");
  int openings = 0;
  const Observer observer{[&](const Progress& progress) {
    if (progress.stage == Stage::file && ++openings == 2)
      folder.write("a.txt", "Dear me, Mr. Velt");
  }};
  const auto outcomes = rules_alone().redact_files(
      {.inputs = {folder.path() / "a.txt"}, .output_folder = folder.path()}, observer);
  ASSERT_TRUE(outcomes[0].error);
  EXPECT_THAT(outcomes[0].error->what(), testing::HasSubstr("changed while"));
  EXPECT_FALSE(exists(folder.path() / "a.redacted.txt"));
}

TEST(Redactor, KnownValuesActAsAnotherFileOfTheBatchWould) {
  const Redactor redactor = rules_alone();
  const MemoryFile other{"other.txt", "Dear Ms. Nuria Velt, your passport is K4471920."};
  const MemoryFile own{"own.txt", "Velt has K4471920. Ask Mr. Oren Adler. Adler and N. Velt left."};
  std::vector<Value> values;
  redactor.redact_files(
      {.contents = {other}, .on_value = [&](const Value& value) { values.push_back(value); }});
  const auto alone = [&](const KnownValues& known, const MemoryFile& file) {
    return redactor.redact_files({.contents = {file}, .known_values = known})[0].results[0].content;
  };
  const KnownValues known = std::make_shared<std::vector<Value>>(values);
  EXPECT_EQ(alone(known, own),
            "[PERSON_1] has [PASSPORT_1]. Ask Mr. [PERSON_2]. [PERSON_2] and [PERSON_1] left.");
  // A second Velt makes the bare name nobody's.
  EXPECT_EQ(alone(known, {"two.txt", "Ask Mr. Oren Velt. Nuria Velt left. Velt stays."}),
            "Ask Mr. [PERSON_1]. [PERSON_2] left. [PERSON_3] stays.");
  // What a batch found is not added to the list, and a list does not outlast its batches.
  const MemoryFile later{"later.txt", "Then Adler and Velt left."};
  EXPECT_EQ(alone(known, later), "Then Adler and [PERSON_1] left.");
  EXPECT_EQ(alone(std::make_shared<std::vector<Value>>(), later), later.content);
  EXPECT_EQ(alone(nullptr, later), later.content);
}

TEST(Redactor, CancellingLeavesNoResult) {
  const ScratchFolder folder;
  folder.write("a.txt", make_sample(1, 9000).text);
  int questions = 0;
  const Observer observer{{}, [&] { return ++questions > 12; }};
  EXPECT_THAT(
      [&] {
        rules_alone().redact_files(
            {.inputs = {folder.path() / "a.txt"}, .output_folder = folder.path()}, observer);
      },
      fails_with(ErrorCode::interrupted, "interrupted"));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

}  // namespace
}  // namespace hushpage
