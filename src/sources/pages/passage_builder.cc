#include "sources/pages/passage_builder.h"

#include "sources/pages/table_fields.h"
#include "text/unicode.h"

namespace hushpage::pages {

void PassageBuilder::add_word(std::size_t id) {
  std::string& text = result_.passage.text;
  const evidence::PageWord& word = page_.evidence.words[id];
  // A line number or a boxed letter has no text of its own in the tidy page.
  const std::string& letters = word.text.empty() ? record_.words[id].text : word.text;
  const std::size_t first = result_.words.size();
  if (const auto boxed = page_.boxed_letters.find(id); boxed != page_.boxed_letters.end()) {
    for (const auto& [place, letter] : boxed->second) {
      result_.words.push_back({{text.size() + place.begin, text.size() + place.end}, letter});
    }
  } else {
    result_.words.push_back({{text.size(), text.size() + letters.size()}, id});
  }
  spans_[id] = {first, result_.words.size()};
  text += letters;
  if (form_.caption_ends.contains(id)) end_part();
  if (word.origin == evidence::Origin::ocr) result_.passage.is_from_ocr = true;
}

// The boxes of the last word and of another, in ems of the last.
std::pair<Box, Box> PassageBuilder::last_and(std::size_t id) const {
  const PlacedWord& last = record_.words[result_.words.back().word];
  const double scale = 1 / std::max(last.size, 1e-3);
  const Affine onto = last.to_page().inverse().then(Affine::scale(scale, scale));
  return {bounds_of(onto(last.band())), bounds_of(onto(record_.words[id].band()))};
}

std::string_view PassageBuilder::line_end_before(std::size_t id) const {
  const std::string_view text = result_.passage.text;
  // The last word may have been joined from several lines already.
  constexpr std::size_t kLongestWord = 256;
  const std::string_view tail = text.substr(text.size() - std::min(text.size(), kLongestWord));
  const std::string_view last = tail.substr(tail.find_last_of(" \n\x1E\x1F") + 1);
  return is_one_word(last, page_.evidence.words[id].text) ? "" : "\n";
}

std::string_view PassageBuilder::gap_before(std::size_t id) const {
  constexpr double kWideGap = 1.5;
  if (record_.words[id].is_from_model || record_.words[result_.words.back().word].is_from_model)
    return " ";
  const auto [last, next] = last_and(id);
  if (next.overlap_down(last) < 0.4 * std::min(next.height(), 1.0)) return line_end_before(id);
  return -next.overlap_across(last) > kWideGap ? "  " : " ";
}

void PassageBuilder::add_words(const WordIds& words) {
  for (const std::size_t& id : words) {
    if (&id != words.data()) result_.passage.text += gap_before(id);
    add_word(id);
  }
}

void PassageBuilder::end_part() {
  std::string& text = result_.passage.text;
  if (!text.empty() && !text.ends_with('\n')) text.append({kRowEnd, '\n'});
}

// An address or a sentence may go on in the next block, or at the top of the next column.
void PassageBuilder::start_paragraph(std::size_t first) {
  std::string& text = result_.passage.text;
  if (text.empty() || text.ends_with('\n') || line_end_before(first).empty()) return;
  const auto [last, next] = last_and(first);
  const bool has_ended = std::string_view(".!?").find(text.back()) != std::string::npos;
  text += has_ended || next.top - last.bottom > 0.8 ? "\n\n" : "\n";
}

void PassageBuilder::add_table(const Table& table) {
  const Grid grid(table);
  end_part();
  for (std::size_t row = 0; row < table.rows; ++row) {
    for (std::size_t column = 0; column < table.columns; ++column) {
      if (column > 0) result_.passage.text += kCellEnd;
      if (grid.starts(row, column)) add_words(ids_of(grid.at(row, column).words));
    }
    end_part();
  }
}

void PassageBuilder::add_block(const Block& block) {
  if (!block.words.empty()) {
    start_paragraph(block.words[0].word);
    add_words(ids_of(block.words));
  }
  if (block.table.rows > 0) add_table(block.table);
  for (const Field& field : block.fields) add_apart(ids_of(field.words));
}

void PassageBuilder::add_apart(const WordIds& words) {
  end_part();
  add_words(words);
  end_part();
}

void PassageBuilder::add_apart(const Stack& stack) {
  end_part();
  for (const WordIds& line : stack.lines) {
    if (&line != stack.lines.data() && !stack.is_broken_in_words)
      result_.passage.text += line_end_before(line[0]);
    add_words(line);
  }
  end_part();
}

bool PassageBuilder::follows(std::size_t word, std::size_t next) const {
  if (!has(word) || !has(next) || spans_.at(word).end != spans_.at(next).begin) return false;
  const std::size_t at = spans_.at(next).begin;
  const std::string_view gap =
      Range{result_.words[at - 1].place.end, result_.words[at].place.begin}.in(
          result_.passage.text);
  return gap.empty() || gap == " " || gap == "  " || gap == "\n";
}

bool PassageBuilder::state(const PageField& field) {
  const auto are_parted = [&](std::size_t word, std::size_t next) { return !follows(word, next); };
  const WordIds& words = field.words;
  if (words.empty() || !has(words[0]) ||
      std::ranges::adjacent_find(words, are_parted) != words.end())
    return false;
  const Range place{result_.words[spans_.at(words.front()).begin].place.begin,
                    result_.words[spans_.at(words.back()).end - 1].place.end};
  const std::string& text = result_.passage.text;
  const auto is_edge = [&](std::size_t at) {
    return at >= text.size() || static_cast<unsigned char>(text[at]) <= ' ';
  };
  if (!is_edge(place.begin - 1) || !is_edge(place.end)) return false;
  result_.passage.fields.push_back({place, field.label, field.is_label, field.column});
  return true;
}

PageText PassageBuilder::finish() && {
  Passage& passage = result_.passage;
  passage.body = {0, passage.text.size()};
  sources::sort_fields(passage);
  const auto repeats =
      std::ranges::unique(passage.fields, [](const Passage::Field& a, const Passage::Field& b) {
        return a.place == b.place && a.label == b.label && a.is_label == b.is_label;
      });
  passage.fields.erase(repeats.begin(), repeats.end());
  return std::move(result_);
}

}  // namespace hushpage::pages
