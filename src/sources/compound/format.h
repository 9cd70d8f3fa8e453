#pragma once

// A compound file holds texts and other files: an Office file, a mail, a web page or an archive.
// Its format says how to write it anew, and how to read it as a document. Failures give the cause
// alone.

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "document/document.h"
#include "hushpage/hidden.h"
#include "sources/registry.h"
#include "sources/text/rewriter.h"

namespace hushpage::sources {

/// What a result lacks of its input, and what else a person should know of it.
struct Omissions {
  void count(Hidden kind, std::uint64_t number = 1) {
    if (number > 0) hidden[kind] += number;
  }

  HiddenCounts hidden;
  /// What a reader of the input sees and the result lacks: each thing, and why.
  std::vector<std::pair<std::string, std::string>> left_out;
  std::set<FlagReason> flags;
};

/// A file within another.
struct NestedFile {
  std::string name;
  std::function<std::string()> content;  ///< Called only where it is needed.
  /// If set, it is UTF-8 of this format, whatever it looks like: the body of a mail or a web page.
  std::optional<TextFormat> format;
  OffsetMap to_original;  ///< See File.
};

struct NewFile {
  std::string content;
  std::string extension;  ///< With its dot. It may differ from the input's: MSG becomes EML.
};

/// What a format asks while it writes its file anew. A redaction runs it twice: first to collect
/// what there is to search, when nothing is changed, and then with the answers. So what a format
/// asks must never depend on an earlier answer.
class Editor {
 public:
  virtual ~Editor() = default;

  /// In order. Formats ask through Texts.
  virtual std::vector<Edit> edits_for(const Passage& passage, Part::Kind kind) = 0;
  /// Nothing if it is left out, or if nothing is written.
  virtual std::optional<NewFile> rewrite(const NestedFile& file) = 0;
  /// If not, the format may spare itself the work of making its result.
  virtual bool writes() const = 0;

  bool keeps_comments = false;
  Omissions omissions;
};

/// What a format asks while it reads its file as a document.
class DocumentReader {
 public:
  virtual ~DocumentReader() = default;

  /// None if it is left out.
  virtual std::vector<Block> blocks_of(const NestedFile& file) = 0;
  virtual Block picture(std::string description, const std::function<std::string()>& content) = 0;

  Omissions omissions;
};

using Write = std::function<void(std::string_view)>;

struct CompoundFormat {
  using Rewrite = void (*)(const File&, Editor&, const Write&);

  /// Writes it from an allow-list.
  Rewrite rebuild;
  /// Writes it with its texts edited, and loses as little as it can.
  Rewrite restore;
  std::vector<Page> (*read)(const File&, DocumentReader&);
  /// Optional. Gives all the text of a saved result, by other code than `rebuild`'s.
  void (*audit)(const File&, const Write&) = nullptr;
  /// Its result is its first nested text, but for any pictures: places in one are places in both.
  bool is_one_text = false;
};

/// Runs `work`, and gives the cause if it failed for a fault of the nested file that it was on.
std::optional<std::string> fault_in(const std::function<void()>& work);

/// For a message: `its picture "a.emf" is left out: ...`
std::string describe_left_out(const std::pair<std::string, std::string>& left_out);

/// Puts the titles and headings of a file within another so many levels lower.
std::vector<Block> demoted(std::vector<Block> blocks, int levels);

/// A heading with a file's name, and its blocks.
void add_attachment(const NestedFile& file, DocumentReader& reader, std::vector<Block>& blocks);

}  // namespace hushpage::sources
