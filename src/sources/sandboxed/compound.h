#pragma once

// Office files, mail, web pages and archives, read by workers. A format runs there, and what it
// asks of its Editor or DocumentReader is put to the real one here.

#include <cstdint>
#include <string>
#include <vector>

#include "sandbox/service.h"
#include "sources/compound/format.h"

namespace hushpage::sources {

// Each does what the format's function of that name does.
void rebuild_in_worker(const CompoundFormat& format, const File& file, Editor& editor,
                       const Write& write);
void restore_in_worker(const CompoundFormat& format, const File& file, Editor& editor,
                       const Write& write);
void audit_in_worker(const CompoundFormat& format, const File& file, const Write& write);
std::vector<Page> read_in_worker(const CompoundFormat& format, const File& file,
                                 DocumentReader& reader);

/// What a ZIP archive or one of Microsoft's compound files holds.
struct Contents {
  /// That of its kind of Office file, ".msg", or empty if it is none of them.
  std::string extension;
  std::uint64_t inflated_bytes = 0;  ///< As an archive declares them.
};
Contents contents_of(const Input& container);

/// What tells two PDFs that we wrote apart. One that lies among the results may be anybody's.
struct SavedPdf {
  std::string texts;    ///< Its names, strings and metadata, in which placeholders are legible.
  std::string drawing;  ///< The digest of all else.
};
SavedPdf read_saved_pdf(const Input& pdf);

sandbox::Service compound_service();

}  // namespace hushpage::sources
