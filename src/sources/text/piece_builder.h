#pragma once

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/fail.h"
#include "base/limits.h"
#include "sources/text/piece.h"

namespace hushpage::sources {

/// Walks through a structured file. Each byte that it takes goes into the piece's raw text.
class PieceBuilder {
 public:
  static constexpr int kEnd = -1;
  /// A piece holds about this much, so that a detector sees a record with its neighbours.
  static constexpr std::size_t kPieceBytes = 4096;

  explicit PieceBuilder(Decoder decoder) : decoder_(std::move(decoder)) {}

  std::uint64_t bytes_read() const { return decoder_.bytes_read(); }
  std::size_t line() const { return line_; }
  Piece& piece() { return piece_; }

  /// At least `count` of the coming bytes, if there are that many.
  std::string_view ahead(std::size_t count) {
    if (at_ + count > text_.size()) refill(count);
    return std::string_view(text_).substr(at_);
  }
  int peek() {
    const std::string_view next = ahead(1);
    return next.empty() ? kEnd : static_cast<unsigned char>(next.front());
  }
  void take(std::size_t count = 1) {
    const std::string_view bytes(&text_[at_], count);
    line_ += std::ranges::count(bytes, '\n');
    piece_.raw += bytes;
    at_ += count;
    if (piece_.raw.size() > limits::kValueBytes) {
      fail(ErrorCode::input, "a value or a row near line ", line_, " is longer than the limit of ",
           limits::kValueBytes >> 20, " MiB");
    }
  }
  bool take_if(std::string_view expected) {
    const bool is_there = ahead(expected.size()).starts_with(expected);
    if (is_there) take(expected.size());
    return is_there;
  }

  void open_value() { value_start_ = piece_.passage.text.size(); }
  /// Takes `raw_size` bytes that stand for `meaning`.
  void take_as(std::string_view meaning, std::size_t raw_size) {
    for (const char byte : meaning) add(byte);
    take(raw_size);
  }
  /// Takes bytes that stand for themselves, up to one that `ends` accepts or the end of the file.
  template <typename Test>
  void take_until(const Test& ends) {
    for (std::string_view next = ahead(1); !next.empty() && !ends(next.front()); next = ahead(1)) {
      const std::size_t count = std::ranges::find_if(next, ends) - next.begin();
      std::vector<std::uint32_t>& places = piece_.raw_places;
      places.resize(places.size() + count);
      std::iota(places.end() - static_cast<std::ptrdiff_t>(count), places.end(), piece_.raw.size());
      piece_.passage.text += next.substr(0, count);
      take(count);
    }
  }
  Range value_range() const { return {value_start_, piece_.passage.text.size()}; }
  std::string_view value() const { return value_range().in(piece_.passage.text); }
  /// Call it before a closing quote is taken.
  void close_value(Quoting quoting, std::string field, char ending) {
    piece_.values.push_back({value_range(), quoting, std::move(field)});
    add(ending);
    add(' ');
  }
  void drop_value() {
    piece_.passage.text.resize(value_start_);
    piece_.raw_places.resize(value_start_);
  }

  /// False if nothing was taken.
  bool finish(Piece& piece) {
    piece_.raw_body = {0, piece_.raw.size()};
    piece_.passage.body = {0, piece_.passage.text.size()};
    piece_.raw_places.push_back(static_cast<std::uint32_t>(piece_.raw.size()));
    piece = piece_;  // A copy takes just the memory it needs, and leaves ours for the next.
    piece_.clear();
    return !piece.raw.empty();
  }

 private:
  void add(char byte) {
    piece_.passage.text += byte;
    piece_.raw_places.push_back(static_cast<std::uint32_t>(piece_.raw.size()));
  }
  void refill(std::size_t count) {
    text_.erase(0, std::exchange(at_, 0));
    while (text_.size() < count && decoder_.append_to(text_)) {
    }
  }

  Decoder decoder_;
  std::string text_;
  std::size_t at_ = 0, line_ = 1, value_start_ = 0;
  Piece piece_;
};

}  // namespace hushpage::sources
