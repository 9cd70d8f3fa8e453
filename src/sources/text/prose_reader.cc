// Text and Markdown. Each piece overlaps its neighbours, so a value at its edge is seen whole.

#include "sources/text/piece.h"

namespace hushpage::sources {
namespace {

constexpr std::size_t kBodyBytes = std::size_t{64} << 10;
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
    const std::size_t wanted = body_start_ + kBodyBytes + kContextAfter;
    while (text_.size() <= wanted && decoder_.append_to(text_)) {
    }
    if (body_start_ == text_.size()) return false;
    const bool is_last = text_.size() <= wanted;
    const Range body{body_start_,
                     is_last ? text_.size() : cut_near(text_, body_start_ + kBodyBytes)};
    piece = {text_.substr(0, is_last ? text_.size() : cut_near(text_, wanted)), body};
    piece.passage = {piece.raw, body};
    piece.values = {{{0, piece.raw.size()}, quoting_}};

    const std::size_t dropped = is_last ? body.end : cut_near(text_, body.end - kContextBefore);
    text_.erase(0, dropped);
    body_start_ = body.end - dropped;
    return true;
  }

 private:
  Decoder decoder_;
  Quoting quoting_;
  std::string text_;
  std::size_t body_start_ = 0;
};

}  // namespace

std::unique_ptr<PieceReader> read_prose(Decoder decoder, Quoting quoting) {
  return std::make_unique<ProseReader>(std::move(decoder), quoting);
}

}  // namespace hushpage::sources
