#pragma once

// The one place that decides what a file is. Failures give the cause alone.

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "hushpage/page_options.h"
#include "hushpage/text_options.h"
#include "image/page_source.h"
#include "pii/finder.h"
#include "readers/read_page.h"
#include "sources/offset_map.h"
#include "sources/source.h"

namespace hushpage::sources {

/// What the sources of one run share. It must outlive them.
struct Context {
  const PageOptions& pages;
  const pii::Policy& policy;
  const Observer& observer;
  /// Gives `take` each page in order.
  std::function<void(PageSource&, const std::function<void(ReadPage)>& take)> read_pages;
  std::vector<std::string> terms;  ///< The user's, which go from reviewed files too.
  int threads = 0;                 ///< 0 for every CPU.
  ScratchFile scratch;             ///< Where pages wait between their readings.
};

/// A file that is to be opened.
struct File {
  Input input;
  std::filesystem::path name;
  /// Its reviewed findings, if it has any: in a file, or in memory.
  std::filesystem::path findings_file;
  std::string_view findings;
  TextOptions text;
  bool is_nested = false;  ///< It lies in another file, and so has one result, of its own kind.
  bool lists_attachments = false;  ///< A PDF's attachments are inputs of their own.
  bool is_body = false;            ///< It is text of `text.format`, whatever it looks like.
  OffsetMap to_original;           ///< For the offsets that `scan` lists.

  bool is_reviewed() const { return !findings_file.empty() || !findings.empty(); }
};

struct CompoundFormat;

/// How one kind of file is read and written.
struct Adapter {
  std::unique_ptr<Source> (*open)(const File&, Context&);
  /// Of the results of Source::redact, in order, each with its dot.
  std::vector<std::string> (*redacted_extensions)(const File&, const PageOptions&);
  bool has_offsets = false;  ///< See Source::list_offsets.
  const CompoundFormat* compound = nullptr;
};

/// Refuses a file that cannot be searched whole, by the name of its format.
const Adapter& adapter_for(const File& file);

/// For the jobs that read only text: refuses any other file.
void require_text(const File& file);

/// For the jobs that read only PDFs and images.
std::unique_ptr<PageSource> open_pages(const Bytes& file, const std::string& password);

/// Whether it is an earlier conversion: DoclingDocument JSON, or DocTags.
bool is_converted_document(std::string_view content);

/// Whether an extension, with its dot, is that of a PDF or a picture.
bool names_pages(const std::string& extension);

/// Whether it is that, or of another format that is no text and so is never printed.
bool names_binary(const std::string& extension);

/// Whether it is one of those, or a usual one for text.
bool is_known_extension(const std::string& extension);

}  // namespace hushpage::sources
