#pragma once

#include <algorithm>
#include <numeric>

#include "base/batcher.h"

namespace hushpage {

/// Packs the short texts of several threads into one pass of an encoder.
class TextBatches {
 public:
  /// `work` gives a result for each of its texts. Calls of one `kind` must have the same work.
  template <typename Text, typename Work>
  auto run(std::span<const Text> texts, std::string kind, const Observer& observer,
           const Work& work) {
    constexpr std::size_t kBatchBytes = 2048;
    const std::size_t bytes =
        std::accumulate(texts.begin(), texts.end(), std::size_t{0},
                        [](std::size_t sum, const Text& text) { return sum + text.size(); });
    // A long text fills its passes by itself, and would keep the others waiting.
    if (texts.empty() || bytes > kBatchBytes / 2) return work(texts, observer);

    struct Share {
      std::span<const Text> texts;
      decltype(work(texts, observer)) results;
    } own{texts};
    batcher_.run(&own, std::move(kind), bytes, kBatchBytes, observer,
                 [&](std::span<Batcher::Seat* const> seats, const Observer& everyone) {
                   std::vector<Text> all;
                   for (const Batcher::Seat* seat : seats)
                     std::ranges::copy(seat->share<Share>().texts, std::back_inserter(all));
                   auto results = work(std::span<const Text>(all), everyone);
                   auto next = std::make_move_iterator(results.begin());
                   for (const Batcher::Seat* seat : seats) {
                     auto& share = seat->share<Share>();
                     share.results.assign(next, next + std::ssize(share.texts));
                     next += std::ssize(share.texts);
                   }
                 });
    return std::move(own.results);
  }

 private:
  Batcher batcher_;
};

}  // namespace hushpage
