#pragma once

#include <span>

#include "catalog/lazy_reader.h"
#include "evidence/page_ocr.h"
#include "readers/read_page.h"

namespace hushpage {

/// Reads pages with the chosen reader, and checks them. Threads may share one. A page that cannot
/// be drawn or read comes back as failed.
class PageReader {
 public:
  explicit PageReader(ReaderOptions options)
      : options_(options), ocr_(options.languages), reader_(std::move(options)) {}

  ReadPage read(PageSource& source, int number, const ConvertOptions& options,
                const Observer& observer);
  /// Gives `take` each page in order. A model reads several together, while another thread
  /// prepares the next.
  void read_all(PageSource& source, std::span<const int> numbers, const ConvertOptions& options,
                const Observer& observer, const std::function<void(ReadPage)>& take);
  void load(const Observer& observer) {
    if (has_model()) reader_.get(observer);
  }
  /// Refuses what this reader cannot do, without loading it.
  void check(const ConvertOptions& options) const;

 private:
  struct Prepared;
  bool has_model() const { return options_.reader != kTextReader; }
  bool checks(const ConvertOptions& options) const;
  ReadOptions reading_of(const ConvertOptions& options) const;

  Prepared prepare(PageSource& source, int number, const ConvertOptions& options,
                   const Observer& observer);
  void gather(PageSource& source, const ConvertOptions& options, const Observer& observer,
              Prepared& prepared) const;
  Page guess(PageSource& source, int number, const Observer& observer) const;
  void run_model(std::span<Prepared> pages, const ConvertOptions& options,
                 const Observer& observer);
  ReadPage finish(Prepared prepared, const ConvertOptions& options, const Observer& observer);

  ReaderOptions options_;
  evidence::PageOcr ocr_;
  LazyReader reader_;
};

}  // namespace hushpage
