#pragma once

// What the jobs know of a file, whatever its kind: parts to search, and a way to write it again.
// A file that holds others gives their parts among its own. Failures give the cause alone.

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "document/passage.h"
#include "hushpage/document.h"
#include "hushpage/hidden.h"
#include "sources/finding.h"
#include "sources/result.h"

namespace hushpage::pdf {
struct NewPage;
}

namespace hushpage::sources {

/// What the search made of a part.
struct Decision {
  std::vector<Finding> findings;  ///< In order.
  bool keeps_unknown_language = false;
  /// Found, but it stays: a kept person's, one that a reviewer rejected, or one that is only
  /// flagged.
  std::vector<Finding> kept;

  template <typename Visit>
  void for_each_flagged(const Visit& visit) const {
    for (const std::vector<Finding>* list : {&findings, &kept}) {
      for (const Finding& finding : *list) {
        if (finding.flag) visit(finding, *finding.flag);
      }
    }
  }
};

/// As much of a file as is searched in one go. Each source adds its own map back to the file.
struct Part {
  enum class Kind {
    text,
    /// What a program reads, such as the names of fonts. Only a term, an e-mail address or a full
    /// name that is known from elsewhere goes from it, since a guess could break the file.
    setting,
    /// Of a saved result: its bytes as they stand, with no regard to their meaning.
    raw,
  };

  virtual ~Part() = default;
  virtual const Passage& passage() const = 0;
  /// About how many bytes of the file it holds.
  virtual std::size_t size() const { return passage().text.size(); }

  std::uint64_t bytes_done = 0, bytes_in_all = 0;  ///< For progress.
  Kind kind = Kind::text;
  bool is_on_page = false;
  std::optional<Decision> reviewed;   ///< If so, it is not searched.
  std::vector<Range> doubtful_words;  ///< OCR may have misread them.
};

class PartReader {
 public:
  virtual ~PartReader() = default;
  /// Null at the end. It may be called from another thread than the job's.
  virtual std::unique_ptr<Part> next() = 0;
};

/// What became of a file, beside its findings.
struct Coverage {
  /// For a flag that has no place.
  void flag_once(FlagReason reason) {
    if (std::ranges::count(flags, reason, &Flag::reason) == 0) flags.push_back({reason});
  }

  std::uint64_t values = 0;    ///< Removed or listed.
  std::uint64_t rejected = 0;  ///< Kept by a reviewer.
  std::vector<Flag> flags;
  std::vector<std::string> warnings;
  std::string encoding;
  int pages = 0;
  std::vector<PageReport> incomplete_pages;
  /// The pages that were to keep their text and are pictures, each with the reason.
  std::vector<std::pair<int, std::string>> picture_pages;
  std::set<std::string> ocr_engines;
  HiddenCounts hidden;
};

/// Makes results from a source's parts, which it gets in order.
class Writer {
 public:
  virtual ~Writer() = default;
  virtual void add(const Part& part, Decision decision) = 0;
  virtual Coverage finish() = 0;
};

/// What a writer asks of the redaction, and tells it.
struct Edits {
  /// Where a value stood: on a line of a text file, or under bars on its page.
  struct Place {
    std::uint64_t line = 0;
    std::vector<Box> bars;
    std::vector<std::size_t> nested;  ///< In a file within the input: its number at each depth.
    Passage::Location location;
  };

  std::function<std::string(const Finding&)> replacement_for;
  /// Optional; told of each value that has gone.
  std::function<void(const Finding&, const Place&)> on_removal;
  /// Optional; told of the file's old text for each place in a text result's UTF-8.
  std::function<void(const Finding&, std::string_view old_text, Range written)> on_change;
  std::string document_name;       ///< For a format that states one. It holds no personal data.
  std::vector<Withheld> withheld;  ///< The pages that become slips.
  /// Optional; given each page of a PDF or an image, as a PDF has it.
  std::function<void(const pdf::NewPage&)> on_page;
};

/// What a reviewer has settled, so that it is not searched for again.
struct Reviewed {
  std::function<void(std::string_view text)> on_text;
  std::function<void(std::string_view value, pii::TypeId type)> on_value;
};

class Parts {
 public:
  virtual ~Parts() = default;
  /// Every reading gives the same parts.
  virtual std::unique_ptr<PartReader> parts() const = 0;
};

class Source : public Parts {
 public:
  /// Does what is too slow to do for each reading, such as OCR. It comes before all else.
  virtual void load(const Reviewed&) {}
  /// 0 unless it is a PDF or an image.
  virtual int page_count() const { return 0; }
  /// What its review leaves out.
  virtual std::vector<Withheld> withheld() const { return {}; }

  /// Writes the findings file. With `is_one_of_many`, it takes one line.
  virtual std::unique_ptr<Writer> list(Result& result, bool is_one_of_many) const = 0;
  /// Only of a text file: lists its findings' offsets. Each line has `name`, unless that is empty.
  virtual std::unique_ptr<Writer> list_offsets(Result&, const std::string& /*name*/) const {
    return nullptr;
  }
  /// Writes the file without its findings, to a result for each of its type's extensions.
  virtual std::unique_ptr<Writer> redact(std::span<Result* const> results,
                                         const Edits& edits) const = 0;
  /// Opens a saved result afresh, to verify it. Null if `redact` does so itself, as for pixels.
  virtual std::unique_ptr<Parts> reopen(Input saved) const = 0;
};

}  // namespace hushpage::sources
