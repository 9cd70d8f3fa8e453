#include "pdf/write/content.h"

#include <utility>

#include "base/fail.h"
#include "pdf/write/images.h"
#include "pdf/write/outline_font.h"
#include "pdf/write/syntax.h"
#include "text/bidi.h"

namespace hushpage::pdf {
namespace {

constexpr double kThickening = 1.0 / 33;  // The stroke of a thickened glyph, in ems.

std::string paint_shape(const FlatShape& shape) {
  std::string text = "q ";
  if (shape.clip) text += path_operators(corners_of(*shape.clip)) + "W n ";
  if (shape.fill) text += colour_numbers(*shape.fill) + " rg ";
  if (const std::optional<Stroke>& stroke = shape.stroke) {
    text += concat(colour_numbers(stroke->colour), " RG ", number(stroke->width, 3), " w ",
                   stroke->cap, " J ", stroke->join, " j [");
    for (const double length : stroke->dashes) text += number(length, 3) + ' ';
    text += "] " + number(stroke->dash_phase, 3) + " d ";
  }
  text += path_operators(shape.path) + (!shape.fill ? "S" : shape.stroke ? "B" : "f");
  return text + (shape.fill && shape.is_even_odd ? "* Q\n" : " Q\n");
}

// In its own units, so that each use of a glyph repeats the same bytes.
std::string paint_ornament(const PrintedGlyph& glyph, const GlyphOutline& outline) {
  const Affine to_units = Affine::scale(kUnitsPerEm, kUnitsPerEm);
  const std::string colour = colour_numbers(glyph.colour);
  return concat("q ", numbers(to_units.inverse().then(glyph.to_page)), " cm ", colour, " rg ",
                colour, " RG ", number(kThickening * kUnitsPerEm, 0), " w ",
                path_operators(moved(outline.path, to_units), 0), glyph.is_thickened ? "B" : "f",
                " Q\n");
}

// Sets glyphs at their places, with as few operators as that takes.
class Typesetter {
 public:
  void add(const std::string& font, const std::string& digits, const PrintedGlyph& glyph,
           double advance) {
    const double size = std::round(glyph.to_page.magnification() * 1000) / 1000;
    const Affine& m = glyph.to_page;
    const std::string colour = colour_numbers(glyph.colour);
    const std::string style =
        font + ' ' + number(size, 3) + " Tf " + colour + " rg " +
        (glyph.is_thickened ? colour + " RG " + number(kThickening * size) + " w 2 Tr " : "0 Tr ");
    const Affine step = m.then(from_line_);
    const double shift = std::round((step.e - pen_) * kUnitsPerEm);
    const double slant = std::abs(step.a - 1) + std::abs(step.b) + std::abs(step.c) +
                         std::abs(step.d - 1) + std::abs(step.f);
    if (style != style_ || !(slant < 2e-3) || std::abs(shift) > 10 * kUnitsPerEm) {
      if (!style_.empty()) text_ += ">]TJ\n";
      if (style != style_) text_ += style;
      style_ = style;
      text_ += numbers({m.a / size, m.b / size, m.c / size, m.d / size, m.e, m.f}) + " Tm [<";
      from_line_ = m.inverse();
      pen_ = 0;
    } else if (shift != 0) {
      text_ += ">" + number(-shift) + "<";
      pen_ += shift / kUnitsPerEm;
    }
    text_ += digits;
    pen_ += std::round(advance * kUnitsPerEm) / kUnitsPerEm;
  }

  /// Later glyphs start afresh.
  std::string take() {
    return std::exchange(style_, {}).empty() ? "" : std::exchange(text_, {}) + ">]TJ\n";
  }

