#include <map>

#include "sources/csv/csv_cells.h"
#include "sources/decoders/nested_text.h"
#include "sources/tables/table_labels.h"
#include "sources/text/piece_input.h"
#include "text/unicode.h"

namespace hushpage::sources {
namespace {

constexpr char kRowEndBytes[] = {kRowEnd, '\n', '\0'};

class CsvReader final : public PieceReader {
 public:
  CsvReader(Decoder decoder, std::vector<std::string> wanted)
      : cells_(std::move(decoder)), wanted_(std::move(wanted)) {}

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

  // Returns its place in the passage.
  Range add_cell(Range raw, Quoting quoting, std::size_t column) {
    const bool ends_cell = cells_.is_at_separator();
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

  void read_row() {
    std::vector<Range> cells;
    cells.reserve(rows_.empty() ? 0 : rows_.back().size());
    cells_.read_row([&](Range raw, Quoting quoting, std::size_t column) {
      const Range place = add_cell(raw, quoting, column);
      column < cells.size() ? void(cells.back().end = place.end) : cells.push_back(place);
    });
    out_.piece().ends_record = !chosen_.empty() && !cells.empty();
    if (chosen_.empty() && named_.size() >= wanted_.size()) chosen_ = named_;
    named_.clear();
    if (wanted_.empty()) rows_.push_back(std::move(cells));
  }

  CsvCells cells_;
  PieceInput& in_ = cells_.input();
  PieceBuilder out_;
  MappedText unescaped_;
  TableLabels labels_;
  std::vector<std::vector<Range>> rows_;
  std::vector<std::string> wanted_;
  std::map<std::size_t, std::string> named_;   // The wanted columns that this row names.
  std::map<std::size_t, std::string> chosen_;  // The same, once a row has named them all.
};

}  // namespace

std::unique_ptr<PieceReader> read_csv(Decoder decoder, const std::vector<std::string>& fields) {
  return std::make_unique<CsvReader>(std::move(decoder), fields);
}

}  // namespace hushpage::sources
