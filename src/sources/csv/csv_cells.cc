#include "sources/csv/csv_cells.h"

#include <map>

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

}  // namespace

CsvCells::CsvCells(Decoder decoder) : in_(std::move(decoder)) {
  constexpr std::size_t kSampleBytes = 32'768;
  in_.take_if("\uFEFF");
  separator_ = find_separator(in_.ahead(kSampleBytes).substr(0, kSampleBytes));
}

bool CsvCells::is_at_row_end() {
  return in_.peek() == '\n' || in_.peek() == '\r' || in_.peek() == PieceInput::kEnd;
}

Range CsvCells::take_bare_text() {
  return in_.take_until(
      [&](char byte) { return byte == separator_ || byte == '\n' || byte == '\r'; });
}

std::optional<Range> CsvCells::take_quoted_text() {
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

void for_each_csv_row(Decoder decoder, const std::function<void(std::vector<std::string>)>& use) {
  CsvCells cells(std::move(decoder));
  PieceInput& input = cells.input();
  if (input.take_if("sep=")) input.take_until([](char byte) { return byte == '\n'; });
  MappedText storage;
  for (; input.peek() != PieceInput::kEnd; input.forget()) {
    std::vector<std::string> row;
    cells.read_row([&](Range raw, Quoting quoting, std::size_t column) {
      row.resize(column + 1);
      row.back() += unescape(input.view(raw),
                             quoting == Quoting::csv_quoted ? kDoubledQuotes : kNoEscapes, storage)
                        .text;
    });
    use(std::move(row));
  }
}

}  // namespace hushpage::sources
