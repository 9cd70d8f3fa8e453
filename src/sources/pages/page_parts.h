#pragma once

#include "sources/pages/page_text.h"
#include "sources/source.h"

namespace hushpage::pages {

struct PagePart final : sources::Part {
  const Passage& passage() const override { return text.passage; }

  int page = 0;
  PageText text;
};

/// A file's passages, kept out of memory between the readings of a run.
class PageParts {
 public:
  explicit PageParts(ScratchFile& file) : file_(file) {}

  /// `doubtful_words` are ids of the page's words, in order.
  void add(int page, PageText text, const std::vector<std::size_t>& doubtful_words);
  std::unique_ptr<sources::PartReader> reader() const;

 private:
  class Reader;
  struct Entry {
    int page;
    Range stored;
    Passage settings;  // Without its text and fields.
  };

  ScratchFile& file_;
  std::vector<Entry> entries_;
  std::uint64_t text_bytes_ = 0;
};

}  // namespace hushpage::pages
