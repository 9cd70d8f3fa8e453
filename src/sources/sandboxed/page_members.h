#pragma once

// How a drawn page travels from a worker.

#include "image/page_source.h"
#include "sandbox/message.h"

namespace hushpage {

template <>
inline constexpr auto sandbox::kLast<Ground> = Ground::none;
template <>
inline constexpr auto sandbox::kLast<Visibility> = Visibility::boxed;
template <>
inline constexpr auto sandbox::kLast<Drawing::Kind> = Drawing::Kind::image;
template <>
inline constexpr auto sandbox::kLast<PathStep::Kind> = PathStep::Kind::close;
template <>
inline constexpr auto sandbox::kLast<StoredImage::Coding> = StoredImage::Coding::fax;

HUSHPAGE_MEMBERS(Rendering, dpi, ground, reads_text, reads_annotations, draws_bars);
HUSHPAGE_MEMBERS(Typeface, font, colour, is_italic, is_fixed_pitch, is_mathematical);
HUSHPAGE_MEMBERS(Glyph, text, origin, angle, size, ink, cell, face, is_bold, is_struck, link, tag,
                 lacks_font, is_unmapped, follows_space, visibility);
HUSHPAGE_MEMBERS(Drawing, kind, box, colour);
HUSHPAGE_MEMBERS(CheckBox, box, is_checked);
HUSHPAGE_MEMBERS(Tag, heading_level, table, row, row_span, column_span);
HUSHPAGE_MEMBERS(TextLayer, glyphs, rest, drawings, check_boxes, links, tags);
HUSHPAGE_MEMBERS(PageImage, pixels, width, height, damage, layer, dpi);

HUSHPAGE_MEMBERS(Quad, top_left, top_right, bottom_right, bottom_left);
HUSHPAGE_MEMBERS(Affine, a, b, c, d, e, f);
HUSHPAGE_MEMBERS(PathStep, kind, point);
HUSHPAGE_MEMBERS(Stroke, colour, width, cap, join, dashes, dash_phase);
HUSHPAGE_MEMBERS(FlatShape, path, fill, is_even_odd, stroke, clip);
HUSHPAGE_MEMBERS(GlyphOutline, path, advance, is_bold, is_italic, is_fixed_pitch);
HUSHPAGE_MEMBERS(PrintedGlyph, outline, to_page, colour, is_thickened, text);
HUSHPAGE_MEMBERS(VectorPage, shapes, ground, patches, outlines, glyphs, pictured_glyphs);

HUSHPAGE_MEMBERS(StoredImage, coding, width, height, channels, bits, bytes, palette, is_inverted,
                 orientation);
HUSHPAGE_MEMBERS(StoredSyntax, text, references);
HUSHPAGE_MEMBERS(StoredObject, value, is_stream, bytes);
HUSHPAGE_MEMBERS(StoredPage::Text, begin, end, x, y, continues);
HUSHPAGE_MEMBERS(StoredPage, entries, resources, fonts, content, texts, rotation, is_plain_scan,
                 has_fields);
HUSHPAGE_MEMBERS(CopiedPage, stored, to_display, drops_hidden_text);

}  // namespace hushpage
