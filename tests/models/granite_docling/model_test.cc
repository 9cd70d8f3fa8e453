// The tiny seeded checkpoint against transformers, on the CPU and on deferred operations.

#include "models/granite_docling/model.h"

#include <cmath>
#include <numeric>
#include <random>
#include <thread>

#include "base/digest.h"
#include "checkpoint/checkpoint.h"
#include "models/granite_docling/prompt.h"
#include "models/granite_docling/text_decoder.h"
#include "ops/cpu/cpu_ops.h"
#include "support/deferred_ops.h"
#include "support/hostile_drafter.h"
#include "support/spoilt_ops.h"
#include "support/tested_ops.h"
#include "support/tiny_reference.h"

namespace hushpage::granite_docling {
namespace {

using Inputs = std::span<const Tensor>;
using Tokens = std::vector<TokenId>;

std::string page_instruction() { return instruction_for("page"); }
Image first_page() { return noise_page(tiny_results()["tiling"][0]); }
Tokens reference_tokens() { return tiny_results()["generation"]["tokens"]; }

TEST(Tiling, GivesTheReferencesPixelsAndPrompt) {
  const ModelConfig config = read_config(tiny_checkpoint());
  const ByteLevelBpe tokenizer(read_file(tiny_checkpoint() / "tokenizer.json"));
  for (const nlohmann::json& expected : tiny_results()["tiling"]) {
    SCOPED_TRACE(expected["width"].dump() + "x" + expected["height"].dump());
    const TiledPage page(noise_page(expected), config.tiling);
    std::string pixels;
    for (std::size_t i = 0; i < page.grid().tiles(); ++i) {
      const Image tile = page.tile(i);
      pixels.append(tile.bytes.begin(), tile.bytes.end());
    }
    EXPECT_EQ(sha256(pixels), expected["sha256"].get<std::string>());
    EXPECT_EQ(
        build_prompt(tokenizer, page.grid(), config.vision.tokens_per_tile(), page_instruction()),
        expected["prompt"].get<Tokens>());
  }
}

TEST(Tiling, CutsRealPageSizesAsPublished) {
  const auto tiles = [](std::size_t width, std::size_t height) {
    return TiledPage(Image(width, height), {2048, 512}).grid().tiles();
  };
  EXPECT_EQ(tiles(612, 792), 17);
  EXPECT_EQ(tiles(1540, 1190), 17);
  EXPECT_EQ(tiles(596, 842), 13);
  EXPECT_EQ(tiles(65535, 1), 5);
  EXPECT_EQ(tiles(1, 65535), 5);
}

TEST(Prompt, NamesStandForThePublishedInstructions) {
  EXPECT_EQ(instruction_for("table"), "Convert table to OTSL.");
  EXPECT_EQ(instruction_for("region:155,233,206,237"),
            "OCR the text in a specific location: <loc_155><loc_233><loc_206><loc_237>");
  EXPECT_EQ(instruction_for("Detect footer elements on the page."),
            "Detect footer elements on the page.");
  EXPECT_THAT([] { instruction_for("tabel"); }, fails_with(ErrorCode::usage, "unknown prompt"));
  for (const char* region :
       {"region", "region:1,2,3", "region:1,2,3,501", "region:9,2,3,4", "region:1,2,3,4,5"}) {
    EXPECT_THAT([&] { instruction_for(region); },
                fails_with(ErrorCode::usage, "LEFT,TOP,RIGHT,BOTTOM"));
  }
}

class TinyModel : public testing::TestWithParam<bool> {
 protected:
  static std::unique_ptr<Ops> make_ops(int threads) {
    return GetParam() ? std::make_unique<DeferredOps>(make_cpu_ops(threads))
                      : make_tested_ops(threads);
  }

  Tensor recorded(const std::string& name) {
    const StoredTensor& stored = layers.at(name);
    return ops->upload({stored.data, {stored.shape[0], stored.shape[1]}});
  }

