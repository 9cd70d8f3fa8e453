#include "sources/text/piece.h"

#include <algorithm>
#include <map>

#include "base/fail.h"
#include "text/unicode.h"

namespace hushpage::sources {

void Piece::clear() {
  raw.clear();
  passage.text.clear();
  passage.fields.clear();
  values.clear();
  raw_places.clear();
  misfit_rows.clear();
  ends_record = false;
  record_start.reset();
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
  if (!fields.empty())
    fail(ErrorCode::input, "plain text has no fields. Leave out --field, or name the --format");
  return read_prose(std::move(decoder),
                    format == TextFormat::markdown ? Quoting::markdown : Quoting::none);
}

TextFormat choose_format(const std::filesystem::path& path, Decoder decoder, bool has_fields) {
  static const std::map<std::string, TextFormat> formats = {
      {".txt", TextFormat::text},          {".log", TextFormat::text},
      {".md", TextFormat::markdown},       {".markdown", TextFormat::markdown},
      {".csv", TextFormat::csv},           {".tsv", TextFormat::csv},
      {".json", TextFormat::json},         {".jsonl", TextFormat::json_lines},
      {".ndjson", TextFormat::json_lines},
  };
  if (const auto known = formats.find(lower_case(path.extension().string()));
      known != formats.end())
    return known->second;
  std::string start;
  decoder.append_to(start);
  std::string_view text = trim(without_byte_order_mark(start));
  const bool is_list = text.starts_with('[');
  text = trim(text.substr(is_list ? 1 : 0));
  if (!text.starts_with('{') || !trim(text.substr(1)).starts_with('"'))
    return has_fields ? TextFormat::csv : TextFormat::text;
  return !is_list && trim(text.substr(0, text.find('\n'))).ends_with('}') ? TextFormat::json_lines
                                                                          : TextFormat::json;
}

}  // namespace hushpage::sources
