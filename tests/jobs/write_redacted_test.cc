// Each test breaks the writer of a text file, and expects its result to be refused.

#include "jobs/write_redacted.h"

#include <unistd.h>

#include "hushpage/redact.h"
#include "sources/text/text_source.h"
#include "support/helpers.h"

namespace hushpage {
namespace {

using Findings = std::vector<sources::Finding>;
using Fault = std::function<void(Findings&)>;

class FaultyWriter final : public sources::Writer {
 public:
  FaultyWriter(std::unique_ptr<Writer> sound, Fault fault)
      : sound_(std::move(sound)), fault_(std::move(fault)) {}
  void add(const sources::Part& part, sources::Decision decision) override {
    fault_(decision.findings);
    sound_->add(part, std::move(decision));
  }
  sources::Coverage finish() override { return sound_->finish(); }

 private:
  std::unique_ptr<Writer> sound_;
  Fault fault_;
};

class FaultySource final : public sources::Source {
 public:
  FaultySource(std::unique_ptr<Source> sound, Fault fault)
      : sound_(std::move(sound)), fault_(std::move(fault)) {}
  std::unique_ptr<sources::PartReader> parts() const override { return sound_->parts(); }
  std::unique_ptr<sources::Writer> list(sources::Result& result,
                                        bool is_one_of_many) const override {
    return sound_->list(result, is_one_of_many);
  }
  std::unique_ptr<sources::Writer> redact(std::span<sources::Result* const> results,
                                          const sources::Edits& edits) const override {
    return std::make_unique<FaultyWriter>(sound_->redact(results, edits), fault_);
  }
  std::unique_ptr<sources::Parts> reopen(sources::Input saved) const override {
    return sound_->reopen(std::move(saved));
  }

 private:
  std::unique_ptr<Source> sound_;
  Fault fault_;
};

void redact_with(const std::string& name, const std::string& content, const Fault& fault) {
  const pii::Policy policy = pii::Policy::load("default");
  const pii::Finder finder(policy, {});
  const Observer observer;
  const TextBatch batch;
  sources::Context context{batch.pages, policy, observer};
  const sources::File file{sources::Input::of_memory(content), name};
  FaultySource source(sources::adapter_for(file).open(file, context), fault);
  Search search(finder, {}, 1, observer);
  redaction::Replacer replacer(policy, "");
  sources::Result result;
  write_redacted(source, search, search.search(source), replacer, {}, std::array{&result});
}

TEST(WriteRedacted, RefusesAResultThatKeepsAnyOneFinding) {
  // "May" and "4471" also stand where they rightly stay.
  const std::map<std::string, std::string> files = {
      {"a.txt",
       "Mrs May came on 3 May 2020. PIN: 4471. It costs 4471 euros. Write to e@example.org."},
      {"a.csv", "name,note\n\"Velt, Nuria\",\"Velt said \"\"call +1 415-555-0147\"\"\"\n"},
      {"a.json",
       R"({"name": "Zo\u00eb \u00d6zt\u00fcrk", "ssn": 536904399, "a": "e\u0040example.org"})"},
  };
  for (const auto& file : files) {
    std::size_t count = 0;
    redact_with(file.first, file.second, [&](Findings& findings) { count += findings.size(); });
    ASSERT_EQ(count, 3) << file.first;
    for (std::size_t kept = 0; kept < count; ++kept) {
      std::size_t seen = 0;
      const Fault keep_one = [&](Findings& findings) {
        std::erase_if(findings, [&](const sources::Finding&) { return seen++ == kept; });
      };
      EXPECT_THAT([&] { redact_with(file.first, file.second, keep_one); },
                  fails_with(ErrorCode::verification, "still holds a value"))
          << file.first << kept;
    }
  }
}

// The result has no name yet, so it is found among the open files of the process.
void overwrite_open_file_in(const std::filesystem::path& folder, std::string_view content) {
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
    std::error_code ignored;
    if (read_symlink(entry.path(), ignored).parent_path() != folder) continue;
    ASSERT_EQ(pwrite(std::stoi(entry.path().filename()), content.data(), content.size(), 0),
              std::ssize(content));
  }
}

TEST(WriteRedacted, ReadsTheSavedFileAndSavesNothingIfThatFails) {
  if (!std::filesystem::exists("/proc/self/fd")) GTEST_SKIP() << "it needs Linux's /proc";
  for (const char* damage : {R"(["e@example.org"])", "}"}) {
    const ScratchFolder folder;
    folder.write("a.json", R"(["e@example.org", "and some more words"])");
    const std::filesystem::path out = canonical(folder.path()) / "out";
    const Observer observer{[&](const Progress& progress) {
      if (progress.stage == Stage::verify) overwrite_open_file_in(out, damage);
    }};
    const auto outcomes =
        Redactor({.detectors = {"none"}})
            .redact_files({.inputs = {folder.path() / "a.json"}, .output_folder = out}, observer);
    EXPECT_EQ(exit_code_of(outcomes), 7);
    EXPECT_STREQ(verdict_of(outcomes[0]), "failed");
    EXPECT_TRUE(is_empty(out));
  }
}

}  // namespace
}  // namespace hushpage
