#pragma once

#include <map>
#include <span>

#include "base/bytes.h"
#include "catalog/lazy_reader.h"
#include "hushpage/ocr.h"

namespace hushpage {

class Transcriber::Engine : public LazyReader {
 public:
  using LazyReader::LazyReader;

  struct Place {
    PageSource* source;
    int index;
  };

  std::size_t batch_size_for(const OcrOptions& options);
  /// A page that fails says so in its transcript, unless it is the only one of its file.
  std::vector<Transcript> read_pages(std::span<const Place> places, Geometry geometry,
                                     const OcrOptions& options, const Observer& observer);
  std::vector<Transcript> read_all(const Bytes& file, const OcrOptions& options,
                                   const Observer& observer);
  /// Reads together those that are files of one sound page, and leaves out the others.
  std::map<std::filesystem::path, Transcript> read_single_pages(
      std::span<const std::filesystem::path> files, const OcrOptions& options,
      const Observer& observer);

 private:
  std::vector<Transcript> read_together(std::span<const Place> places, const ReadOptions& options,
                                        const Observer& observer);
};

}  // namespace hushpage