  // Runs one module on the reference's own input, so that an error shows where it is made.
  // The reference's noise is about 1e-6 of its largest value.
  void expect_output(const std::string& name, std::vector<Tensor> inputs,
                     const std::function<Tensor(Inputs)>& module) {
    const Pass pass{name, Workload::bulk, std::move(inputs), cache.get()};
    const std::vector<float> got =
        ops->read_floats(ops->run(pass, [&](Inputs in) { return std::vector{module(in)}; })[0]);
    const std::vector<float> expected = ops->read_floats(recorded(name));
    float largest = 0;
    for (const float value : expected) largest = std::max(largest, std::abs(value));
    EXPECT_THAT(got, testing::Pointwise(testing::FloatNear(1e-5F * largest), expected)) << name;
  }

  std::unique_ptr<Ops> ops = make_ops(2);
  ModelConfig config = read_config(tiny_checkpoint());
  StoredTensors tensors = map_weights(tiny_checkpoint());
  StoredTensors layers =
      parse_safetensors(Bytes(read_file(tiny_checkpoint() / "expected/layers.safetensors")));
  Weights weights{*ops, tensors};
  Llama llama{weights, config.text};
  std::unique_ptr<KvCache> cache = ops->make_cache(llama.cache_shape(1));
};

TEST_P(TinyModel, VisionLayerByLayer) {
  const VisionTower tower(*ops, weights["model"], config.vision, config.text.width);
  const Tensor patches = ops->upload_floats(TiledPage(first_page(), config.tiling).patches(0),
                                            tower.embeddings.weight.columns());
  std::string previous = "vision.embeddings";
  expect_output(previous, {patches}, [&](Inputs in) { return tower.embeddings(*ops, in[0]); });
  for (std::size_t i = 0; i < tower.layers.size(); ++i) {
    const Tensor input = recorded(previous);
    previous = "vision." + std::to_string(i);
    expect_output(previous, {input},
                  [&](Inputs in) { return tower.layers[i](*ops, in[0], Precision::fine); });
  }
  expect_output("vision.norm", {recorded(previous)},
                [&](Inputs in) { return tower.final_norm(*ops, in[0]); });
  expect_output("connector", {recorded("vision.norm")},
                [&](Inputs in) { return tower.connector(*ops, in[0]); });
}

TEST_P(TinyModel, DecoderLayerByLayer) {
  std::string previous = "text.input";
  Tokens positions(recorded(previous).rows());
  const Tensor sequences = ops->upload_integers(positions);
  std::iota(positions.begin(), positions.end(), 0);
  for (const DecoderLayer& layer : llama.layers) {
    const Tensor input = recorded(previous);
    previous = "text." + std::to_string(layer.index);
    expect_output(previous, {input, sequences, ops->upload_integers(positions)},
                  [&](Inputs in) { return layer(*ops, in[0], llama.place(*ops, in[1], in[2])); });
  }
  expect_output("text.norm", {recorded(previous)},
                [&](Inputs in) { return llama.final_norm(*ops, in[0]); });
  expect_output("last_logits",
                {recorded("text.norm"), ops->upload_integers(Tokens{positions.back()})},
                [&](Inputs in) { return ops->linear(ops->gather(in[0], in[1]), llama.head); });
}

TEST_P(TinyModel, WritesTheReferencesTokensOnAnyThreads) {
  for (const int threads : {1, 2, 5}) {
    const Model model(tiny_checkpoint(), make_ops(threads));
    // Another page first, whose recordings and buffers the second must be able to reuse.
    model.read(Image(131, 77, 200), page_instruction(), 3, {});
    const Generation generation =
        model.read(first_page(), page_instruction(), reference_tokens().size(), {});
    EXPECT_EQ(generation.tokens, reference_tokens());
    EXPECT_EQ(generation.stop, StopReason::token_limit);
    EXPECT_EQ(model.tokenizer().decode(generation.tokens),
              tiny_results()["generation"]["text"].get<std::string>());
  }
}

TEST_P(TinyModel, AStepTakesSeveralRowsOfSeveralSequences) {
  const std::array<Tokens, 2> prompts = {Tokens{5, 9, 200}, Tokens{77, 3, 41, 8, 120}};
  std::array<Tokens, 2> alone;
  TextDecoder decoder(*ops, llama, 2);
  for (std::size_t s = 0; s < 2; ++s) {
    alone[s] = {decoder.prefill(s, prompts[s], -1, {})};
    for (std::size_t i = 0; i < 6; ++i) {
      alone[s].push_back(
          decoder.step(std::array{StepRow{s, prompts[s].size() + i, alone[s].back()}})[0]);
    }
    decoder.roll_back(s, prompts[s].size());
  }
  std::vector<StepRow> rows;
  Tokens expected;
  for (const std::size_t s : {1, 0}) {
    for (std::size_t i = 0; i < 6; ++i) {
      rows.push_back({s, prompts[s].size() + i, alone[s][i]});
      expected.push_back(alone[s][i + 1]);
    }
  }
  EXPECT_EQ(decoder.step(rows), expected);
}

TEST_P(TinyModel, NoDraftChangesAToken) {
  const Tokens prompt = {5, 9, 200};
  const auto write = [&](const Drafter& drafter) {
    TextDecoder decoder(*ops, llama, 1);
    const Continuation continuation{0,  prompt.size(), decoder.prefill(0, prompt, -1, {}), 280, {},
                                    {}, drafter};
    return generate(decoder, {&continuation, 1}, {}).front().tokens;
  };
  const Tokens plain = write({});
  std::mt19937 random(1);
  std::size_t steps = 0;
  const auto mostly_right = [&](std::span<const TokenId> written) {
    ++steps;
    Tokens draft(random() % 9);
    for (std::size_t i = 0; i < draft.size(); ++i) {
      draft[i] =
          plain[random() % 5 == 0 ? random() % plain.size() : (written.size() + i) % plain.size()];
    }
    return draft;
  };
  EXPECT_EQ(write(mostly_right), plain);
  EXPECT_LT(steps, plain.size() / 2);
}

TEST_P(TinyModel, PagesInABatchWithHostileDraftsGetWhatEachGetsAlone) {
  const Model model(tiny_checkpoint(), make_ops(2));
  // The last two share all of their prompt with the first, and its first tiles.
  std::array pages = {first_page(), noise_page(tiny_results()["tiling"][1]), first_page(),
                      first_page()};
  std::fill(pages[3].bytes.end() - std::ssize(pages[3].bytes) / 8, pages[3].bytes.end(), 0);
  std::vector<Request> requests;
  std::vector<Tokens> alone;
  for (const Image& page : pages) {
    Request& request = requests.emplace_back(
        Request{&page, page_instruction(),
                requests.empty() ? reference_tokens().size() : 30 * requests.size()});
    alone.push_back(model.read({&request, 1}, {}).front().tokens);
  }
  ASSERT_EQ(alone[0], reference_tokens());
  for (unsigned seed = 0; seed < 4; ++seed) {
    for (std::size_t i = 0; i < pages.size(); ++i)
      requests[i].drafter =
          hostile_drafter(alone[i], model.tokenizer().control_token("</doctag>"), seed + i);
    requests[seed].drafter = model.drafter("<text><loc_1><loc_99999><loc_></doctag><image>\xFF");
    const std::vector<Generation> together = model.read(requests, {});
    for (std::size_t i = 0; i < pages.size(); ++i) EXPECT_EQ(together[i].tokens, alone[i]) << seed;
  }
}

INSTANTIATE_TEST_SUITE_P(EachOps, TinyModel, testing::Bool(), [](const auto& is_deferred) {
  return is_deferred.param ? "Deferred" : "Direct";
});

TEST(Model, EncodesEqualTilesOnceAndReadsAnEqualPromptOnce) {
  std::size_t tiles = 0;
  std::size_t rows = 0;
  const Model model(tiny_checkpoint(), std::make_unique<SpoiltOps>([&](Ops&, Operation& operation) {
                      tiles += std::holds_alternative<op::Reshape>(operation.kind) ? 1 : 0;
                      if (std::holds_alternative<op::RotaryTable>(operation.kind))
                        rows = operation.shape.rows;
                    }));
  const Image blank(300, 300, 255);
  model.read(std::vector<Request>(2, {&blank, page_instruction(), 1}), {});
  EXPECT_EQ(tiles, 1);
  EXPECT_EQ(rows, 1);
}

TEST(Model, OnRequestOneBlankTileStandsForAll) {
  std::size_t tiles = 0;
  const Model model(tiny_checkpoint(), std::make_unique<SpoiltOps>([&](Ops&, Operation& operation) {
                      tiles += std::holds_alternative<op::Reshape>(operation.kind) ? 1 : 0;
                    }));
  // Three tiles by three of grain, with a stroke in the middle one.
  Image page(96, 96);
  std::mt19937 random(1);
  for (std::uint8_t& byte : page.bytes) byte = 230 + random() % 8;
  std::fill_n(page.at(40, 48), 16 * Image::kChannels, 0);
  for (const bool shares : {false, true}) {
    tiles = 0;
    Request request{&page, page_instruction(), 1};
    request.shares_blank_tiles = shares;
    model.read({&request, 1}, {});
    EXPECT_EQ(tiles, shares ? 3 : 10);
  }
}

TEST(Model, UsesEveryPositionAndNoMore) {
  const Model model(tiny_checkpoint(), make_cpu_ops(2));
  const nlohmann::json& expected = tiny_results()["last_positions"];
  const Generation generation =
      model.read(first_page(), std::string(expected["tildes"].get<std::size_t>(), '~'), 0, {});
  EXPECT_EQ(expected["prompt_tokens"].get<std::size_t>() + generation.tokens.size(), 8192);
  EXPECT_EQ(generation.tokens, expected["tokens"].get<Tokens>());
  EXPECT_EQ(generation.stop, StopReason::token_limit);
  EXPECT_THAT([&] { model.read(first_page(), std::string(8192, '~'), 0, {}); },
              fails_with(ErrorCode::usage, "of the model's 8192 positions"));
}

TEST(Model, FormulasAndCodeAreNeverReadCoarsely) {
  std::size_t coarse = 0;
  const Model model(tiny_checkpoint(), std::make_unique<SpoiltOps>([&](Ops&, Operation& operation) {
                      const auto* linear = std::get_if<op::Linear>(&operation.kind);
                      coarse += linear != nullptr && linear->precision == Precision::coarse ? 1 : 0;
                    }));
  const Image page = first_page();
  const auto coarse_products = [&](const char* prompt, Precision precision) {
    const Request request{.page = &page,
                          .instruction = instruction_for(prompt),
                          .max_tokens = 1,
                          .precision = precision};
    model.read({&request, 1}, {});
    return std::exchange(coarse, 0);
  };
  EXPECT_GT(coarse_products("table", Precision::coarse), 0);
  EXPECT_EQ(coarse_products("table", Precision::fine), 0);
  EXPECT_EQ(coarse_products("formula", Precision::coarse), 0);
  EXPECT_EQ(coarse_products("code", Precision::coarse), 0);
}

TEST(Model, MayBeSharedByThreads) {
  const Model model(tiny_checkpoint(), make_tested_ops(2));
  std::array<Tokens, 3> results;
  {
    std::vector<std::jthread> threads;
    threads.reserve(results.size());
    for (Tokens& result : results) {
      threads.emplace_back([&] {
        result = model.read(first_page(), page_instruction(), reference_tokens().size(), {}).tokens;
      });
    }
  }
  EXPECT_THAT(results, testing::Each(reference_tokens()));
}

}  // namespace
}  // namespace hushpage::granite_docling