 private:
  std::string text_, style_;
  Affine from_line_;  // To ems from the start of the string.
  double pen_ = 0;
};

}  // namespace

PageContent::PageContent(const NewPage& page, const Affine& to_pdf, ObjectFile& file, Fonts& fonts)
    : page_(page), to_pdf_(to_pdf), file_(file), fonts_(fonts) {
  while (page.copied && page.copied->stored.fonts.text.find(font_prefix_) != std::string::npos)
    font_prefix_ += 'x';
  for (const FlatShape& shape : page.shapes) below_ += paint_shape(shape);
  for (const PlacedImage& image : page.images) below_ += paint(image);
  for (const PrintedGlyph& glyph : page.ornaments)
    below_ += paint_ornament(glyph, page.outlines.at(glyph.outline));
  if (!below_.empty()) below_ = "/Artifact BMC\n" + below_ + "EMC\n";
}

std::string PageContent::name_of(int font) const { return font_prefix_ + std::to_string(font); }

std::string PageContent::fonts() const {
  std::string entries;
  for (const int font : used_fonts_) entries += name_of(font) + ' ' + reference(font);
  return entries;
}

std::string PageContent::paint(const PlacedImage& image) {
  const int object = add_image(file_, image.image);
  images_ += concat("/I", object, ' ', reference(object));
  return concat("q ", numbers(placement_of(image)), " cm /I", object, " Do Q\n");
}

std::string PageContent::paint(const Area& area) {
  const std::string outline = path_operators(area.outline);
  if (!area.is_painted) return outline + "n\n";
  return "0 g " + outline + "f\n" +
         (area.label ? "q " + outline + "W n " + paint(*area.label) + "Q\n" : "");
}

std::string PageContent::show_invisible(const NewWord& word) {
  std::u32string characters = visual_order(word.text);
  const Quad& place = word.place;
  const Point up{place[0].x - place[3].x, place[0].y - place[3].y};
  const double size = std::max(std::hypot(up.x, up.y), 0.01);
  const double length = Fonts::kBlankWidth * static_cast<double>(characters.size()) * size;
  std::string text = concat(
      "3 Tr ", number((place[2].x - place[3].x) / length, 3), ' ',
      number((place[2].y - place[3].y) / length, 3), ' ', numbers(Point{up.x / size, up.y / size}),
      ' ', numbers(Point{place[3].x + 0.2 * up.x, place[3].y + 0.2 * up.y}), " Tm");
  if (word.has_space_after) characters += U' ';
  int font = 0;
  for (const char32_t character : characters) {
    const Fonts::Code code = fonts_.blank(character);
    used_fonts_.insert(code.font);
    if (code.font != font)
      text += (font != 0 ? ">Tj " : " ") + name_of(code.font) + ' ' + number(size) + " Tf<";
    font = code.font;
    text += code.digits;
  }
  return text + ">Tj\n";
}

std::string PageContent::show(const std::vector<NewWord>& words) {
  constexpr double kSpaceWidth = 0.15;  // Less than any gap, so that no space overlaps a letter.
  std::string text;
  Typesetter line;
  const auto set = [&](const PrintedGlyph& glyph, const GlyphOutline& outline) {
    const Fonts::Code code = fonts_.printed(outline, glyph.text);
    used_fonts_.insert(code.font);
    line.add(name_of(code.font), code.digits, glyph, outline.advance);
  };
  for (const NewWord& word : words) {
    if (word.copied_texts) continue;
    if (word.glyphs.empty()) text += line.take() + show_invisible(word);
    for (const PrintedGlyph& glyph : word.glyphs) set(glyph, page_.outlines.at(glyph.outline));
    if (word.glyphs.empty() || !word.has_space_after) continue;
    PrintedGlyph space = word.glyphs.back();
    const GlyphOutline& last = page_.outlines[space.outline];
    space.to_page = Affine::shift(last.advance, 0).then(space.to_page);
    space.text = " ";
    set(space, {{}, kSpaceWidth, last.is_bold, last.is_italic, last.is_fixed_pitch});
  }
  text += line.take();
  return text.empty() ? "" : "BT\n" + text + "ET\n";
}

std::vector<int> PageContent::add(const Element& element, bool is_artifact) {
  std::vector<int> ids;
  const auto marked = [&](std::string_view name, const std::string& operators) {
    if (is_artifact) return "/Artifact <</Type/Pagination>> BDC\n" + operators + "EMC\n";
    return concat('/', name, " <</MCID ", ids.emplace_back(next_id_++), ">> BDC\n", operators,
                  "EMC\n");
  };
  for (const NewWord& word : element.words) {
    if (!word.copied_texts || is_artifact) continue;
    for (const std::size_t index : *word.copied_texts) {
      const auto before = copied_ids_.find(index - 1);
      if (ids.empty() || before == copied_ids_.end() || before->second != ids.back() ||
          !page_.copied->stored.texts[index].continues)
        ids.push_back(next_id_++);
      copied_ids_[index] = ids.back();
    }
  }
  if (const std::string text = show(element.words); !text.empty()) below_ += marked("Span", text);
  for (const Area& area : element.areas)
    bars_ += marked(area.is_painted ? kBarMark : "Span", paint(area));
  return ids;
}

std::string PageContent::copied_operators() const {
  const StoredPage& stored = page_.copied->stored;
  const std::string& content = stored.content.bytes;
  std::string text = "q\n";
  std::size_t done = 0;
  const auto id_of = [&](std::size_t index) {
    const auto found = copied_ids_.find(index);
    return found == copied_ids_.end() ? kNoIndex : found->second;
  };
  for (std::size_t i = 0; i < stored.texts.size(); ++i) {
    const int id = id_of(i);
    const std::size_t begin = stored.texts[i].begin;
    while (id != kNoIndex && id_of(i + 1) == id) ++i;
    text += content.substr(done, begin - done);
    text += id == kNoIndex ? " /Artifact BMC " : " /Span <</MCID " + std::to_string(id) + ">> BDC ";
    done = stored.texts[i].end;
    text += content.substr(begin, done - begin) + " EMC ";
  }
  return text + content.substr(done) + "\nQ\n";
}

std::string PageContent::operators() const {
  return (page_.copied ? copied_operators() : "") + "q " + numbers(to_pdf_) + " cm\n" + below_ +
         bars_ + "Q\n";
}

}  // namespace hushpage::pdf
