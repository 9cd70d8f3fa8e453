#pragma once

// What converting and transcribing share: files of pages, and a reader that loads when first
// needed.

#include <memory>
#include <mutex>

#include "base/bytes.h"
#include "readers/reader.h"

namespace hushpage {

/// "-" is standard input.
Bytes read_input(const std::filesystem::path& path);
Bytes take_input(std::string content);

/// `other_kinds` ends the message that refuses a file.
std::unique_ptr<PageSource> open_pages(const Bytes& file, const std::string& password,
                                       const char* other_kinds);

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
