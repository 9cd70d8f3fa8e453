// The rules of Ops. That the networks keep them is shown in models/, which runs on DeferredOps too.

#include "ops/cpu/cpu_ops.h"
#include "support/deferred_ops.h"
#include "support/helpers.h"

namespace hushpage {
namespace {

using testing::ElementsAre;
using Inputs = std::span<const Tensor>;

class OpsRules : public testing::Test {
 protected:
  Tensor integers(const std::vector<std::int32_t>& values) { return ops.upload_integers(values); }

  DeferredOps ops{make_cpu_ops(1)};
  Tensor table = ops.upload_floats(std::vector<float>{10, 11, 20, 21, 30, 31}, 2);
};

TEST_F(OpsRules, NothingIsComputedUntilAReadAndOneRecordingServesEveryInput) {
  const auto row = [&](std::int32_t index) {
    return ops.run({"row", Workload::step, {integers({index})}},
                   [&](Inputs in) { return std::vector{ops.gather(table, in[0])}; })[0];
  };
  const Tensor first = row(0);
  const Tensor last = row(2);
  EXPECT_EQ(ops.operations_computed(), 0);
  EXPECT_THAT(ops.read_floats(last), ElementsAre(30, 31));
  EXPECT_THAT(ops.read_floats(first), ElementsAre(10, 11));
  EXPECT_EQ(ops.recordings(), 1);
}

TEST_F(OpsRules, AValueThatIsNotAnInputGoesStale) {
  const auto row = [&](std::int32_t index) {
    const Tensor smuggled = integers({index});
    return ops.read_floats(
        ops.run({"row"}, [&](Inputs) { return std::vector{ops.gather(table, smuggled)}; })[0]);
  };
  EXPECT_THAT(row(0), ElementsAre(10, 11));
  EXPECT_THAT(row(2), ElementsAre(10, 11));
}

TEST_F(OpsRules, TheHostStaysOutOfAPass) {
  const auto inside = [&](const std::function<void()>& work) {
    return [&, work] {
      ops.run({"pass"}, [&](Inputs) {
        work();
        return std::vector<Tensor>();
      });
    };
  };
  EXPECT_THAT(inside([&] { ops.read_floats(table); }),
              fails_with(ErrorCode::internal, "a read happened inside"));
  EXPECT_THAT(inside([&] { integers({1}); }),
              fails_with(ErrorCode::internal, "an upload happened inside"));
}

TEST_F(OpsRules, OnlyReturnedTensorsLeaveAPass) {
  Tensor leaked;
  ops.run({"pass"}, [&](Inputs) {
    leaked = ops.reshape(table, 3);
    return std::vector<Tensor>();
  });
  EXPECT_THAT([&] { ops.read_floats(leaked); }, fails_with(ErrorCode::internal, "escaped"));
}

TEST(CpuOps, RefusesAnOperationOutsideAPass) {
  const auto ops = make_cpu_ops(1);
  const Tensor x = ops->upload_floats(std::vector<float>(6), 2);
  EXPECT_THAT([&] { ops->reshape(x, 3); }, fails_with(ErrorCode::internal, "outside a pass"));
}

TEST_F(OpsRules, AWrongShapeNamesTheOperationAndTheValue) {
  const Tensor weight = ops.upload_floats(std::vector<float>(12), 3);
  EXPECT_THAT([&] { ops.linear(table, weight); },
              fails_with(ErrorCode::internal, "linear: weight is 4x3, not 4x2"));
  EXPECT_THAT([&] { ops.reshape(table, 4); },
              fails_with(ErrorCode::internal, "reshape: 6 is not a multiple of 4"));
}

TEST_F(OpsRules, AnIndexOutsideItsTensorIsAnError) {
  const auto gather = [&] {
    ops.read_floats(ops.run({"row", Workload::step, {integers({3})}},
                            [&](Inputs in) { return std::vector{ops.gather(table, in[0])}; })[0]);
  };
  EXPECT_THAT(gather, fails_with(ErrorCode::internal, "gather: row 3 is outside 3x2"));
}

}  // namespace
}  // namespace hushpage
