#pragma once

// How the parts of a compound file travel between a worker and its parent.

#include <vector>

#include "sandbox/message.h"
#include "sources/compound/format.h"

namespace hushpage {

template <>
inline constexpr auto sandbox::kLast<TextFormat> = TextFormat::html;
template <>
inline constexpr auto sandbox::kLast<sources::Part::Kind> = sources::Part::Kind::raw;
template <>
inline constexpr auto sandbox::kLast<Hidden> = static_cast<Hidden>(kHiddenKinds.size() - 1);
template <>
inline constexpr auto sandbox::kLast<FlagReason> = static_cast<FlagReason>(kFlagKinds.size() - 1);
template <>
inline constexpr auto sandbox::kLast<BlockKind> = BlockKind::key_values;
template <>
inline constexpr auto sandbox::kLast<CellRole> = CellRole::section;
template <>
inline constexpr auto sandbox::kLast<Doubt> = Doubt::unread_writing;

HUSHPAGE_MEMBERS(Range, begin, end);
HUSHPAGE_MEMBERS(TextOptions, format, encoding, fields);
HUSHPAGE_MEMBERS(sources::Shift, made, original);
HUSHPAGE_MEMBERS(sources::Edit, place, text);
HUSHPAGE_MEMBERS(Passage::Field, place, label, is_label, column);
HUSHPAGE_MEMBERS(Passage::Location, area, row, column);
HUSHPAGE_MEMBERS(Passage, text, body, is_table, fields, is_from_ocr, locations);

HUSHPAGE_MEMBERS(WordSpan, place, word);
HUSHPAGE_MEMBERS(Region, page, box);
HUSHPAGE_MEMBERS(Style, bold, italic, underline, strikethrough, subscript, superscript, link);
HUSHPAGE_MEMBERS(Cell, text, row, column, row_span, column_span, role, words);
HUSHPAGE_MEMBERS(Table, rows, columns, cells);
HUSHPAGE_MEMBERS(Picture, uri, width, height, classification, smiles);
HUSHPAGE_MEMBERS(Field, id, is_key, text, region, links, words);
HUSHPAGE_MEMBERS(Block, kind, text, regions, is_furniture, style, level, is_numbered, marker,
                 language, undecoded, table, picture, fields, captions, footnotes, children,
                 is_right_to_left, words, type_size, doubt, is_from_model, continued_rows);

namespace sources {

// Each `take_` refuses a value whose parts do not fit each other.
Passage take_passage(sandbox::Message& message);

void put_pages(const std::vector<Page>& pages, sandbox::Message& message);
std::vector<Page> take_pages(sandbox::Message& message);

void put_omissions(const Omissions& omissions, sandbox::Message& message);
/// Adds them to `omissions`.
void take_omissions(sandbox::Message& message, Omissions& omissions);

}  // namespace sources
}  // namespace hushpage
