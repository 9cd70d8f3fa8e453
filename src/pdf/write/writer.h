#pragma once

#include "pdf/write/copied_objects.h"
#include "pdf/write/structure_tree.h"

namespace hushpage::pdf {

/// Writes every PDF that hushpage makes, a page at a time.
class Writer {
 public:
  /// With `is_archival` the file claims to be PDF/A-2, so a copied page must be a plain scan.
  explicit Writer(ObjectFile::Append append, bool is_archival = false);

  /// `source` is that of a copied page.
  void add(const NewPage& page, PageSource* source = nullptr);
  void finish();

 private:
  std::string language() const;
  std::string copied_entries(const NewPage& page, const PageContent& content, PageSource& source);

  const bool is_archival_;
  ObjectFile file_;
  const int page_tree_ = file_.reserve();
  Fonts fonts_{file_};
  StructureTree structure_{file_};
  CopiedObjects copies_{file_};
  std::vector<int> pages_;
  std::map<std::string, int> pages_by_language_;
  std::string script_;
  std::map<std::int64_t, std::string> copied_catalog_;
};

/// A file of that one page.
std::string pdf_of(const NewPage& page);

}  // namespace hushpage::pdf
