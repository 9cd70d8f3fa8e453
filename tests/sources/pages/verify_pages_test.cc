// Each test breaks one step of the writer, and expects the saved file to be refused.

#include "sources/pages/verify_pages.h"

#include <gmock/gmock.h>

#include "evidence/layer_words.h"
#include "image/paint.h"
#include "pdf/pdf_file.h"
#include "pdf/write/writer.h"
#include "sources/pages/anchors.h"
#include "sources/pages/new_pages.h"

namespace hushpage::pages {
namespace {

constexpr double kDpi = 200;
constexpr std::size_t kFirstMention = 2, kSecondMention = 6;

Bytes letter() {
  const std::string content =
      "BT /F 12 Tf 14 TL 20 70 Td (Write to edda@example.org soon.) Tj "
      "(Or use edda@example.org later.) ' (Nothing more was agreed upon.) ' ET";
  return Bytes(
      concat("%PDF-1.7\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n"
             "2 0 obj <</Type/Pages/Count 1/Kids[3 0 R]>> endobj\n"
             "3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 240 100]/Contents 4 0 R"
             "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj\n"
             "4 0 obj <</Length ",
             content.size(), ">> stream\n", content,
             "\nendstream endobj\ntrailer <</Root 1 0 R/Size 5>>\n"));
}

struct BrokenWriter : testing::Test {
  void SetUp() override {
    page = open_pdf(input, "")->render(0, {.dpi = kDpi, .reads_text = true});
    evidence::LayerWords layer = evidence::words_of_layer(std::exchange(page.layer, {}).glyphs);
    for (std::size_t i = 0; i < layer.words.size(); ++i)
      layer.words[i].box = bounds_of(layer.bands[i]);
    record = anchor_page({{1}, 240, 100}, {240, 100, {240, 100, 0}, layer.words});
    for (const std::size_t word : {kFirstMention, kSecondMention})
      findings.push_back({.text = "edda@example.org", .is_sure = true, .words = {word}});
  }

  void plan(const std::string& label = "") {
    for (const auto& finding : findings) removals.push_back({&finding, "[EMAIL_1]", label});
    cover = cover_of(record, removals);
  }
  void paint() { burn(cover.bars, page); }

  Bytes saved_file() const {
    const CoveredPage covered{record, removals, cover, page};
    pdf::NewPage saved = parts ? rebuilt_page(covered, *parts) : picture_page(covered);
    saved.elements.push_back({.role = "P", .words = stray_words});
    return Bytes(pdf::pdf_of(saved));
  }

  // Why the saved file is refused; empty if it is not.
  std::string refusal() {
    const Observer observer;
    PageVerifier verifier(policy, 1, observer);
    verifier.expect(record, removals, cover, rejected, parts.has_value());
    try {
      verifier.verify_pages(saved_file(), input, "", kDpi);
    } catch (const Error& error) {
      EXPECT_EQ(error.code(), ErrorCode::verification);
      return error.what();
    }
    return "";
  }

