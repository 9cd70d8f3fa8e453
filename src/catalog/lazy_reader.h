#pragma once

#include <memory>
#include <mutex>

#include "image/page_source.h"
#include "readers/reader.h"

namespace hushpage {

/// A reader whose model is fetched and loaded when it is first needed.
class LazyReader {
 public:
  explicit LazyReader(ReaderOptions options);

  const Reader& get(const Observer& observer);
  bool is_loaded();
  bool drafts() const { return options_.drafts; }
  /// Unless one was asked for, 1 until the reader is loaded.
  std::size_t batch_size(const ReadOptions& options);
  /// A page as the reader wants it. The first is drawn before any model is fetched, so that a file
  /// that cannot be drawn costs no download.
  PageImage render(PageSource& source, int index, const ReadOptions& options,
                   const Observer& observer, bool reads_text = false);

 private:
  std::shared_ptr<const Reader> load_model(const Observer& observer) const;

  ReaderOptions options_;
  std::mutex mutex_;
  std::shared_ptr<const Reader> reader_;
};

}  // namespace hushpage
