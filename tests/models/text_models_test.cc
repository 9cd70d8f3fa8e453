// GLiNER2 and the token classifiers against their references, on seeded tiny checkpoints.

#include <cstring>

#include "checkpoint/checkpoint.h"
#include "models/gliner2/decode.h"
#include "models/gliner2/words.h"
#include "models/token_classifier/entities.h"
#include "support/deferred_ops.h"
#include "support/spoilt_ops.h"
#include "support/tested_ops.h"
#include "support/text_goldens.h"

namespace hushpage {
namespace {

namespace fs = std::filesystem;

const fs::path kGliner2 = test_data("tiny-gliner2");

const Json& gliner2_goldens() {
  static const Json goldens = read_json(kGliner2 / "goldens.json");
  return goldens;
}

std::vector<float> span_scores(const gliner2::Model& model, const Json& golden) {
  const gliner2::Schema schema = gliner2::parse_schema(golden["schema"].dump());
  std::vector<float> scores;
  model.score(
      golden["text"].get<std::string>(), schema, model.prompt_for(schema), {},
      [&](gliner2::Window window) {
        EXPECT_EQ(Json(window.tokens), golden["tokens"]) << golden["text"];
        const std::size_t words = std::exchange(window.choice_words, 0) + window.words.size();
        for (std::size_t i = 0; i < window.queries * words * window.widths; ++i) {
          const std::size_t word = i / window.widths % words;
          if (word + i % window.widths < words)
            scores.push_back(window.span_score(i / window.widths / words, word, i % window.widths));
        }
      });
  return scores;
}

double largest_error(const gliner2::Model& model) {
  double largest = 0;
  for (const Json& golden : gliner2_goldens()["scores"]) {
    const std::vector<float> scores = span_scores(model, golden);
    EXPECT_EQ(scores.size(), golden["spans"].size());
    for (std::size_t i = 0; i < std::min(scores.size(), golden["spans"].size()); ++i) {
      largest = std::max(largest, std::abs(scores[i] - golden["spans"][i].get<double>()));
    }
  }
  return largest;
}

void expect_extractions(const gliner2::Model& model, const Json& goldens) {
  ASSERT_FALSE(goldens.empty());
  for (const Json& golden : goldens) {
    const std::string text = golden["text"];
    SCOPED_TRACE(text.substr(0, 60));
    expect_alike(
        gliner2::extract(model, text, gliner2::parse_schema(golden["schema"].dump()), 0.5, {}),
        golden["result"]);
  }
}

// A copy of the tiny checkpoint, with one stored float changed.
void copy_with(const fs::path& folder, const std::string& tensor, std::size_t index, float value) {
  copy(kGliner2, folder, fs::copy_options::recursive);
  const StoredTensor stored = map_weights(kGliner2).at(tensor);
  const Bytes& file = *std::static_pointer_cast<const Bytes>(stored.owner);
  std::string bytes(file.view());
  std::memcpy(&bytes[static_cast<const char*>(stored.data) - file.view().data()] + 4 * index,
              &value, 4);
  std::ofstream(folder / kWeightsFile) << bytes;
}

TEST(Gliner2, ScoresEverySpanAsThePackageDoes) {
  EXPECT_GT(gliner2_goldens()["scores"].back()["tokens"].size(), 600);
  EXPECT_LT(largest_error({kGliner2, make_tested_ops(2)}), kScoreTolerance);
  EXPECT_LT(largest_error({kGliner2, std::make_unique<DeferredOps>(make_tested_ops(2))}),
            kScoreTolerance);
}

TEST(Gliner2, ThatTestFailsWithoutEitherPositionTerm) {
  for (const std::size_t operand : {3, 4}) {
    const auto erase_term = [&](Ops& cpu, Operation& operation) {
      if (!std::holds_alternative<op::DisentangledAttention>(operation.kind)) return;
      Tensor& table = operation.operands[operand];
      table = cpu.upload_floats(std::vector<float>(table.shape().size()), table.columns());
    };
    EXPECT_GT(largest_error({kGliner2, std::make_unique<SpoiltOps>(erase_term)}), 1e-2);
  }
}

TEST(Gliner2, ThatTestFailsWithWrongFarBucketsOrTheWrongGelu) {
  const auto flatten_far = [](Ops& cpu, Operation& operation) {
    if (!std::holds_alternative<op::DisentangledAttention>(operation.kind)) return;
    std::vector<std::int32_t> buckets = cpu.read_integers(operation.operands[5]);
    for (std::int32_t& bucket : buckets) bucket = std::min(bucket, 500);
    operation.operands[5] = cpu.upload_integers(buckets);
  };
  EXPECT_GT(largest_error({kGliner2, std::make_unique<SpoiltOps>(flatten_far)}), 1e-3);
  const auto use_tanh = [](Ops&, Operation& operation) {
    auto* linear = std::get_if<op::Linear>(&operation.kind);
    if (linear != nullptr && linear->activation == Activation::gelu)
      linear->activation = Activation::gelu_tanh;
  };
  EXPECT_GT(largest_error({kGliner2, std::make_unique<SpoiltOps>(use_tanh)}), kScoreTolerance);
}

TEST(Gliner2, ThreadsChangeNoBit) {
  const Json& golden = gliner2_goldens()["scores"].back();
  EXPECT_EQ(span_scores({kGliner2, make_tested_ops(1)}, golden),
            span_scores({kGliner2, make_tested_ops(3)}, golden));
}

TEST(Gliner2, ExtractsWhatThePackageDoes) {
  expect_extractions({kGliner2, make_tested_ops(2)}, gliner2_goldens()["extractions"]);
}

TEST(Gliner2, FollowsTheCountOfSteps) {
  for (const int count : {0, 1}) {
    const ScratchFolder folder;
    copy_with(folder.path(), "count_pred.2.bias", count, 100);
    expect_extractions({folder.path(), make_tested_ops(2)},
                       gliner2_goldens()["count " + std::to_string(count)]);
  }
}

TEST(Gliner2, DamagedWeightsAreAnErrorAndNotAnEmptyResult) {
  const ScratchFolder folder;
  copy_with(folder.path(), "span_rep.span_rep_layer.project_end.0.weight", 5, std::nanf(""));
  const gliner2::Model model(folder.path(), make_tested_ops(2));
  EXPECT_THAT(
      [&] {
        gliner2::extract(model, "Nuria", gliner2::parse_schema(R"({"entities": ["a"]})"), 0.5, {});
      },
      fails_with(ErrorCode::model, "not finite"));
}

TEST(Gliner2, WindowsOfLongWordsStayBoundedAndLeaveNoWordOut) {
  std::string text;
  for (int i = 0; i < 60; ++i) text += std::string(150, 'q') + " ";
  text += std::string(100'000, 'z');
  const gliner2::Model model(kGliner2, make_tested_ops(2));
  const gliner2::Schema schema = gliner2::parse_schema(R"({"entities": ["a"]})");
  std::size_t covered = 0;
  model.score(text, schema, model.prompt_for(schema), {}, [&](const gliner2::Window& window) {
    EXPECT_LT(window.tokens.size(), 6200);
    EXPECT_LE(window.words.front().begin, covered);
    covered = window.words.back().end;
  });
  EXPECT_GE(covered, text.size());
}

TEST(Gliner2, RefusesASchemaByItsKey) {
  for (const auto& [json, words] : std::vector<std::pair<std::string, std::string>>{
           {"{", "not valid JSON, at line 1"},
           {"{}", "needs entities"},
           {R"({"entites": []})", "the key entites is not one of"},
           {R"({"entities": ["a", "a"]})", "twice"},
           {R"({"entities": {"a": {"threshold": 2}}})", "entities.a.threshold must be a number"},
           {R"({"structures": {"entities": {"fields": [{"name": "a"}]}}})", "cannot use the name"},
       }) {
    EXPECT_THAT([text = json] { gliner2::parse_schema(text); },
                fails_with(ErrorCode::usage, words));
  }
}

class TokenClassifier : public testing::TestWithParam<std::string> {};

TEST_P(TokenClassifier, TokenizesAndTagsAsThePipelineDoes) {
  const std::map<std::string, Aggregation> aggregations = {{"simple", Aggregation::simple},
                                                           {"first", Aggregation::first},
                                                           {"max", Aggregation::max},
                                                           {"average", Aggregation::average}};
  const fs::path folder = test_data("tiny-" + GetParam());
  const token_classifier::Model model(folder, std::make_unique<DeferredOps>(make_tested_ops(2)));
  std::size_t most_windows = 0;
  for (const Json& golden : read_json(folder / "goldens.json")) {
    const std::string text = golden["text"];
    SCOPED_TRACE(text.substr(0, 60));
    EXPECT_EQ(describe(model.tokenize(text), text).dump(), golden["tokens"].dump());
    const auto windows = model.classify(text, token_classifier::kPipelineOverlap, {});
    most_windows = std::max(most_windows, windows.size());
    CodePointOffsets offsets(text);
    Json entities = Json::array();
    for (const auto& [label, place, score] :
         group_entities(windows, model.tags(), aggregations.at(golden["aggregation"]))) {
      entities.push_back({label, offsets(place.begin), offsets(place.end), score});
    }
    expect_alike(entities, golden["entities"]);
  }
  EXPECT_GT(most_windows, 2);
}

INSTANTIATE_TEST_SUITE_P(Families, TokenClassifier, testing::Values("bert", "roberta", "deberta"));

TEST(Unigram, HonoursAPrecompiledCharacterMap) {
  const Json goldens = read_json(test_data("character-map.json"));
  Json file = read_json(test_data("tiny-deberta/tokenizer.json"));
  file["normalizer"] = goldens["normalizer"];
  const Unigram tokenizer(file.dump(), false);
  for (const Json& golden : goldens["cases"]) {
    const std::string text = golden["text"];
    EXPECT_EQ(describe(tokenizer.tokenize(text), text).dump(), golden["tokens"].dump()) << text;
  }
}

}  // namespace
}  // namespace hushpage
