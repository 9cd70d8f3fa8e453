#include "layout/composition.h"

#include <unicode/uchar.h>

#include <map>

#include "text/bidi.h"
#include "text/unicode.h"

namespace hushpage::layout {
namespace {

constexpr double kLevel = -360;  // Sorts before any angle.

// A character that runs the way that the word does.
char32_t direction_of(const std::string& word) {
  if (has_letter(word)) return has_right_to_left(word) ? U'\u0627' : U'a';
  return has_letter_or_digit(word) ? U'\u0661' : U'!';
}

bool ends_in_hyphen(std::string_view text) {
  return text.size() > 1 && text.back() == '-' && text[text.size() - 2] != ' ' &&
         text[text.size() - 2] != '-';
}

// As in "pre- and post-sale".
bool is_and(std::string_view word) { return word == "and" || word == "und" || word == "oder"; }

}  // namespace

bool is_split_by_hyphen(std::string_view end_of_line, std::string_view next) {
  if (!ends_in_hyphen(end_of_line) || next.empty()) return false;
  const char before = end_of_line[end_of_line.size() - 2];
  return (is_ascii_letter(before) || is_continuation_byte(before)) &&
         u_islower(code_point_at(next, 0).value) != 0;
}

void Composition::add_word(const Evidence& page, std::size_t id) {
  words.push_back({{text.size(), text.size() + page.words[id].text.size()}, id});
  text += page.words[id].text;
}

void Composition::add_line(const Evidence& page, std::span<const std::size_t> line,
                           bool is_hard_break) {
  for (const std::size_t& id : line) {
    const bool is_first = &id == line.data();
    const PageWord* last = words.empty() ? nullptr : &page.words[words.back().word];
    const bool follows_hyphen =
        last != nullptr && is_first && ends_in_hyphen(text) && !is_and(page.words[id].text);
    if (follows_hyphen && !last->owns_hyphen && is_split_by_hyphen(text, page.words[id].text)) {
      text.pop_back();
      --words.back().place.end;
    } else if (last != nullptr && is_first && is_hard_break) {
      text += '\n';
    } else if (last != nullptr && !last->is_drop_capital && !follows_hyphen) {
      text += ' ';
    }
    add_word(page, id);
  }
}

WordIds in_reading_order(const Evidence& page, const Fragment& line, bool is_right_to_left) {
  if (!is_right_to_left && std::ranges::none_of(line.words, [&](std::size_t id) {
        return has_right_to_left(page.words[id].text);
      }))
    return line.words;
  std::u32string visual;
  for (const std::size_t id : line.words) visual.append({direction_of(page.words[id].text), U' '});
  WordIds ordered;
  for (const std::size_t index : logical_order(visual, is_right_to_left)) {
    if (index % 2 == 0) ordered.push_back(line.words[index / 2]);
  }
  return ordered;
}

Composition compose(const Evidence& page, const Fragments& fragments, bool keeps_lines) {
  std::map<double, Fragments> by_angle;
  for (const Fragment& fragment : fragments) {
    const PageWord& word = page.words[fragment.words[0]];
    const double angle = std::round(angle_of(word.outline));
    if (page.is_level(word)) {
      by_angle[kLevel].push_back(fragment);
    } else {
      by_angle[angle].push_back({fragment.words, level_box_of(word, angle), word.size});
    }
  }
  Composition composition;
  const bool is_right_to_left = reads_right_to_left(page, fragments);
  for (auto& [angle, some] : by_angle) {
    for (const Fragment& line : lines_of(std::move(some)))
      composition.add_line(page, in_reading_order(page, line, is_right_to_left), keeps_lines);
  }
  return composition;
}

Block block_of(Composition composition, BlockKind kind) {
  const bool is_right_to_left = is_mostly_right_to_left(composition.text);
  return {.kind = kind,
          .text = std::move(composition.text),
          .is_right_to_left = is_right_to_left,
          .words = std::move(composition.words)};
}

}  // namespace hushpage::layout
