#pragma once

#include "codecs/image_file.h"
#include "evidence/evidence.h"
#include "hushpage/progress.h"
#include "sources/pages/page_structure.h"

namespace hushpage::pages {

/// A PDF or an image as it is, with the words that were read of its scans unseen in their places.
class SearchablePdf {
 public:
  /// With `is_archival` it is PDF/A-2, and a page that might not conform is rebuilt.
  /// `kind` is that of an image.
  SearchablePdf(PageSource& source, std::optional<ImageKind> kind, bool is_archival)
      : source_(source), kind_(kind), is_archival_(is_archival) {}

  void add(const Page& page, const evidence::Evidence& evidence);
  std::string write(const Observer& observer) const;

 private:
  struct Reading {
    bool has_sound_text = false;
    int rotation = 0;              // That sets its text upright.
    std::vector<bool> is_printed;  // For each of the evidence's words: the file has it as text.
  };

  static PageContents contents_of(const PageRecord& record, const Reading& reading);
  pdf::NewPage page_of(const PageRecord& record, const Reading& reading) const;
  pdf::NewPage image_page(const PageRecord& record, const Reading& reading) const;
  std::optional<pdf::NewPage> copied_page(const PageRecord& record, const Reading& reading) const;
  pdf::NewPage drawn_page(const PageRecord& record, const Reading& reading) const;

  PageSource& source_;
  const std::optional<ImageKind> kind_;
  const bool is_archival_;
  ScratchFile scratch_;
  PageStore pages_{scratch_};
  std::vector<Reading> readings_;
};

}  // namespace hushpage::pages
