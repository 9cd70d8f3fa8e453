#pragma once

#include <algorithm>
#include <utility>

#include "base/fail.h"
#include "base/limits.h"
#include "sources/text/piece_builder.h"

namespace hushpage::sources {

/// Walks through a structured file. The bytes that it has taken are the open piece's raw text.
class PieceInput {
 public:
  static constexpr int kEnd = -1;
  /// A piece holds about this much, so that a detector sees a record with its neighbours.
  static constexpr std::size_t kPieceBytes = 4096;

  explicit PieceInput(Decoder decoder) : decoder_(std::move(decoder)) {}

  std::uint64_t bytes_read() const { return decoder_.bytes_read(); }
  /// Valid until more is read.
  std::string_view raw() const { return Range{start_, at_}.in(text_); }
  MappedView view(Range place) const { return {place.in(raw()), place.begin}; }
  std::size_t size() const { return at_ - start_; }
  std::uint64_t line() const { return line_at(size()); }
  std::uint64_t line_at(std::size_t place) const {
    return first_line_ + count_lines(raw().substr(0, place));
  }

  /// At least `count` of the coming bytes, if there are that many.
  std::string_view ahead(std::size_t count) {
    if (at_ + count > text_.size()) refill(count);
    return std::string_view(text_).substr(at_);
  }
  int peek() {
    if (at_ == text_.size()) refill(1);
    return at_ == text_.size() ? kEnd : static_cast<unsigned char>(text_[at_]);
  }
  void take(std::size_t count = 1) {
    at_ += count;
    if (size() > limits::kValueBytes) {
      fail(ErrorCode::input, "a value or a row near line ", line(), " is longer than the limit of ",
           limits::kValueBytes >> 20, " MiB. To read it as plain text, pass --format text");
    }
  }
  bool take_if(std::string_view expected) {
    const bool is_there = ahead(expected.size()).starts_with(expected);
    if (is_there) take(expected.size());
    return is_there;
  }
  /// Up to a byte that `ends` accepts, or the end of the file.
  template <typename Test>
  Range take_until(const Test& ends) {
    const std::size_t begin = size();
    for (std::string_view next = ahead(1); !next.empty() && !ends(next.front()); next = ahead(1))
      take(std::ranges::find_if(next, ends) - next.begin());
    return {begin, size()};
  }

  /// False if nothing was taken.
  bool finish(PieceBuilder& builder, Piece& piece) {
    builder.finish(raw(), first_line_, piece);
    forget();
    return !piece.raw.empty();
  }

  /// Starts the next piece here.
  void forget() {
    first_line_ = line();
    start_ = at_;
  }

 private:
  void refill(std::size_t count) {
    text_.erase(0, start_);
    at_ -= std::exchange(start_, 0);
    while (text_.size() < at_ + count && decoder_.append_to(text_)) {
    }
  }

  Decoder decoder_;
  std::string text_;
  std::size_t start_ = 0, at_ = 0;
  std::uint64_t first_line_ = 1;
};

}  // namespace hushpage::sources
