#include "models/gliner2/heads.h"

namespace hushpage::gliner2 {
namespace {

std::vector<std::int32_t> counting(std::size_t first, std::size_t count, std::size_t step) {
  std::vector<std::int32_t> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = static_cast<std::int32_t>(first + i * step);
  return values;
}

}  // namespace

Mlp::Mlp(const Weights& w, std::size_t inputs, std::size_t hidden, std::size_t outputs,
         std::size_t second)
    : up(w["0"], inputs, hidden, nn::Bias::present),
      down(w[second], hidden, outputs, nn::Bias::present) {}

CountEmbedding::CountEmbedding(Ops& ops, const Weights& w, std::size_t width)
    : hidden_weight(w["gru"].bind("weight_hh_l0", {3 * width, width})),
      hidden_bias(w["gru"].bind("bias_hh_l0", {3 * width})),
      projector(w["projector"], 2 * width, 4 * width, width, 2) {
  const Tensor steps = w["pos_embedding"].bind("weight", {kSteps, width});
  const Tensor weight = w["gru"].bind("weight_ih_l0", {3 * width, width});
  const Tensor bias = w["gru"].bind("bias_ih_l0", {3 * width});
  input_gates =
      ops.run({"text.input gates", Workload::bulk, {ops.upload_integers(counting(0, kSteps, 1))}},
              [&](std::span<const Tensor> in) {
                return std::vector{ops.linear(ops.gather(steps, in[0]), weight, bias)};
              })[0];
}

std::vector<Tensor> CountEmbedding::queries(Ops& ops, const Tensor& states,
                                            std::span<const std::int32_t> rows,
                                            std::size_t steps) const {
  const Tensor labels =
      ops.run({"text.labels", Workload::bulk, {states, ops.upload_integers(rows)}},
              [&](std::span<const Tensor> in) { return std::vector{ops.gather(in[0], in[1])}; })[0];
  // Each state followed by its label: as rows of twice the length, they stand side by side.
  std::vector<std::int32_t> pairs;
  for (const std::int32_t i : counting(0, rows.size(), 1)) {
    pairs.insert(pairs.end(), {i, i + static_cast<std::int32_t>(rows.size())});
  }
  const auto advance = [&](std::span<const Tensor> in) {
    const Tensor next = ops.gru_step(ops.gather(input_gates, in[2]),
                                     ops.linear(in[0], hidden_weight, hidden_bias), in[0]);
    const Tensor paired = ops.gather(ops.concatenate(std::vector{next, in[1]}), in[3]);
    return std::vector{next, projector(ops, ops.reshape(paired, 2 * next.columns()))};
  };
  std::vector<Tensor> queries;
  Tensor state = labels;
  for (const std::int32_t step : counting(0, steps, 1)) {
    const std::vector<Tensor> out =
        ops.run({"text.step",
                 Workload::bulk,
                 {state, labels, ops.upload_integers({&step, 1}), ops.upload_integers(pairs)}},
                advance);
    state = out[0];
    queries.push_back(out[1]);
  }
  return queries;
}

SpanHead::SpanHead(Ops& ops, const Weights& w, std::size_t width, std::size_t span_widths)
    : widths(span_widths),
      project_start(w["project_start"], width, 4 * width, width, 3),
      project_end(w["project_end"], width, 4 * width, width, 3),
      first_bias(w["out_project.0"].bind("bias", {4 * width})),
      last_bias(w["out_project.3"].bind("bias", {width})) {
  const Tensor halves = w["out_project.0"].bind("weight", {4 * width, 2 * width}, width);
  const Tensor last = w["out_project.3"].bind("weight", {width, 4 * width});
  const std::vector<Tensor> parts =
      ops.run({"text.span weights",
               Workload::bulk,
               {ops.upload_integers(counting(0, 4 * width, 2)),
                ops.upload_integers(counting(1, 4 * width, 2))}},
              [&](std::span<const Tensor> in) {
                return std::vector{ops.gather(halves, in[0]), ops.gather(halves, in[1]),
                                   ops.transpose(last)};
              });
  start_share = parts[0];
  end_share = parts[1];
  last_transposed = parts[2];
}

Tensor SpanHead::logits(Ops& ops, const Tensor& states, std::span<const std::int32_t> words,
                        std::span<const Tensor> queries) const {
  Pass pass{"text.spans", Workload::bulk, {states, ops.upload_integers(words)}};
  pass.inputs.insert(pass.inputs.end(), queries.begin(), queries.end());
  return ops.run(pass, [&](std::span<const Tensor> in) {
    const Tensor x = ops.gather(in[0], in[1]);
    const Tensor starts =
        ops.linear(project_start(ops, x, Activation::relu), start_share, first_bias);
    const Tensor ends = ops.linear(project_end(ops, x, Activation::relu), end_share);
    const Tensor all = ops.concatenate(in.subspan(2));
    const Tensor offsets = ops.reshape(ops.linear(all, last_bias), all.rows());
    return std::vector{
        ops.linear(ops.span_sums(starts, ends, widths), ops.linear(all, last_transposed), offsets)};
  })[0];
}

}  // namespace hushpage::gliner2