  pii::Policy policy = pii::Policy::parse(R"({"version": 1})");
  Bytes input = letter();
  PageImage page;
  PageRecord record;
  std::vector<Finding> findings, rejected;
  std::vector<Removal> removals;
  Cover cover;
  std::vector<pdf::NewWord> stray_words;
  std::optional<VectorPage> parts;
};

using testing::HasSubstr;

TEST_F(BrokenWriter, PassesWhenNothingIsBroken) {
  plan("EMAIL_1");
  paint();
  EXPECT_EQ(refusal(), "");
}

TEST_F(BrokenWriter, LeavesOneLightPixelUnderABar) {
  plan();
  paint();
  const Point middle = bounds_of(page.to_pixels()(cover.bars[0].outline)).centre();
  fill(page.pixels, corners_of({middle.x, middle.y, middle.x + 1, middle.y + 1}), {255, 255, 255});
  EXPECT_THAT(refusal(), HasSubstr("shows something under a bar"));
}

TEST_F(BrokenWriter, PaintsABarThatIsSeenThrough) {
  plan();
  for (const Bar& bar : cover.bars)
    fill(page.pixels, page.to_pixels()(bar.outline), {0, 0, 0}, 0.9);
  EXPECT_THAT(refusal(), HasSubstr("shows something under a bar"));
}

TEST_F(BrokenWriter, PlansABarTooHigh) {
  plan();
  cover.bars[0].outline = Affine::shift(0, -5)(cover.bars[0].outline);
  paint();
  EXPECT_THAT(refusal(), HasSubstr("ink of a removed word"));
}

TEST_F(BrokenWriter, SkipsABar) {
  plan();
  cover.bars.pop_back();
  paint();
  EXPECT_THAT(refusal(), HasSubstr("ink of a removed word"));
}

// The bars then cover the words' places exactly, so only the input can tell.
struct MisplacedWords : BrokenWriter {
  std::string refusal_after_shift(double down) {
    for (PlacedWord& word : record.words) word.corner.y += down;
    plan();
    paint();
    return refusal();
  }
};

// The bars cover whole letters, but the wrong ones.
TEST_F(MisplacedWords, ByAWholeLine) {
  EXPECT_THAT(refusal_after_shift(14), HasSubstr("ink of a removed word"));
}

// The input is a picture of the letter, so no text layer says where its words are.
struct MisplacedOnAScan : MisplacedWords {
  void SetUp() override {
    MisplacedWords::SetUp();
    cover = cover_of(record, {});
    input = saved_file();
  }
};

TEST_F(MisplacedOnAScan, NotAtAll) { EXPECT_EQ(refusal_after_shift(0), ""); }

TEST_F(MisplacedOnAScan, ByHalfALine) {
  EXPECT_THAT(refusal_after_shift(-6), HasSubstr("ink of a removed word"));
}

TEST_F(MisplacedOnAScan, OntoBlankPaper) {
  EXPECT_THAT(refusal_after_shift(45), HasSubstr("ink of a removed word"));
}

TEST_F(BrokenWriter, LeavesARemovedWordInTheTextLayer) {
  plan();
  paint();
  stray_words.push_back({"edda@example.org", corners_of({20, 80, 120, 92})});
  EXPECT_THAT(refusal(), HasSubstr("not to be kept"));
}

TEST_F(BrokenWriter, PutsTextUnderABar) {
  plan();
  paint();
  stray_words.push_back({record.words[0].text, record.words[kFirstMention].band()});
  record.words[0].is_from_model = true;  // So that it is not written twice.
  EXPECT_THAT(refusal(), HasSubstr("text under a bar"));
}

TEST_F(BrokenWriter, MissesAMentionOfASureValue) {
  findings.pop_back();
  plan();
  paint();
  EXPECT_THAT(refusal(), HasSubstr("removed elsewhere"));
  findings[0].is_sure = false;
  EXPECT_EQ(refusal(), "");
}

TEST_F(BrokenWriter, KeepsAMentionThatAReviewerOrThePolicySpares) {
  rejected = {findings.back()};
  findings.pop_back();
  plan();
  paint();
  EXPECT_EQ(refusal(), "");
  rejected.clear();
  policy = pii::Policy::parse(R"({"version": 1, "never": ["use edda@example.org"]})");
  EXPECT_EQ(refusal(), "");
}

struct BrokenRebuild : BrokenWriter {
  void SetUp() override {
    BrokenWriter::SetUp();
    plan("EMAIL_1");
    paint();
    parts = rebuilt({cover.bars[0].outline, cover.bars[1].outline});
  }
  VectorPage rebuilt(const std::vector<Quad>& bars) const {
    return open_pdf(input, "")->rebuild(0, bars, kDpi);
  }
};

TEST_F(BrokenRebuild, PassesWhenNothingIsBroken) { EXPECT_EQ(refusal(), ""); }

TEST_F(BrokenRebuild, LeavesTheLettersUnderABarAsCurves) {
  parts = rebuilt({cover.bars[0].outline});
  EXPECT_THAT(refusal(), HasSubstr("shows something under a bar"));
}

TEST_F(BrokenRebuild, LosesAFullStop) {
  VectorPage broken = parts.value_or(VectorPage());
  ASSERT_EQ(broken.glyphs.back().text, ".");
  broken.glyphs.pop_back();
  parts = broken;
  EXPECT_THAT(refusal(), HasSubstr("does not look as its source does"));
}

}  // namespace
}  // namespace hushpage::pages
