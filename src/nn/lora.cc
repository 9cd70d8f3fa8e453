#include "nn/lora.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <regex>
#include <set>

#include "base/fail.h"
#include "base/platform.h"
#include "nn/weights.h"
#include "ops/device.h"
#include "text/unicode.h"

namespace hushpage::nn {
namespace {

constexpr std::string_view kPrefix = "base_model.model.";
constexpr std::string_view kDown = ".lora_A.weight";
constexpr std::string_view kUp = ".lora_B.weight";

// Gives the names that transformers does, which are those that the adapter uses.
StoredTensors as_loaded(const StoredTensors& stored, const std::string& scope) {
  const bool is_bare = stored.contains("embeddings.word_embeddings.weight");
  StoredTensors tensors;
  for (const auto& [name, tensor] : stored) {
    const std::string modern =
        replace_all(replace_all(name, "Norm.gamma", "Norm.weight"), "Norm.beta", "Norm.bias");
    tensors[is_bare ? concat(scope, ".", modern) : modern] = tensor;
  }
  return tensors;
}

float scale_of(const Config& settings, const std::string& layer, std::size_t rank) {
  Config alpha = settings["lora_alpha"];
  for (const std::string& pattern : settings["alpha_pattern"].keys()) {
    try {
      if (std::regex_match(layer, std::regex(concat(R"((.*\.)?()", pattern, ")"))))
        alpha = settings["alpha_pattern"][pattern];
    } catch (const std::regex_error&) {
      settings["alpha_pattern"].reject("has a key that is no regular expression");
    }
  }
  const auto size = static_cast<double>(rank);
  return static_cast<float>(alpha.number() /
                            (settings["use_rslora"].flag(false) ? std::sqrt(size) : size));
}

Tensor row_numbers(Ops& ops, std::size_t count) {
  std::vector<std::int32_t> rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return ops.upload_integers(rows);
}

// One mapping, in huge pages where the system has them: faults would otherwise take a quarter of a
// start.
std::shared_ptr<std::byte> room_for(const StoredTensors& tensors,
                                    const std::set<std::string>& layers) {
  std::size_t bytes = 1;
  for (const std::string& layer : layers) {
    const auto found = tensors.find(layer + ".weight");
    if (found != tensors.end() && found->second.shape.size() == 2)
      bytes += found->second.shape[0] * found->second.shape[1] * sizeof(float);
  }
  return {static_cast<std::byte*>(map_memory(bytes)),
          [bytes](std::byte* at) { unmap_memory(at, bytes); }};
}

// weight + scale * up * down
Tensor merged(Ops& ops, const StoredTensors& tensors, const std::string& layer,
              const Config& settings) {
  const auto shape_of = [&](const std::string& name) {
    const auto found = tensors.find(name);
    if (found == tensors.end() || found->second.shape.size() != 2 ||
        std::ranges::count(found->second.shape, 0) > 0)
      fail(ErrorCode::model, "the adapter does not fit its base model, at ", name);
    return found->second.shape;
  };
  const std::vector<std::size_t> shape = shape_of(layer + ".weight");
  const std::size_t rank = shape_of(concat(layer, kDown)).front();
  const Weights w = Weights(ops, tensors)[layer];
  const Tensor weight = w.bind("weight", shape);
  const Tensor down = w.bind("lora_A.weight", {rank, shape[1]});
  const Tensor up = w.bind("lora_B.weight", {shape[0], rank});
  const float scale = scale_of(settings, layer, rank);
  std::vector<float> diagonal(rank * rank);
  for (std::size_t i = 0; i < rank; ++i) diagonal[i * rank + i] = scale;

  const Pass pass{
      "lora", Workload::bulk, {row_numbers(ops, shape[0]), ops.upload_floats(diagonal, rank)}};
  return ops.run(pass, [&](std::span<const Tensor> in) {
    const Tensor scaled = ops.linear(ops.gather(up, in[0]), in[1]);
    return std::vector{
        ops.linear(scaled, ops.transpose(down), {}, {.residual = ops.gather(weight, in[0])})};
  })[0];
}

}  // namespace

void check_lora(const Config& settings) {
  settings["peft_type"].expect_text("LORA");
  for (const char* key : {"use_dora", "fan_in_fan_out", "lora_bias", "use_qalora"})
    settings[key].expect_flag(false);
  for (const char* key : {"layer_replication", "alora_invocation_tokens", "arrow_config",
                          "kasa_config", "use_bdlora"}) {
    if (settings[key]) settings[key].reject("is not supported");
  }
  // Other starts, such as PiSSA's, change the base model too.
  const Config start = settings["init_lora_weights"];
  if (start.is_text() && start.text() != "gaussian" && start.text() != "eva" &&
      start.text() != "orthogonal")
    start.reject("is " + start.text() +
                 ", which changes the base model. Save the merged model instead");
}

StoredTensors merged_weights(const Checkpoint& checkpoint, const std::string& scope) {
  if (checkpoint.adapter.empty()) return map_weights(checkpoint.folder);
  const Config settings = checkpoint.config(kAdapterConfigFile);
  check_lora(settings);
  StoredTensors tensors = as_loaded(map_weights(checkpoint.folder), scope);
  const StoredTensors changes = with_context(kAdapterWeightsFile, [&] {
    return parse_safetensors(checkpoint.adapter.at(kAdapterWeightsFile));
  });
  std::set<std::string> layers;
  for (const auto& [saved, tensor] : changes) {
    const std::string name = replace_all(
        saved.substr(saved.starts_with(kPrefix) ? kPrefix.size() : 0), ".base_layer.", ".");
    // Leaving a tensor out would silently give another model.
    if (name.ends_with(kDown) || name.ends_with(kUp)) {
      layers.insert(name.substr(0, name.size() - kDown.size()));
    } else if (!tensors.contains(name) && !name.starts_with("classifier.")) {
      fail(ErrorCode::model, "the adapter has ", saved,
           ", which is not supported. Save the merged model instead");
    }
    tensors[name] = tensor;
  }
  const std::unique_ptr<Ops> cpu = make_ops({0, false, Device::cpu});
  const std::shared_ptr<std::byte> room = room_for(tensors, layers);
  std::byte* next = room.get();
  for (const std::string& layer : layers) {
    const Tensor sum = merged(*cpu, tensors, layer, settings);
    cpu->read(sum, next);
    tensors[layer + ".weight"] = {"F32", {sum.rows(), sum.columns()}, next, room};
    next += sum.shape().size() * sizeof(float);
  }
  return tensors;
}

}  // namespace hushpage::nn
