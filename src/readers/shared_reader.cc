// A model that several jobs use at once, whose pages are decoded together.

#include <algorithm>

#include "base/batcher.h"
#include "base/fail.h"
#include "readers/reader.h"

namespace hushpage {
namespace {

using Seats = std::span<Batcher::Seat* const>;

std::string kind_of(const char* job, const ReadOptions& options) {
  return concat(job, options.raw, options.drafts, static_cast<int>(options.geometry),
                static_cast<int>(options.precision), ' ', options.max_tokens, ' ', options.prompt);
}

// Its text goes to its own job, and it ends when that job is cancelled.
PageTask seated(const PageTask& own, Batcher::Seat& seat) {
  PageTask task = own;
  task.on_text = [&own, &seat](std::string_view text) {
    if (own.on_text)
      seat.post([on_text = own.on_text, piece = std::string(text)] { on_text(piece); });
    return !seat.is_abandoned();
  };
  return task;
}

class SharedReader final : public Reader {
 public:
  explicit SharedReader(std::unique_ptr<Reader> reader) : reader_(std::move(reader)) {}

  void read(std::span<const PageTask> tasks, const ReadOptions& options,
            const Observer& observer) const override {
    batcher_.run(&tasks, kind_of("read", options), tasks.size(), batch_size(options), observer,
                 [&](Seats seats, const Observer& everyone) {
                   std::vector<PageTask> all;
                   for (Batcher::Seat* seat : seats) {
                     for (const PageTask& task : seat->share<std::span<const PageTask>>()) {
                       task.page->blocks.clear();  // Of a batch that failed.
                       all.push_back(seated(task, *seat));
                     }
                   }
                   reader_->read(all, options, everyone);
                 });
  }

  std::vector<Transcript> transcribe_all(std::span<const Image> images, const ReadOptions& options,
                                         const Observer& observer) const override {
    Share own{images};
    batcher_.run(&own, kind_of("transcribe", options), images.size(), batch_size(options), observer,
                 [&](Seats seats, const Observer& everyone) {
                   transcribe_shares(seats, options, everyone);
                 });
    return std::move(own.transcripts);
  }

  Transcript transcribe(const Image& pixels, const ReadOptions& options,
                        const Observer& observer) const override {
    return transcribe_all({&pixels, 1}, options, observer).front();
  }
  Transcript transcribe_bucket(const qwen3_5::Patches& patches, std::size_t max_tokens,
                               const Observer& observer) const override {
    return reader_->transcribe_bucket(patches, max_tokens, observer);
  }
  Rendering rendering(const ReadOptions& options) const override {
    return reader_->rendering(options);
  }
  std::size_t batch_size(const ReadOptions& options) const override {
    return reader_->batch_size(options);
  }
  bool knows_script(std::string_view script) const override {
    return reader_->knows_script(script);
  }
  bool has_buckets() const override { return reader_->has_buckets(); }

 private:
  struct Share {
    std::span<const Image> images;
    std::vector<Transcript> transcripts;
  };

  void transcribe_shares(Seats seats, const ReadOptions& options, const Observer& observer) const {
    std::vector<Image> copies;
    for (const Batcher::Seat* seat : seats) {
      if (seats.size() > 1) std::ranges::copy(seat->share<Share>().images, back_inserter(copies));
    }
    const std::vector<Transcript> transcripts = reader_->transcribe_all(
        seats.size() > 1 ? copies : seats[0]->share<Share>().images, options, observer);
    auto next = transcripts.begin();
    for (const Batcher::Seat* seat : seats) {
      auto& share = seat->share<Share>();
      share.transcripts.assign(next, next + std::ssize(share.images));
      next += std::ssize(share.images);
    }
  }

  std::unique_ptr<Reader> reader_;
  mutable Batcher batcher_;
};

}  // namespace

std::unique_ptr<Reader> share_reader(std::unique_ptr<Reader> reader) {
  return std::make_unique<SharedReader>(std::move(reader));
}

}  // namespace hushpage
