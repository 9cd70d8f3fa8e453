// Text and Markdown. Each piece overlaps its neighbours, so a value at its edge is seen whole.

#include <algorithm>

#include "sources/decoders/nested_text.h"
#include "sources/tables/line_tables.h"

namespace hushpage::sources {
namespace {

constexpr std::size_t kBodyBytes = std::size_t{64} << 10;
constexpr std::size_t kFurthestEnding = std::size_t{1} << 20;
// Enough for a private key.
constexpr std::size_t kContextAfter = std::size_t{4} << 10;
constexpr std::size_t kContextBefore = 512;

// A place at or before `at`: after a line if one ends nearby, else after a space, else anywhere.
std::size_t cut_near(std::string_view text, std::size_t at) {
  constexpr std::size_t kReach = 2048;
  const std::size_t from = at - std::min(at, kReach);
  for (const char separator : {'\n', ' '}) {
    const std::size_t found = Range{from, at}.in(text).rfind(separator);
    if (found != std::string_view::npos) return from + found + 1;
  }
  while (is_continuation_byte(text[at])) --at;
  return at;
}

class ProseReader final : public PieceReader {
 public:
  ProseReader(Decoder decoder, Quoting quoting) : decoder_(std::move(decoder)), quoting_(quoting) {}

  std::uint64_t bytes_read() const override { return decoder_.bytes_read(); }

  bool read(Piece& piece) override {
    const Range body{body_start_, body_end()};
    if (body.size() == 0) return false;
    const bool is_last = body.end == text_.size();
    const std::string_view raw = std::string_view(text_).substr(
        0, is_last ? text_.size() : cut_near(text_, body.end + kContextAfter));
    decode(raw, body, piece);

    const std::size_t dropped = is_last ? body.end : cut_near(text_, body.end - kContextBefore);
    first_line_ += count_lines(raw.substr(0, dropped));
    text_.erase(0, dropped);
    body_start_ = body.end - dropped;
    return true;
  }

 private:
  // Whether the file goes on beyond `size` bytes of `text_`.
  bool has_more_than(std::size_t size) {
    while (text_.size() <= size && decoder_.append_to(text_)) {
    }
    return text_.size() > size;
  }

  // After the first `ending` from `at` on, if that or the file's end is in reach; otherwise `at`.
  std::size_t after(std::string_view ending, std::size_t at) {
    const bool has_more = has_more_than(at + kFurthestEnding);
    const std::size_t found = Range{at, at + kFurthestEnding}.in(text_).find(ending);
    if (found != std::string_view::npos) return at + found + ending.size();
    return has_more ? at : text_.size();
  }

  // What is nested in a line is only understood from its start, and HTML's table from its header.
  std::size_t body_end() {
    if (!has_more_than(body_start_ + kBodyBytes + kContextAfter)) return text_.size();
    std::size_t end = cut_near(text_, body_start_ + kBodyBytes);
    const std::string_view body = Range{body_start_, end}.in(text_);
    bool is_in_table = false;
    for (std::size_t at = body.find("<table"); at != std::string_view::npos && !is_in_table;
         at = body.find("<table", at)) {
      at = body.find("</table>", at);
      is_in_table = at == std::string_view::npos;
    }
    if (is_in_table) end = after("</table>", end);
    if (text_[end - 1] != '\n') end = after("\n", end);
    return has_more_than(end + kContextAfter) ? end : text_.size();
  }

  void decode(std::string_view raw, Range body, Piece& piece) {
    const Range text = add_quoted({raw}, kNoEscapes, quoting_, out_);
    Range own = text;
    while (own.begin < text.end && out_.place(own.begin) < body.begin) ++own.begin;
    while (own.end > own.begin && out_.place(own.end - 1) >= body.end) --own.end;
    // The context after the body is the next piece's, which must find the table as it is here.
    tables_.add({0, own.end}, raw, out_);
    LineTables(tables_).add({own.end, text.end}, raw, out_);
    out_.add_postponed(raw.size());
    if (out_.size() > text.end) own.end = out_.size();
    out_.piece().values.push_back({{0, out_.size()}});
    out_.finish(raw, first_line_, piece);
    piece.raw_body = body;
    piece.passage.body = own;
    if (piece.misfit_lines.empty()) return;
    const auto line_at = [&](std::size_t at) {
      return first_line_ + count_lines(raw.substr(0, at));
    };
    std::erase_if(piece.misfit_lines,
                  [first = line_at(body.begin), last = line_at(body.end - 1)](std::uint64_t line) {
                    return line < first || line > last;
                  });
  }

  Decoder decoder_;
  Quoting quoting_;
  PieceBuilder out_;
  LineTables tables_;
  std::string text_;
  std::size_t body_start_ = 0;
  std::uint64_t first_line_ = 1;
};

}  // namespace

std::unique_ptr<PieceReader> read_prose(Decoder decoder, Quoting quoting) {
  return std::make_unique<ProseReader>(std::move(decoder), quoting);
}

}  // namespace hushpage::sources
