#pragma once

#include "evidence/scanner.h"
#include "pipeline/pages.h"

namespace hushpage {

struct ReadPage {
  Page page;
  PageImage image;              ///< As displayed.
  evidence::Evidence evidence;  ///< Empty if the page was not checked.
};

/// Reads a page with the chosen reader, and checks it. Threads may share one.
class PageReader {
 public:
  explicit PageReader(ReaderOptions options)
      : name_(options.reader), scanner_(options.languages), reader_(std::move(options)) {}

  /// A page that cannot be drawn or read comes back as failed.
  ReadPage read(PageSource& source, int number, const ConvertOptions& options,
                const Observer& observer);
  /// Refuses what this reader cannot do, without loading it.
  void check(const ConvertOptions& options) const;

 private:
  void fill(PageSource& source, const ConvertOptions& options, const Observer& observer,
            ReadPage& result);

  std::string name_;
  evidence::Scanner scanner_;
  LazyReader reader_;
};

}  // namespace hushpage
