// Our own, since a redaction must know where each character of a cell lies in the file.

#include <map>

#include "sources/text/piece_builder.h"
#include "text/unicode.h"

namespace hushpage::sources {
namespace {

// The candidate that cuts the most rows into one number of cells. Commas come last, since they also
// stand in names and decimals.
char find_separator(std::string_view sample) {
  if (sample.starts_with("sep=") && sample.size() > 4) return sample[4];
  char best = ',';
  std::size_t best_rows = 0;
  for (const char separator : {'\t', ';', '|', ','}) {
    std::map<std::size_t, std::size_t> rows_by_count;
    std::size_t count = 0;
    bool is_quoted = false;
    for (const char byte : std::string(sample) + '\n') {
      is_quoted = is_quoted != (byte == '"');
      count += !is_quoted && byte == separator ? 1 : 0;
      if (is_quoted || (byte != '\n' && byte != '\r') || count == 0) continue;
      if (const std::size_t rows = ++rows_by_count[std::exchange(count, 0)]; rows > best_rows) {
        best = separator;
        best_rows = rows;
      }
    }
  }
  return best;
}

class CsvReader final : public PieceReader {
 public:
  CsvReader(Decoder decoder, std::vector<std::string> fields)
      : in_(std::move(decoder)), fields_(std::move(fields)) {
    constexpr std::size_t kSampleBytes = 32'768;
    in_.take_if("\uFEFF");
    separator_ = find_separator(in_.ahead(kSampleBytes).substr(0, kSampleBytes));
  }

  std::uint64_t bytes_read() const override { return in_.bytes_read(); }

  bool read(Piece& piece) override {
    // A few rows tell a header from the first line of a form.
    constexpr std::size_t kFewestRows = 4;
    Piece& open = in_.piece();
    open.passage.is_table = fields_.empty();
    for (std::size_t rows = 0; in_.peek() != PieceBuilder::kEnd && !open.ends_record; ++rows) {
      if (open.raw.size() > PieceBuilder::kPieceBytes &&
          (rows >= kFewestRows || open.raw.size() > (1U << 20)))
        break;
      read_row();
    }
    if (in_.peek() == PieceBuilder::kEnd && !fields_.empty() && chosen_.empty()) {
      fail(ErrorCode::input, "no row has the heading \"", fields_.front(),
           fields_.size() > 1 ? "\" and the others" : "\"");
    }
    return in_.finish(piece);
  }

 private:
  bool is_at_row_end() {
    return in_.peek() == '\n' || in_.peek() == '\r' || in_.peek() == PieceBuilder::kEnd;
  }

  void take_bare_text() {
    in_.take_until([&](char byte) { return byte == separator_ || byte == '\n' || byte == '\r'; });
  }

  // Up to its closing quote, if it has quotes.
  Quoting read_cell() {
    constexpr std::size_t kMostSpaces = 16;
    const std::string_view next = in_.ahead(kMostSpaces).substr(0, kMostSpaces);
    const std::size_t quote = next.find_first_not_of(' ');
    in_.open_value();
    if (quote == std::string_view::npos || next[quote] != '"') {
      take_bare_text();
      return Quoting::csv_bare;
    }
    const std::size_t line = in_.line();
    in_.take(quote + 1);
    while (true) {
      if (in_.peek() == PieceBuilder::kEnd) {
        fail(ErrorCode::input, "the quote that opens in line ", line,
             " is never closed. To read it as plain text, pass --format text");
      }
      if (in_.peek() != '"') {
        in_.take_until([](char byte) { return byte == '"'; });
      } else if (in_.ahead(2).starts_with("\"\"")) {
        in_.take_as("\"", 2);
      } else {
        return Quoting::csv_quoted;
      }
    }
  }

  void keep_cell(Quoting quoting, std::size_t column) {
    if (fields_.empty()) return in_.close_value(quoting, "", kCellEnd);
    const auto chosen = chosen_.find(column);
    if (chosen == chosen_.end()) return in_.drop_value();
    in_.piece().passage.fields.push_back({in_.value_range(), chosen->second});
    in_.close_value(quoting, chosen->second, kRowEnd);
  }

  void read_row() {
    std::map<std::size_t, std::string> named;
    const bool is_empty = is_at_row_end();
    for (std::size_t column = 0; !is_empty; ++column) {
      const Quoting quoting = read_cell();
      for (const std::string& field : fields_) {
        if (chosen_.empty() && lower_case(trim(in_.value())) == lower_case(field))
          named.emplace(column, field);
      }
      keep_cell(quoting, column);
      if (quoting == Quoting::csv_quoted) read_after_quote(column);
      if (!in_.take_if({&separator_, 1})) break;
    }
    if (std::string& text = in_.piece().passage.text; !is_empty && fields_.empty()) {
      text.replace(text.size() - 2, 2, {kRowEnd, '\n'});
    }
    if (!in_.take_if("\r\n") && in_.peek() != PieceBuilder::kEnd) in_.take();
    in_.piece().ends_record = !chosen_.empty() && !is_empty;
    if (chosen_.empty() && named.size() >= fields_.size()) chosen_ = named;
  }

  // Text after a closing quote is malformed, but is still searched, as a part of the same column.
  void read_after_quote(std::size_t column) {
    in_.take();
    while (in_.take_if(" ")) {
    }
    if (in_.peek() == separator_ || is_at_row_end()) return;
    if (std::string& text = in_.piece().passage.text; fields_.empty())
      text[text.size() - 2] = kRowEnd;
    in_.open_value();
    take_bare_text();
    keep_cell(Quoting::csv_bare, column);
  }

  PieceBuilder in_;
  std::vector<std::string> fields_;
  char separator_ = ',';
  std::map<std::size_t, std::string> chosen_;  // By column, once the header is found.
};

}  // namespace

std::unique_ptr<PieceReader> read_csv(Decoder decoder, const std::vector<std::string>& fields) {
  return std::make_unique<CsvReader>(std::move(decoder), fields);
}

}  // namespace hushpage::sources
