#include "sources/pages/searchable_pdf.h"

#include "base/fail.h"
#include "base/observe.h"
#include "codecs/stored_image.h"
#include "image/palette.h"
#include "pdf/write/writer.h"
#include "sources/pages/anchors.h"
#include "sources/pages/new_pages.h"
#include "sources/pages/verify_rebuilt.h"
#include "sources/pages/word_finder.h"
#include "sources/sandboxed/pages.h"

namespace hushpage::pages {
namespace {

constexpr double kDrawingDpi = 300;

// Where a model has corrected a word, only the correction is written. Its LaTeX is not.
void choose_model_words(const PageRecord& record, PageContents& contents) {
  std::vector<bool> is_listed(record.words.size());
  for_each_block(record.page.blocks, [&](const Block& block) {
    for_each_text(block, [&](const std::string&, const std::vector<WordSpan>& spans) {
      for (const WordSpan& span : spans) {
        is_listed[span.word] = true;
        if (block.kind == BlockKind::formula && record.words[span.word].is_from_model)
          contents.words[span.word].reset();
      }
    });
  });
  const WordFinder finder(record.words);
  for (std::size_t id = 0; id < record.words.size(); ++id) {
    if (!record.words[id].is_from_model || !contents.words[id]) continue;
    const std::optional<std::size_t> old = finder.at(bounds_of(record.words[id].ink()).centre());
    if (old && !is_listed[*old]) contents.words[*old].reset();
  }
}

void find_copied_texts(const PageRecord& record, const StoredPage& stored, PageContents& contents) {
  const WordFinder finder(record.words);
  for (std::size_t i = 0; i < stored.texts.size(); ++i) {
    const std::optional<std::size_t> id = finder.at({stored.texts[i].x, stored.texts[i].y});
    if (id && contents.words[*id] && contents.words[*id]->copied_texts)
      contents.words[*id]->copied_texts->push_back(i);
  }
}

// Nothing if the page does not allow it.
template <typename Work>
auto if_possible(const Work& work) -> std::optional<decltype(work())> try {
  return work();
} catch (const Error& error) {
  if (error.code() != ErrorCode::input) throw;
  return std::nullopt;
}

}  // namespace

void SearchablePdf::add(const Page& page, const evidence::Evidence& evidence) {
  Reading& reading = readings_.emplace_back();
  if (page.report.status == PageStatus::failed)
    return pages_.add({{page.report, page.width, page.height}});
  for (const evidence::PageWord& word : evidence.words)
    reading.is_printed.push_back(word.origin == evidence::Origin::text_layer);
  reading.has_sound_text = has_sound_text(reading.is_printed);
  if (!evidence.ocr_problem.empty() && evidence.words.empty())
    fail(ErrorCode::model, evidence.ocr_problem);
  if (!reading.has_sound_text)
    reading.rotation = -90 * static_cast<int>(std::lround(evidence.frame.angle / 90));
  pages_.add(anchor_page(page, evidence));
}

PageContents SearchablePdf::contents_of(const PageRecord& record, const Reading& reading) {
  PageContents contents;
  for (const PlacedWord& word : record.words) {
    const std::size_t id = contents.words.size();
    const bool is_printed = id < reading.is_printed.size() && reading.is_printed[id];
    std::optional<pdf::NewWord>& written = contents.words.emplace_back();
    if (is_printed || (!reading.has_sound_text && word.text != kGapMark))
      written = {word.text, word.band()};
    if (is_printed) written->copied_texts.emplace();
  }
  choose_model_words(record, contents);
  return contents;
}

pdf::NewPage SearchablePdf::image_page(const PageRecord& record, const Reading& reading) const {
  constexpr int kJpegQuality = 90;
  const int index = record.page.report.number - 1;
  const PageImage image = source_.render(index);
  std::optional<StoredImage> stored = source_.stored_image(index);
  // An archival file has no profile for inks.
  if (!stored || (is_archival_ && stored->channels == 4)) {
    const bool is_photo = stored || kind_ == ImageKind::heic || kind_ == ImageKind::webp;
    stored = is_photo && !is_flat(image.pixels) ? codecs::stored_as_jpeg(image.pixels, kJpegQuality)
                                                : codecs::stored_exactly(image.pixels);
  }
  pdf::NewPage page{.width = image.width,
                    .height = image.height,
                    .points_per_unit = points_per_pixel(image),
                    .images = {{std::move(*stored), {0, 0, image.width, image.height}}}};
  add_structure(record.page, contents_of(record, reading), page);
  return page;
}

std::optional<pdf::NewPage> SearchablePdf::copied_page(const PageRecord& record,
                                                       const Reading& reading) const {
  const int number = record.page.report.number;
  std::optional<CopiedPage> copied =
      if_possible([&] { return source_.copy(number - 1, !reading.has_sound_text); });
  if (!copied || (is_archival_ && !copied->stored.is_plain_scan)) return std::nullopt;
  if (copied->stored.has_fields && std::ssize(pages_) < source_.page_count()) return std::nullopt;
  PageContents contents = contents_of(record, reading);
  find_copied_texts(record, copied->stored, contents);
  pdf::NewPage page{.number = number, .copied = std::move(copied)};
  add_structure(record.page, std::move(contents), page);
  return page;
}

pdf::NewPage SearchablePdf::drawn_page(const PageRecord& record, const Reading& reading) const {
  const int index = record.page.report.number - 1;
  const PageImage image = source_.render(index, {.dpi = kDrawingDpi});
  const Cover none = cover_of(record, {});
  const CoveredPage whole{record, {}, none, image};
  if (!reading.has_sound_text) return picture_page(whole);
  std::optional<VectorPage> parts =
      if_possible([&] { return source_.rebuild(index, {}, kDrawingDpi); });
  if (!parts) return picture_page(whole);
  pdf::NewPage page = rebuilt_page(whole, std::move(*parts));
  const PageImage trial =
      sources::open_pages_in_worker(Bytes(pdf::pdf_of(page)), "")->render(0, {.dpi = kDrawingDpi});
  return matches_source(trial, image, {}) ? std::move(page) : picture_page(whole);
}

pdf::NewPage SearchablePdf::page_of(const PageRecord& record, const Reading& reading) const {
  if (kind_) return image_page(record, reading);
  std::optional<pdf::NewPage> page = copied_page(record, reading);
  return page ? std::move(*page) : drawn_page(record, reading);
}

std::string SearchablePdf::write(const Observer& observer) const {
  std::string file;
  pdf::Writer writer([&](std::string_view bytes) { file += bytes; }, is_archival_);
  const BlockRoles roles(pages_);
  for (std::size_t i = 0; i < pages_.size(); ++i) {
    announce(observer, {Stage::render, i, pages_.size()});
    PageRecord record = pages_.at(i);
    roles.apply(record.page);
    std::optional<pdf::NewPage> page;
    if (record.page.report.status != PageStatus::failed) {
      page = page_of(record, readings_[i]);
    } else {
      // It has been reported. A blank keeps its place, if even that cannot be drawn.
      page = if_possible([&] { return page_of(record, {.has_sound_text = true}); });
      if (!page) page = {.width = 612, .height = 792};
    }
    page->rotation = readings_[i].rotation;
    writer.add(*page, &source_);
  }
  writer.finish();
  return file;
}

}  // namespace hushpage::pages
