// The formats are those of Adobe's technical notes 5176 (CFF) and 5177 (Type 2 charstrings).

#include "pdf/write/outline_font.h"

#include "pdf/write/syntax.h"

namespace hushpage::pdf {
namespace {

std::string operand(long value) {
  if (std::abs(value) <= 107) return big_endian(value + 139, 1);
  if (std::abs(value) > 1131) return '\x1C' + big_endian(value, 2);
  return big_endian((value > 0 ? 247U << 8U : 251U << 8U) + std::abs(value) - 108, 2);
}

// Of one length, so that a dictionary's size does not depend on the offsets in it.
std::string long_operand(std::size_t value) { return '\x1D' + big_endian(value, 4); }

std::string index_of(std::span<const std::string> items) {
  if (items.empty()) return big_endian(0, 2);
  std::string offsets = big_endian(1, 4);
  std::string data;
  for (const std::string& item : items) offsets += big_endian(data.append(item).size() + 1, 4);
  return big_endian(items.size(), 2) + '\4' + offsets + data;
}

// Small enough for the difference of two to fit an operand.
long in_units(double ems) { return std::lround(std::clamp(ems, -16.0, 16.0) * kUnitsPerEm); }

}  // namespace

std::string charstring_of(const GlyphOutline& outline) {
  constexpr std::array kOperators = {"\x15", "\x05", "", "\x08"};  // By PathStep::Kind.
  constexpr char kEndChar = '\x0E';
  std::string program = operand(in_units(outline.advance));
  long x = 0;
  long y = 0;
  for (const auto& [kind, point] : outline.path) {
    if (kind == PathStep::Kind::close) continue;
    program += operand(in_units(point.x) - x) + operand(in_units(point.y) - y) +
               kOperators.at(static_cast<std::size_t>(kind));
    x = in_units(point.x);
    y = in_units(point.y);
  }
  return program + kEndChar;
}

std::string cff_font(const std::string& name, std::span<const std::string> charstrings) {
  constexpr long kFirstOwnString = 391;
  const std::size_t count = charstrings.size();
  // Each glyph's CID is its index, and all have the first font dictionary.
  const std::string charset = '\2' + big_endian(1, 2) + big_endian(count - 2, 2);
  const std::string selection = '\3' + big_endian(1, 2) + big_endian(0, 3) + big_endian(count, 2);
  const std::string programs = index_of(charstrings);
  const std::string widths = operand(0) + '\x14' + operand(0) + '\x15';  // The private dictionary.

  const auto head = [&](std::size_t size) {
    const std::size_t programs_at = size + charset.size() + selection.size();
    const std::string top =
        operand(kFirstOwnString) + operand(kFirstOwnString + 1) + operand(0) + "\x0C\x1E" +  // ROS
        long_operand(count) + "\x0C\x22" +                                         // CIDCount
        long_operand(size) + '\x0F' +                                              // charset
        long_operand(size + charset.size()) + "\x0C\x25" +                         // FDSelect
        long_operand(programs_at) + '\x11' +                                       // CharStrings
        long_operand(programs_at + programs.size() + widths.size()) + "\x0C\x24";  // FDArray
    return big_endian(0x01'00'04'04, 4) + index_of(std::array{name}) + index_of(std::array{top}) +
           index_of(std::array<std::string, 2>{"Adobe", "Identity"}) + index_of({});
  };
  const std::string font = head(head(0).size()) + charset + selection + programs;
  return font + widths +
         index_of(std::array{long_operand(widths.size()) + long_operand(font.size()) + '\x12'});
}

}  // namespace hushpage::pdf
