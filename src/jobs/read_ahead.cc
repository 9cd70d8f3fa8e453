#include "jobs/read_ahead.h"

#include <utility>

#include "base/observe.h"

namespace hushpage {

void ReadAhead::begin_after(std::size_t index, const ConvertOptions& options) {
  constexpr std::size_t kFilesAhead = 4;
  constexpr std::uintmax_t kLargestFile = 2 << 20;
  // Pictures would be saved for a file that may never be reached.
  if (options.pictures == PictureMode::referenced || options.show_layout || observer_.on_text)
    return;
  for (std::size_t next = index + 1; next < std::min(index + 1 + kFilesAhead, files_.size());
       ++next) {
    const FileOutcome& outcome = files_[next].outcome;
    std::error_code unreadable;
    if (outcome.skipped || outcome.error || begun_.contains(next) ||
        std::filesystem::file_size(outcome.input, unreadable) > kLargestFile)
      continue;
    Begun& begun = begun_[next];
    const Observer quiet{[&begun](const Progress& progress) {
                           if (progress.stage != Stage::page_done) return;
                           begun.pages = progress.total;
                           begun.pages_done = progress.done;
                         },
                         [this] { return is_cancelled_.load(); }};
    begun.result = std::async(std::launch::async, [this, path = outcome.input, options, quiet] {
      return converter_.convert_file(path, options, quiet);
    });
  }
}

Conversion ReadAhead::wait_for(Begun& begun) {
  std::uint64_t told = 0;
  for (bool is_ready = false; !is_ready;) {
    is_ready = begun.result.wait_for(std::chrono::milliseconds(50)) == std::future_status::ready;
    if (is_cancelled(observer_)) is_cancelled_ = true;
    for (; begun.pages > 0 && told <= begun.pages_done; ++told)
      notify(observer_, {Stage::page_done, told, begun.pages});
  }
  return begun.result.get();
}

Conversion ReadAhead::convert(const JobFile& file, const ConvertOptions& options) {
  const auto index = static_cast<std::size_t>(&file - files_.data());
  if (has_used_model_) begin_after(index, options);
  if (auto begun = begun_.find(index); begun != begun_.end()) return wait_for(begun->second);
  Observer watching = observer_;
  watching.on_progress = [&](const Progress& progress) {
    if (progress.stage == Stage::vision && !std::exchange(has_used_model_, true))
      begin_after(index, options);
    notify(observer_, progress);
  };
  return converter_.convert_file(file.outcome.input, options, watching);
}

}  // namespace hushpage
