// Our own, since a redaction must know where each character of a cell lies in the file.

#include <map>

#include "sources/decoders/nested_text.h"
#include "sources/tables/table_labels.h"
#include "sources/text/piece_input.h"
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

constexpr char kRowEndBytes[] = {kRowEnd, '\n', '\0'};

class CsvReader final : public PieceReader {
 public:
  CsvReader(Decoder decoder, std::vector<std::string> wanted)
      : in_(std::move(decoder)), wanted_(std::move(wanted)) {
    constexpr std::size_t kSampleBytes = 32'768;
    in_.take_if("\uFEFF");
    separator_ = find_separator(in_.ahead(kSampleBytes).substr(0, kSampleBytes));
  }

  std::uint64_t bytes_read() const override { return in_.bytes_read(); }

  bool read(Piece& piece) override {
    out_.passage().is_table = wanted_.empty();
    rows_.clear();
    while (in_.peek() != PieceInput::kEnd && !out_.piece().ends_record && !is_full()) read_row();
    if (in_.peek() == PieceInput::kEnd && !wanted_.empty() && chosen_.empty()) {
      fail(ErrorCode::input, "no row has the heading \"", wanted_.front(),
           wanted_.size() > 1 ? "\" and the others" : "\"");
    }
    for (const std::size_t row : labels_.add(out_.passage(), rows_))
      out_.report_misfit(rows_[row].front().begin);
    return in_.finish(out_, piece);
  }

 private:
  // The rows below a row tell whether it is a header, so a piece rather ends after a row of data.
  bool is_full() {
    constexpr std::size_t kFewestRows = 5;
    if (in_.size() <= PieceInput::kPieceBytes) return false;
    if (in_.size() > 256 * PieceInput::kPieceBytes || !wanted_.empty()) return true;
    if (rows_.size() < kFewestRows) return false;
    const auto is_data = [&](Range cell) { return Cell(out_.passage().text, cell).is_data(); };
    return in_.size() > 4 * PieceInput::kPieceBytes || std::ranges::any_of(rows_.back(), is_data);
  }

  bool is_at_row_end() {
    return in_.peek() == '\n' || in_.peek() == '\r' || in_.peek() == PieceInput::kEnd;
  }

  Range take_bare_text() {
    return in_.take_until(
        [&](char byte) { return byte == separator_ || byte == '\n' || byte == '\r'; });
  }

  // Without its quotes; nothing if the cell has none.
  std::optional<Range> take_quoted_text() {
    constexpr std::size_t kMostSpaces = 16;
    if (in_.peek() != ' ' && in_.peek() != '"') return std::nullopt;
    const std::string_view next = in_.ahead(kMostSpaces).substr(0, kMostSpaces);
    const std::size_t quote = next.find_first_not_of(' ');
    if (quote == std::string_view::npos || next[quote] != '"') return std::nullopt;
    in_.take(quote + 1);
    const std::size_t begin = in_.size();
    do {
      in_.take_until([](char byte) { return byte == '"'; });
    } while (in_.take_if("\"\""));
    if (in_.peek() == PieceInput::kEnd) {
      fail(ErrorCode::input, "the quote that opens in line ", in_.line_at(begin),
           " is never closed. To read it as plain text, pass --format text");
    }
    const Range inside{begin, in_.size()};
    in_.take();
    while (in_.peek() == ' ') in_.take();
    return inside;
  }

  // Returns its place in the passage.
  Range add_cell(Range raw, Quoting quoting, std::size_t column) {
    const bool ends_cell = in_.peek() == separator_;
    const MappedView text = unescape(
        in_.view(raw), quoting == Quoting::csv_quoted ? kDoubledQuotes : kNoEscapes, unescaped_);
    if (wanted_.empty())
      return add_value(text, quoting, ends_cell ? kInnerBoundary : kRowEndBytes, in_.raw(), out_);
    for (const std::string& field : wanted_) {
      if (chosen_.empty() && lower_case(trim(text.text)) == lower_case(field))
        named_.emplace(column, field);
    }
    if (const auto chosen = chosen_.find(column); chosen != chosen_.end()) {
      const Range place = add_value(text, quoting, kBoundary, in_.raw(), out_);
      name_value(text, chosen->second, out_);
      out_.passage().fields.push_back({place, chosen->second});
    }
    return {};
  }

  Range read_cell(std::size_t column) {
    const std::optional<Range> quoted = take_quoted_text();
    if (!quoted) return add_cell(take_bare_text(), Quoting::csv_bare, column);
    Range place = add_cell(*quoted, Quoting::csv_quoted, column);
    // Text after a closing quote is malformed, but is still searched, as a part of the same column.
    if (in_.peek() != separator_ && !is_at_row_end())
      place.end = add_cell(take_bare_text(), Quoting::csv_bare, column).end;
    return place;
  }

  void read_row() {
    std::vector<Range> cells;
    cells.reserve(rows_.empty() ? 0 : rows_.back().size());
    for (bool has_more = !is_at_row_end(); has_more; has_more = in_.take_if({&separator_, 1}))
      cells.push_back(read_cell(cells.size()));
    if (!in_.take_if("\r\n") && in_.peek() != PieceInput::kEnd) in_.take();
    out_.piece().ends_record = !chosen_.empty() && !cells.empty();
    if (chosen_.empty() && named_.size() >= wanted_.size()) chosen_ = named_;
    named_.clear();
    if (wanted_.empty()) rows_.push_back(std::move(cells));
  }

  PieceInput in_;
  PieceBuilder out_;
  MappedText unescaped_;
  TableLabels labels_;
  std::vector<std::vector<Range>> rows_;
  char separator_ = ',';
  std::vector<std::string> wanted_;
  std::map<std::size_t, std::string> named_;   // The wanted columns that this row names.
  std::map<std::size_t, std::string> chosen_;  // The same, once a row has named them all.
};

}  // namespace

std::unique_ptr<PieceReader> read_csv(Decoder decoder, const std::vector<std::string>& fields) {
  return std::make_unique<CsvReader>(std::move(decoder), fields);
}

}  // namespace hushpage::sources
