#include "pdf/searchable_pdf.h"

#include <iomanip>

#include "base/digest.h"
#include "base/fail.h"
#include "codecs/encoders.h"
#include "image/palette.h"
#include "text/bidi.h"

namespace hushpage::pdf {
namespace {

constexpr std::size_t kCodesPerFont = 100;  // As many as one section of a CMap may hold.
constexpr std::size_t kNoFont = SIZE_MAX;
constexpr double kLongestSide = 14'400;  // Of a page in PDF's default units.
constexpr int kJpegQuality = 80;

std::string hex_of(std::size_t value, int digits) {
  return concat(std::hex, std::setfill('0'), std::setw(digits), value);
}

std::string matrix_of(const Affine& m, int decimals) {
  return concat(std::fixed, std::setprecision(decimals), m.a, ' ', m.b, ' ', m.c, ' ', m.d, ' ',
                m.e, ' ', m.f);
}

std::string cmap_of(std::u32string_view characters) {
  std::string entries;
  for (std::size_t i = 0; i < characters.size(); ++i) {
    const char32_t beyond = characters[i] - 0x10000;
    entries += concat('<', hex_of(kFirstCode + i, 2), "> <",
                      characters[i] < 0x10000 ? hex_of(characters[i], 4)
                                              : hex_of(0xD800 + (beyond >> 10), 4) +
                                                    hex_of(0xDC00 + (beyond & 0x3FF), 4),
                      ">\n");
  }
  return concat(
      "/CIDInit /ProcSet findresource begin 12 dict begin begincmap\n"
      "/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def\n"
      "/CMapName /Adobe-Identity-UCS def /CMapType 2 def\n"
      "1 begincodespacerange <00> <ff> endcodespacerange\n",
      characters.size(), " beginbfchar\n", entries,
      "endbfchar\nendcmap CMapName currentdict /CMap defineresource pop end end\n");
}

}  // namespace

StoredStream SearchablePdf::store(std::string dictionary, std::string_view bytes) {
  const std::uint64_t offset = streams_.size();
  streams_.append(bytes);
  return {std::move(dictionary),
          [this, offset, size = bytes.size()] { return streams_.read(offset, size); }};
}

StoredStream SearchablePdf::store_image(Image pixels) {
  const auto described = [&](const char* filter, const std::string& colours, int bits) {
    return concat("<< /Type /XObject /Subtype /Image /Width ", pixels.width, " /Height ",
                  pixels.height, " /BitsPerComponent ", bits, " /ColorSpace ", colours, " /Filter ",
                  filter, " >>");
  };
  constexpr std::size_t kLongestJpegSide = 65'500;
  if (!is_flat(pixels) && std::max(pixels.width, pixels.height) <= kLongestJpegSide)
    return store(described("/DCTDecode", is_grey(pixels) ? "/DeviceGray" : "/DeviceRGB", 8),
                 codecs::write_jpeg(pixels, kJpegQuality, 0));
  round_edges(pixels);
  const std::optional<IndexedImage> indexed = index_colours(pixels);
  if (!indexed)
    return store(described("/FlateDecode", "/DeviceRGB", 8),
                 codecs::deflated(
                     {reinterpret_cast<const char*>(pixels.bytes.data()), pixels.bytes.size()}));
  std::string palette;
  for (const Colour& colour : indexed->palette) palette.append(colour.begin(), colour.end());
  return store(described("/FlateDecode",
                         concat("[/Indexed /DeviceRGB ", indexed->palette.size() - 1, " <",
                                to_hex(palette), ">]"),
                         indexed->bits),
               codecs::deflated(indexed->rows));
}

std::string SearchablePdf::show(const std::u32string& characters, std::size_t& font) {
  std::string operators;
  std::string codes;
  const auto flush = [&] {
    if (!codes.empty()) operators += "(" + codes + ") Tj\n";
    codes.clear();
  };
  for (const char32_t character : characters) {
    const auto [entry, is_new] = places_.try_emplace(character, alphabet_.size());
    if (is_new) alphabet_ += character;
    if (entry->second / kCodesPerFont != font) {
      flush();
      font = entry->second / kCodesPerFont;
      operators += concat("/F", font, " 1 Tf ");
    }
    codes += static_cast<char>(kFirstCode + entry->second % kCodesPerFont);
  }
  flush();
  return operators;
}

void SearchablePdf::add_page(PageImage page, const std::vector<InvisibleWord>& words) {
  const double unit = std::ceil(std::max(page.width, page.height) / kLongestSide);
  const Affine to_pdf = Affine{1, 0, 0, -1, 0, page.height}.then(Affine::scale(1 / unit, 1 / unit));
  std::string content =
      concat("q ", matrix_of(Affine::scale(page.width / unit, page.height / unit), 6),
             " cm /Im Do Q\nBT 3 Tr\n");
  std::size_t font = kNoFont;
  for (const InvisibleWord& word : words) {
    const std::u32string characters = visual_order(word.text);
    const Quad place = to_pdf(word.place);
    const double ems = 0.5 * static_cast<double>(characters.size());
    const Point up{place[0].x - place[3].x, place[0].y - place[3].y};
    content += matrix_of({(place[2].x - place[3].x) / ems, (place[2].y - place[3].y) / ems, up.x,
                          up.y, place[3].x + 0.2 * up.x, place[3].y + 0.2 * up.y},
                         2);
    content += " Tm " + show(characters + U' ', font);
  }
  const StoredStream image = store_image(std::move(page.pixels));
  writer_.add_page(page.width / unit, page.height / unit, unit, image,
                   store("<< /Filter /FlateDecode >>", codecs::deflated(content + "ET\n")));
}

void SearchablePdf::write(const std::function<void(std::string_view)>& append) {
  for (std::size_t first = 0; first < alphabet_.size(); first += kCodesPerFont) {
    const std::u32string characters = alphabet_.substr(first, kCodesPerFont);
    writer_.add_blank_font(characters.size(), cmap_of(characters));
  }
  writer_.write(append);
}

}  // namespace hushpage::pdf
