#include "sources/pages/new_pages.h"

#include "codecs/stored_image.h"
#include "evidence/mapping.h"
#include "image/paint.h"
#include "image/warp.h"
#include "sandbox/message.h"
#include "sources/pages/page_structure.h"
#include "sources/pages/word_finder.h"
#include "text/bidi.h"
#include "text/unicode.h"

namespace hushpage::pages {
namespace {

PageContents kept_contents(const CoveredPage& page) {
  PageContents contents{{}, page.cover.takers};
  for (const PlacedWord& word : page.record.words) {
    const bool is_kept =
        !contents.takers[contents.words.size()] && !word.is_from_model && word.text != kGapMark;
    contents.words.push_back(is_kept ? std::optional(pdf::NewWord{word.text, word.band()})
                                     : std::nullopt);
  }
  for (const Removal& removal : page.removals)
    contents.removals.push_back(
        {.role = "Span",
         .actual_text =
             removal.spoken + (removal.reason.empty() ? "" : " (" + removal.reason + ")")});
  for (const Bar& bar : page.cover.painted())
    contents.removals[bar.removal].areas.push_back({bar.outline});
  return contents;
}

Image cut_out(const Image& image, const PixelBox& part) {
  return crop(image, part.left, part.top, part.width(), part.height());
}

// A little within its pixels, or a viewer stretches it over one more and so blurs it.
Box place_of(const PixelBox& pixels, const PageImage& page) {
  return page.to_pixels().inverse().bounds(pixels.box().padded(-0.05, -0.05));
}

// The bar takes the whole pixels that it has in a picture, which also blunts its size.
void paint_bar(const PageImage& burnt, bool has_label, pdf::Area& bar) {
  const PixelBox pixels(bounds_of(burnt.to_pixels()(bar.outline)), burnt.pixels);
  const Box place = place_of(pixels, burnt);
  if (std::remainder(angle_of(bar.outline), 90) == 0) bar.outline = corners_of(place);
  bar.is_painted = true;
  if (has_label && !pixels.empty())
    bar.label = {codecs::stored_exactly(cut_out(burnt.pixels, pixels)), place};
}

bool spell_own_text(const std::string& word, const std::vector<PrintedGlyph>& glyphs) {
  std::string text;
  for (const PrintedGlyph& glyph : glyphs) text += glyph.text;
  return !has_right_to_left(word) && skeleton_of(text) == skeleton_of(word) &&
         std::ranges::none_of(to_utf32(text), evidence::is_meaningless);
}

// Gives each glyph as many of the word's letters as it had. False if they do not add up.
bool share_letters(const PlacedWord& word, std::vector<PrintedGlyph>& glyphs) {
  constexpr char32_t kNonJoiner = U'\u200C';
  std::ranges::stable_sort(glyphs, {},
                           [onto = word.to_page().inverse()](const PrintedGlyph& glyph) {
                             return onto(glyph.to_page(Point())).x;
                           });
  const std::u32string letters = visual_order(word.text);
  std::size_t next = 0;
  for (PrintedGlyph& glyph : glyphs) {
    const std::size_t first = next;
    for (const char32_t letter : to_utf32(plain_letters(glyph.text))) {
      if (letter == kNonJoiner) continue;
      if (next++ == letters.size()) return false;
      while (next < letters.size() && letters[next] == kNonJoiner) ++next;
    }
    glyph.text = to_utf8(letters.substr(first, next - first));
  }
  return next == letters.size();
}

// A glyph may say only what was searched. If a word's do not spell it, they become drawings.
void add_glyphs(const PageRecord& record, VectorPage& parts, PageContents& contents,
                pdf::NewPage& page) {
  const WordFinder finder(record.words);
  std::vector<bool> is_pictured(record.words.size());
  for (const Point& middle : parts.pictured_glyphs) {
    if (const std::optional<std::size_t> id = finder.at(middle)) is_pictured[*id] = true;
  }
  std::vector<bool> is_printed = is_pictured;
  for (PrintedGlyph& glyph : parts.glyphs) {
    const Path& outline = page.outlines[glyph.outline].path;
    if (outline.empty()) continue;
    const std::optional<std::size_t> id =
        finder.at(glyph.to_page(bounds_of(outline).centre()), glyph.to_page.magnification());
    if (id) is_printed[*id] = true;
    (id && contents.words[*id] ? contents.words[*id]->glyphs : page.ornaments)
        .push_back(std::move(glyph));
  }
  const bool is_sound = has_sound_text(is_printed);
  for (std::size_t id = 0; id < record.words.size(); ++id) {
    std::optional<pdf::NewWord>& word = contents.words[id];
    if (is_sound && !is_printed[id] && word)
      contents.pictured_words.push_back(*std::exchange(word, std::nullopt));
    if (!word) continue;
    const bool is_spelt = !is_pictured[id] && (spell_own_text(word->text, word->glyphs) ||
                                               share_letters(record.words[id], word->glyphs));
    for (PrintedGlyph& glyph : std::exchange(word->glyphs, {}))
      (is_spelt && !glyph.text.empty() ? word->glyphs : page.ornaments).push_back(std::move(glyph));
  }
}

}  // namespace

// Cameras and screenshots state 72 or 96 dots an inch, whatever they show.
double points_per_pixel(const PageImage& image) {
  constexpr double kScreenDpi = 96;
  constexpr double kLongerSideOfA4 = 842;
  if (image.dpi > kScreenDpi + 1) return 72 / image.dpi;
  return std::min(72 / kScreenDpi, kLongerSideOfA4 / std::max(image.width, image.height));
}

bool has_sound_text(const std::vector<bool>& is_printed) {
  constexpr std::ptrdiff_t kWordsOfATextPage = 20;  // Fewer may be a stamp on a scan.
  const std::ptrdiff_t printed = std::count(is_printed.begin(), is_printed.end(), true);
  const std::ptrdiff_t scanned = std::ssize(is_printed) - printed;
  return scanned == 0 || (printed >= kWordsOfATextPage && printed > scanned);
}

pdf::NewPage picture_page(const CoveredPage& page) {
  pdf::NewPage result{.width = page.image.width, .height = page.image.height};
  result.images = {{codecs::stored_small(page.image.pixels), {0, 0, result.width, result.height}}};
  add_structure(page.record.page, kept_contents(page), result);
  return result;
}

pdf::NewPage rebuilt_page(const CoveredPage& page, VectorPage parts) {
  const PageImage& image = page.image;
  pdf::NewPage result{.width = image.width,
                      .height = image.height,
                      .shapes = std::move(parts.shapes),
                      .outlines = std::move(parts.outlines)};
  if (!parts.patches.empty()) {
    sandbox::require(extent_of(parts.ground) == extent_of(image.pixels));
    for (const Bar& bar : page.cover.bars)
      fill(parts.ground, image.to_pixels()(bar.outline), {0, 0, 0});
  }
  for (const Box& patch : parts.patches) {
    const PixelBox pixels(patch, parts.ground);
    result.images.push_back(
        {codecs::stored_small(cut_out(parts.ground, pixels)), place_of(pixels, image)});
  }
  PageContents contents = kept_contents(page);
  for (std::size_t i = 0; i < contents.removals.size(); ++i) {
    for (pdf::Area& bar : contents.removals[i].areas)
      paint_bar(image, !(page.removals[i].label + page.removals[i].reason).empty(), bar);
  }
  add_glyphs(page.record, parts, contents, result);
  add_structure(page.record.page, std::move(contents), result);
  return result;
}

}  // namespace hushpage::pages
