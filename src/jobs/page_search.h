#pragma once

// The search of PDFs and images, in the same two readings as that of text files.

#include "catalog/page_reader.h"
#include "codecs/image_file.h"
#include "hushpage/redact.h"
#include "pii/finder.h"
#include "pii/recognizers/garbled.h"
#include "sources/pages/page_json.h"
#include "sources/pages/page_text.h"

namespace hushpage {

/// The next page would take back at once what each page gave up.
inline constexpr int kPagesPerTrim = 16;

/// Writing that nobody could read is covered and flagged, and leaves its page complete.
inline bool is_incomplete(const PageReport& page) {
  return page.status != PageStatus::complete && page.status != PageStatus::unread;
}

struct SearchedFile {
  pages::PageStore pages;
  pages::FileFindings findings;
  std::vector<PageReport> incomplete_pages;
  /// What the first reading left for the second, by page and passage.
  std::vector<std::vector<Range>> notes;
};

class PageSearch {
 public:
  using OnText = std::function<void(std::string_view)>;

  /// `memory` is the run's, which text files share.
  PageSearch(const pii::Finder& finder, pii::Memory& memory, const Observer& observer)
      : finder_(finder), memory_(memory), observer_(observer) {}

  SearchedFile search(const Bytes& file, const PageOptions& options, PageReader& reader,
                      const OnText& on_text);
  /// In place of a search. `findings` is a file's findings file, or a folder that holds it.
  SearchedFile load_file(const Bytes& file, const std::filesystem::path& input,
                         const std::filesystem::path& findings, const OnText& on_text);
  /// The same, from such a file's content. An error begins with `context`.
  SearchedFile load(const Bytes& file, const std::string& context, std::string_view findings,
                    const OnText& on_text);
  /// Completes the findings, once every file of the run has been searched.
  void settle(SearchedFile& file) const;

  /// With a type in place of each value that the run has found, or that the name shows itself.
  std::string safe_name(const std::string& name) const;
  bool repeats_a_value(const std::string& name) const;

 private:
  struct Pending;
  Pending read_page(PageSource& source, int number, const PageOptions& options, PageReader& reader,
                    pages::PageTextReader& texts, SearchedFile& file) const;
  Range search_text(const pages::PageText& text, const std::vector<std::size_t>& doubtful);
  void settle_text(Range note, int page, std::vector<pages::PageFinding>& findings) const;

  const pii::Finder& finder_;
  pii::Memory& memory_;
  const Observer& observer_;
  pii::NameSpellings names_;
  mutable ScratchFile scratch_;
};

/// Of a long file too, in little memory.
std::string sha256_of(const Bytes& file);

}  // namespace hushpage
