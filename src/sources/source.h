#pragma once

// What the jobs know of a file, whatever its kind: parts to search, and a way to write it again.
// A file that holds others gives their parts among its own. Failures give the cause alone.

#include <functional>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "document/passage.h"
#include "hushpage/document.h"
#include "sources/finding.h"
#include "sources/result.h"

namespace hushpage::sources {

/// As much of a file as is searched in one go. Each source adds its own map back to the file.
struct Part {
  virtual ~Part() = default;
  virtual const Passage& passage() const = 0;
  /// About how many bytes of the file it holds.
  virtual std::size_t size() const { return passage().text.size(); }

  std::uint64_t bytes_done = 0, bytes_in_all = 0;  ///< For progress.
  bool is_on_page = false;
  std::vector<Range> doubtful_words;  ///< OCR may have misread them.
};

class PartReader {
 public:
  virtual ~PartReader() = default;
  /// Null at the end. It may be called from another thread than the job's.
  virtual std::unique_ptr<Part> next() = 0;
};

/// What the search made of a part.
struct Decision {
  std::vector<Finding> findings;  ///< In order.
  bool keeps_unknown_language = false;
};

/// What became of a file, beside its findings.
struct Coverage {
  std::uint64_t values = 0;    ///< Removed or listed.
  std::uint64_t rejected = 0;  ///< Kept by a reviewer.
  std::vector<Flag> flags;
  std::vector<std::string> warnings;
  std::string encoding;
  int pages = 0;
  std::vector<PageReport> incomplete_pages;
  std::set<std::string> ocr_engines;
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
  };

  std::function<std::string(const Finding&)> replacement_for;
  /// Optional; told of each value that has gone.
  std::function<void(const Finding&, const Place&)> on_removal;
  /// Optional; told of the file's old text for each place in a text result's UTF-8.
  std::function<void(const Finding&, std::string_view old_text, Range written)> on_change;
  std::string document_name;  ///< For a format that states one. It holds no personal data.
};

/// What a reviewer has settled, so that it is not searched for again.
struct Reviewed {
  std::function<void(std::string_view text)> on_text;
  std::function<void(std::string_view value, pii::TypeId type)> on_value;
};

class Source {
 public:
  virtual ~Source() = default;

  /// Does what is too slow to do for each reading, such as OCR. It comes before all that follows.
  virtual void load(const Reviewed&) {}
  /// Every reading gives the same parts.
  virtual std::unique_ptr<PartReader> parts() const = 0;

  /// Lists the findings, for `scan`. With `is_one_of_many`, each line says which file it is of.
  virtual std::unique_ptr<Writer> list(Result& result, bool is_one_of_many) const = 0;
  /// Writes the file without its findings, to a result for each of its type's extensions.
  virtual std::unique_ptr<Writer> redact(std::span<Result* const> results,
                                         const Edits& edits) const = 0;
  /// Opens a saved result afresh, to verify it. Null if `redact` does so itself, as for pixels.
  virtual std::unique_ptr<Source> reopen(Input saved) const = 0;
};

}  // namespace hushpage::sources
