#include "pdf/write/writer.h"

#include "base/fail.h"
#include "pdf/write/archive.h"
#include "pdf/write/syntax.h"
#include "text/language.h"

namespace hushpage::pdf {
namespace {

std::string rotation_entry(int degrees) {
  return degrees % 360 == 0 ? "" : concat("/Rotate ", (degrees % 360 + 360) % 360);
}

}  // namespace

Writer::Writer(ObjectFile::Append append, bool is_archival)
    : is_archival_(is_archival), file_(std::move(append)) {}

std::string Writer::copied_entries(const NewPage& page, const PageContent& content,
                                   PageSource& source) {
  const StoredPage& stored = page.copied->stored;
  std::string entries = copies_.renumbered(stored.entries);
  entries += rotation_entry(stored.rotation + page.rotation);
  entries += "/Resources<<" + copies_.renumbered(stored.resources);
  entries += "/Font<<" + copies_.renumbered(stored.fonts) + content.fonts() + ">>>>";
  const auto copy_from_catalog = [&](std::int64_t id) {
    if (!copied_catalog_.contains(id))
      copied_catalog_[id] = copies_.renumbered(source.stored_objects({id}, false).at(0).value);
  };
  if (!is_archival_) copy_from_catalog(StoredObject::kLayers);
  if (stored.has_fields) copy_from_catalog(StoredObject::kForm);
  copies_.fetch(source, page.copied->drops_hidden_text);
  return entries;
}

void Writer::add(const NewPage& page, PageSource* source) {
  constexpr double kLongestSide = 14'400;  // Of a page in PDF's default units.
  const double unit = std::max(
      std::ceil(std::max(page.width, page.height) * page.points_per_unit / kLongestSide), 1.0);
  const double scale = page.points_per_unit / unit;
  const double shrunk = page.footer > 0 ? scale * page.height / (page.height + page.footer) : scale;
  const Affine to_pdf =
      page.copied
          ? page.copied->to_display.inverse()
          : Affine{shrunk, 0, 0, -shrunk, page.width * (scale - shrunk) / 2, page.height * scale};
  const int object = pages_.emplace_back(page.copied ? copies_.page(page.number) : file_.reserve());
  if (!page.language.empty()) ++pages_by_language_[page.language];
  if (script_.empty()) script_ = page.script;
  PageContent content(page, to_pdf, file_, fonts_);
  std::string entries = structure_.add_page(page, object, to_pdf, content);
  entries += "/Contents " + reference(file_.add_deflated("", content.operators()));
  if (page.copied) {
    entries += copied_entries(page, content, *source);
  } else {
    entries +=
        concat("/MediaBox[0 0 ", number(page.width * scale, 6), ' ', number(page.height * scale, 6),
               ']', rotation_entry(page.rotation), unit > 1 ? "/UserUnit " + number(unit) : "",
               "/Resources<</XObject<<", content.images(), ">>/Font<<", content.fonts(), ">>>>");
  }
  file_.set(object, concat("<</Type/Page/Parent ", reference(page_tree_), entries, ">>"));
}

std::string Writer::language() const {
  if (pages_by_language_.empty()) return likely_language_tag(script_);
  return std::ranges::max_element(pages_by_language_, {},
                                  [](const auto& entry) { return entry.second; })
      ->first;
}

void Writer::finish() {
  fonts_.finish();
  std::string kids;
  for (const int page : pages_) kids += reference(page) + ' ';
  file_.set(page_tree_, concat("<</Type/Pages/Count ", pages_.size(), "/Kids[", kids, "]>>"));
  std::string entries = structure_.finish();
  for (const auto& [id, entry] : copied_catalog_) entries += entry;
  if (is_archival_) entries += add_archive_parts(file_, structure_.title());
  file_.finish(file_.add(concat("<</Type/Catalog/Pages ", reference(page_tree_), "/Lang",
                                text_string(language()), entries, ">>")));
}

std::string pdf_of(const NewPage& page) {
  std::string file;
  Writer writer([&](std::string_view bytes) { file += bytes; });
  writer.add(page);
  writer.finish();
  return file;
}

}  // namespace hushpage::pdf
