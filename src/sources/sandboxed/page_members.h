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

HUSHPAGE_MEMBERS(Rendering, dpi, ground, reads_text, reads_annotations);
HUSHPAGE_MEMBERS(Typeface, font, colour, is_italic, is_fixed_pitch, is_mathematical);
HUSHPAGE_MEMBERS(Glyph, text, origin, angle, size, ink, cell, face, is_bold, is_struck, link, tag,
                 lacks_font, is_unmapped, follows_space, visibility);
HUSHPAGE_MEMBERS(Drawing, kind, box, colour);
HUSHPAGE_MEMBERS(CheckBox, box, is_checked);
HUSHPAGE_MEMBERS(Tag, heading_level, table, row, row_span, column_span);
HUSHPAGE_MEMBERS(TextLayer, glyphs, rest, drawings, check_boxes, links, tags);
HUSHPAGE_MEMBERS(PageImage, pixels, width, height, damage, layer, dpi);

}  // namespace hushpage
