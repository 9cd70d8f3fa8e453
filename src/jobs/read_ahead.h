#pragma once

#include <atomic>
#include <future>
#include <map>

#include "hushpage/convert.h"
#include "jobs/file_loop.h"

namespace hushpage {

/// Converts a batch's files in order. Once one has needed the model, the next few short ones are
/// begun beside it, so that their crops meet at the model and are decoded together.
class ReadAhead {
 public:
  ReadAhead(const Converter& converter, std::span<const JobFile> files, const Observer& observer)
      : converter_(converter), files_(files), observer_(observer) {}
  ~ReadAhead() { is_cancelled_ = true; }

  /// `file` is one of the batch's.
  Conversion convert(const JobFile& file, const ConvertOptions& options);

 private:
  struct Begun {
    std::atomic<std::uint64_t> pages_done = 0, pages = 0;
    std::future<Conversion> result;
  };

  void begin_after(std::size_t index, const ConvertOptions& options);
  Conversion wait_for(Begun& begun);

  const Converter& converter_;
  std::span<const JobFile> files_;
  const Observer& observer_;
  bool has_used_model_ = false;
  std::atomic<bool> is_cancelled_ = false;
  std::map<std::size_t, Begun> begun_;  // Last, so that the threads end before what they use.
};

}  // namespace hushpage
