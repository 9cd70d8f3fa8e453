#pragma once

#include <span>

#include "catalog/lazy_reader.h"
#include "evidence/gather.h"
#include "readers/read_page.h"
#include "sandbox/scope.h"

namespace hushpage {

/// Reads pages with the chosen reader, and checks them. Threads may share one. A page that cannot
/// be drawn or read comes back as failed.
class PageReader {
 public:
  /// `ocr` says which of a page's pictures are read. With `always`, barcodes and faces are found
  /// too.
  PageReader(ReaderOptions options, evidence::Ocr ocr);

  /// Gives `take` each page in order. Other threads prepare the next ones meanwhile, and a model
  /// reads several together.
  void read_all(PageSource& source, std::span<const int> numbers, const ConvertOptions& options,
                const Observer& observer, const std::function<void(ReadPage)>& take);
  void load(const Observer& observer) {
    if (options_.reader != kTextReader) model_for({}).get(observer);
  }
  /// Refuses what this reader cannot do, without loading it.
  void check(const ConvertOptions& options) const;
  /// Whether pages are held against their evidence.
  bool checks(const ConvertOptions& options) const;

 private:
  struct Prepared;
  /// Whether a model is shown every page whole.
  bool reads_whole(const ConvertOptions& options) const;
  LazyReader& model_for(const ConvertOptions& options);
  ReadOptions reading_of(const ConvertOptions& options) const;

  /// `is_awaited` if the model has nothing else to do meanwhile.
  Prepared prepare(PageSource& source, int number, const ConvertOptions& options,
                   const sandbox::Scope::Job& job, const Observer& observer,
                   bool is_awaited = false);
  void gather(PageSource& source, const ConvertOptions& options, const Observer& observer,
              Prepared& prepared) const;
  void lay_out(PageSource& source, Prepared& prepared) const;
  Page guess(PageSource& source, int number, const Observer& observer) const;
  void run_model(std::span<Prepared> pages, const ConvertOptions& options,
                 const Observer& observer);
  const Reader& region_model(const Observer& observer);
  void read_crops(std::span<Prepared> pages, const Observer& observer);
  void read_by_regions(PageSource& source, std::span<const int> numbers,
                       const ConvertOptions& options, const Observer& observer,
                       const std::function<void(ReadPage)>& take);
  ReadPage finish(Prepared prepared, const ConvertOptions& options, const Observer& observer);

  ReaderOptions options_;
  evidence::Ocr ocr_use_;
  std::shared_ptr<const evidence::PageOcr> ocr_;
  LazyReader reader_;
  LazyReader region_reader_;  // For "auto": the same model, with fast arithmetic.
};

}  // namespace hushpage
