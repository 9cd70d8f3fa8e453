#include "sources/text/piece.h"

#include <algorithm>
#include <map>

#include "base/fail.h"
#include "text/unicode.h"

namespace hushpage::sources {

std::uint64_t count_lines(std::string_view text) {
  std::uint64_t count = 0;
  for (std::size_t at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1))
    ++count;
  return count;
}

void Piece::clear() {
  raw.clear();
  passage.text.clear();
  passage.fields.clear();
  passage.locations.clear();
  values.clear();
  raw_places.clear();
  scopes.clear();
  syntax.clear();
  misfit_lines.clear();
  ends_record = false;
  record_start.reset();
}

std::vector<Range> Piece::raw_parts(Range text) const {
  if (raw_places.empty()) return {text};
  const Range whole{raw_places[text.begin], std::max(raw_places[text.begin], raw_places[text.end])};
  std::vector<Range> parts;
  std::size_t at = whole.begin;
  for (auto kept = std::ranges::lower_bound(syntax, at, {}, &Range::begin);
       kept != syntax.end() && kept->begin < whole.end; ++kept) {
    if (kept->begin > at) parts.push_back({at, kept->begin});
    at = std::max(at, kept->end);
  }
  if (at < whole.end) parts.push_back({at, whole.end});
  if (parts.empty()) parts.push_back({whole.begin, whole.begin});
  return parts;
}

Range Piece::to_raw(Range text) const {
  if (raw_places.empty()) return text;
  const std::vector<Range> parts = raw_parts(text);
  return {parts.front().begin, parts.back().end};
}

Range Piece::in_value(Range text) const {
  const std::vector<std::uint32_t>& places = value_at(text.begin).character_places;
  const auto count_before = [&](std::size_t place) {
    return static_cast<std::size_t>(std::lower_bound(places.begin(), places.end(), place) -
                                    places.begin());
  };
  const Range place = to_raw(text);
  return {count_before(place.begin), count_before(place.end)};
}

std::size_t Piece::scope_at(std::size_t offset) const {
  const auto after = std::ranges::upper_bound(scopes, offset, {},
                                              [](const Scope& scope) { return scope.text.begin; });
  std::size_t index = after == scopes.begin() ? Scope::kNone : after - scopes.begin() - 1;
  while (index != Scope::kNone && scopes[index].text.end <= offset) index = scopes[index].parent;
  return index;
}

const Value& Piece::value_at(std::size_t offset) const {
  const auto found = std::ranges::upper_bound(values, offset, {},
                                              [](const Value& value) { return value.text.end; });
  if (found == values.end()) fail(ErrorCode::internal, "a finding lies outside every value");
  return *found;
}

std::unique_ptr<PieceReader> read_pieces(Decoder decoder, TextFormat format,
                                         const std::vector<std::string>& fields) {
  if (format == TextFormat::csv) return read_csv(std::move(decoder), fields);
  if (format == TextFormat::json || format == TextFormat::json_lines) {
    return read_json(std::move(decoder), format == TextFormat::json_lines, fields);
  }
  const bool is_markup = format == TextFormat::xml || format == TextFormat::html;
  if (!fields.empty()) {
    fail(ErrorCode::input, is_markup ? "only CSV and JSON have fields" : "plain text has no fields",
         ". Leave out --field, or name the --format");
  }
  if (is_markup) return read_markup(std::move(decoder), format == TextFormat::html);
  return read_prose(std::move(decoder),
                    format == TextFormat::markdown ? Quoting::markdown : Quoting::none);
}

TextFormat choose_format(const std::filesystem::path& path, Decoder decoder, bool has_fields) {
  std::string start;
  decoder.append_to(start);
  return format_of(lower_case(path.extension().string()), start, has_fields);
}

TextFormat format_of(const std::string& extension, std::string_view start, bool has_fields) {
  static const std::map<std::string, TextFormat> formats = {
      {".txt", TextFormat::text},          {".log", TextFormat::text},
      {".md", TextFormat::markdown},       {".markdown", TextFormat::markdown},
      {".csv", TextFormat::csv},           {".tsv", TextFormat::csv},
      {".json", TextFormat::json},         {".jsonl", TextFormat::json_lines},
      {".ndjson", TextFormat::json_lines}, {".xml", TextFormat::xml},
      {".html", TextFormat::html},         {".htm", TextFormat::html},
      {".xhtml", TextFormat::html},
  };
  if (const auto known = formats.find(extension); known != formats.end())
    return has_fields && known->second == TextFormat::text ? TextFormat::csv : known->second;
  std::string_view text = trim(without_byte_order_mark(start));
  const std::string head = lower_case(valid_utf8(text.substr(0, 512)));
  const bool is_xml = head.starts_with("<?xml ");
  if (head.starts_with("<!doctype html") || head.starts_with("<html") ||
      (is_xml && head.find("<html") != std::string::npos))
    return TextFormat::html;
  if (is_xml) return TextFormat::xml;
  const bool is_list = text.starts_with('[');
  text = trim(text.substr(is_list ? 1 : 0));
  if (!text.starts_with('{') || !trim(text.substr(1)).starts_with('"'))
    return has_fields ? TextFormat::csv : TextFormat::text;
  return !is_list && trim(text.substr(0, text.find('\n'))).ends_with('}') ? TextFormat::json_lines
                                                                          : TextFormat::json;
}

}  // namespace hushpage::sources
