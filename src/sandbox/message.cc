#include "sandbox/message.h"

#include <algorithm>
#include <array>
#include <functional>
#include <limits>
#include <numeric>

#include "base/fail.h"
#include "base/limits.h"
#include "text/unicode.h"

namespace hushpage::sandbox {
namespace {

constexpr std::uint8_t kWhite = 255;

// In whole blocks, which are quick to compare.
std::pair<std::size_t, std::size_t> without_white_ends(const std::uint8_t* row,
                                                       std::size_t length) {
  using Block = std::array<std::uint64_t, 8>;
  const auto is_white = [&](std::size_t at) {
    Block block;
    std::memcpy(block.data(), row + at, sizeof block);
    return ~std::reduce(block.begin(), block.end(), ~std::uint64_t{0}, std::bit_and()) == 0;
  };
  std::size_t begin = 0;
  std::size_t end = length;
  if (length > 0 && row[0] == kWhite && std::memcmp(row, row + 1, length - 1) == 0) return {0, 0};
  while (end - begin >= sizeof(Block) && is_white(begin)) begin += sizeof(Block);
  while (end - begin >= sizeof(Block) && is_white(end - sizeof(Block))) end -= sizeof(Block);
  return {begin, end};
}

}  // namespace

void require(bool is_sound) {
  if (!is_sound) fail(ErrorCode::input, "the process that read it gave a faulty answer");
}

void Message::put_bytes(std::string_view bytes) {
  const std::size_t size = bytes.size();
  put(size);
  fields += bytes;
}

std::string_view Message::next_bytes(std::size_t count) {
  require(count <= fields.size() - taken_);
  return std::string_view(fields).substr(std::exchange(taken_, taken_ + count), count);
}

void Message::get(std::string& text) { text = valid_utf8(next_bytes(take<std::size_t>())); }

void Message::get(Binary& binary) { binary.bytes = next_bytes(take<std::size_t>()); }

void Message::put_letters(const std::u32string& letters) {
  const std::size_t count = letters.size();
  put(count);
  for (const char32_t letter : letters) put(letter);
}

void Message::get(std::u32string& letters) {
  constexpr char32_t kLastCodePoint = 0x10FFFF;
  for (auto left = take<std::size_t>(); left > 0; --left) {
    letters += take<char32_t>();
    require(letters.back() <= kLastCodePoint);
  }
}

void Message::put_file(const Bytes& bytes) {
  file = bytes.read_only_file();
  put_bytes(file ? "" : bytes.view());
}

void Message::get(Bytes& bytes) {
  bytes = Bytes(take<Binary>().bytes);
  if (file)
    bytes = Bytes::of_descriptor(file->get(), ErrorCode::input,
                                 std::numeric_limits<std::uint64_t>::max());
}

// Most of a page is white, and sending all of it would take as long as reading a page of plain
// text.
void Message::put_pixels(std::vector<std::uint8_t> bytes, std::size_t rows) {
  const std::size_t length = rows > 0 ? bytes.size() / rows : 0;
  std::size_t kept = 0;
  for (std::size_t y = 0; y < rows; ++y) {
    const std::uint8_t* row = bytes.data() + y * length;
    const auto [begin, end] = without_white_ends(row, length);
    add(begin, end);
    if (bytes.data() + kept != row + begin)
      std::memmove(bytes.data() + kept, row + begin, end - begin);
    kept += end - begin;
  }
  bytes.resize(kept);
  pixels.push_back(std::move(bytes));
}

std::vector<std::uint8_t> Message::next_pixels(std::size_t width, std::size_t height,
                                               std::size_t channels) {
  require(!pixels.empty() && (width == 0) == (height == 0) &&
          width <= kMostRasterBytes / channels / std::max<std::size_t>(height, 1));
  const std::vector<std::uint8_t> sent = std::move(pixels.front());
  pixels.pop_front();
  const std::size_t length = width * channels;
  std::vector<std::uint8_t> bytes(length * height, kWhite);
  std::size_t used = 0;
  for (std::size_t y = 0; y < height; ++y) {
    const auto begin = take<std::size_t>();
    const auto end = take<std::size_t>();
    require(begin <= end && end <= length && end - begin <= sent.size() - used);
    std::copy_n(sent.data() + used, end - begin, bytes.data() + y * length + begin);
    used += end - begin;
  }
  require(used == sent.size());
  return bytes;
}

std::size_t Message::enter_list() {
  const auto count = take<std::size_t>();
  require(count <= fields.size() - taken_ && ++depth_ <= 8 * limits::kNesting);
  return count;
}

}  // namespace hushpage::sandbox
