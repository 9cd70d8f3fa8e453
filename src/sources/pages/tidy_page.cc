#include "sources/pages/tidy_page.h"

#include <set>

#include "layout/box_index.h"
#include "pii/recognizers/garbled.h"
#include "pii/recognizers/labels.h"
#include "sources/pages/page_lines.h"
#include "text/bidi.h"
#include "text/unicode.h"

namespace hushpage::pages {
namespace {

using evidence::PageWord;

// "Name:______" loses its underscores, which become a rule, and "Name......" its dots.
void trim_leaders(PageWord& word, std::vector<Box>& rules) {
  constexpr std::size_t kShortestLeader = 4;
  const std::size_t size = word.text.size();
  std::size_t begin = std::min(word.text.find_first_not_of("_."), size);
  std::size_t end = std::max(word.text.find_last_not_of("_.") + 1, begin);
  if (begin < kShortestLeader) begin = 0;
  if (size - end < kShortestLeader) end = size;
  if (end - begin == size) return;
  const Box whole = word.box;
  if (!has_right_to_left(word.text)) {
    const double letter = whole.width() / static_cast<double>(size);
    word.box.left += letter * static_cast<double>(begin);
    word.box.right -= letter * static_cast<double>(size - end);
  }
  if (word.text.find("__") != std::string::npos)
    rules.push_back({whole.left, whole.bottom - word.size / 20, whole.right, whole.bottom});
  word.text = word.text.substr(begin, end - begin);
}

// One character, or a few so wide apart that each has a box of its own.
bool may_be_boxed(const PageWord& word) {
  const std::size_t count = count_code_points(word.text);
  if (count == 1) return !has_right_to_left(word.text);
  return count <= 3 && std::ranges::none_of(word.text, is_ascii_lower) &&
         word.box.width() > 0.85 * word.size * static_cast<double>(count);
}

// From the middle of one word's last letter to the middle of the next word's first.
double step_between(const PageWord& word, const PageWord& next) {
  const auto half_letter = [](const PageWord& one) {
    return std::min(one.box.width(), 0.8 * one.size) / 2;
  };
  return next.box.left + half_letter(next) - word.box.right + half_letter(word);
}

void join_letters(const WordIds& letters, double pitch, TidyPage& page) {
  std::vector<PageWord>& words = page.evidence.words;
  PageWord joined = words[letters.front()];
  joined.text.clear();
  std::vector<WordSpan>& spans = page.boxed_letters[letters.front()];
  for (const std::size_t id : letters) {
    // An empty box is a space.
    if (!spans.empty() && step_between(words[spans.back().word], words[id]) > 1.6 * pitch)
      joined.text += ' ';
    spans.push_back({{joined.text.size(), joined.text.size() + words[id].text.size()}, id});
    joined.text += words[id].text;
    joined.box = joined.box.joined(words[id].box);
  }
  for (const std::size_t id : letters) words[id].text.clear();
  words[letters.front()] = std::move(joined);
}

// Rows of single letters with nothing else between them.
std::vector<WordIds> rows_of_letters(const TidyPage& page) {
  constexpr double kWidestStep = 5;  // In ems. It allows for an empty box.
  const std::vector<PageWord>& words = page.evidence.words;
  std::vector<Box> boxes;
  for (const std::size_t id : page.words) boxes.push_back(words[id].box);
  const layout::BoxIndex index(boxes);
  const auto next_after = [&](std::size_t at) {
    const Box& box = boxes[at];
    std::optional<std::size_t> next;
    for (const std::size_t i : index.touching(
             {box.right, box.centre().y, box.right + kWidestStep * box.height(), box.centre().y})) {
      if (boxes[i].left > box.centre().x && (!next || boxes[i].left < boxes[*next].left)) next = i;
    }
    return next;
  };
  WordIds starts;
  std::vector<bool> is_free(boxes.size());
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    const PageWord& word = words[page.words[i]];
    is_free[i] = may_be_boxed(word) && page.evidence.is_level(word);
    if (is_free[i]) starts.push_back(i);
  }
  std::ranges::stable_sort(starts, {}, [&](std::size_t i) { return boxes[i].left; });
  std::vector<WordIds> rows;
  for (const std::size_t start : starts) {
    WordIds row;
    for (std::optional at = start; at && is_free[*at]; at = next_after(*at)) {
      row.push_back(page.words[*at]);
      is_free[*at] = false;
    }
    if (row.size() > 2) rows.push_back(std::move(row));
  }
  return rows;
}

void join_boxed_letters(TidyPage& page) {
  constexpr double kWidestBox = 2.6;  // In ems. A table's columns are wider.
  const std::vector<PageWord>& words = page.evidence.words;
  for (const WordIds& row : rows_of_letters(page)) {
    std::vector<double> steps;
    for (std::size_t i = 1; i < row.size(); ++i)
      steps.push_back(step_between(words[row[i - 1]], words[row[i]]));
    std::ranges::sort(steps);
    const double pitch = steps[(steps.size() - 1) / 2];
    if (pitch <= kWidestBox * words[row[0]].size) join_letters(row, pitch, page);
  }
}

// 0 unless the line begins with a small number.
int number_of(const Line& line, const TidyPage& page) {
  const std::string& word = page.evidence.words[line.words[0]].text;
  return word.size() <= 3 && std::ranges::all_of(word, is_ascii_digit) ? std::stoi(word) : 0;
}

// Those from `first` down that count on, by one or by five. OCR may have lost a few.
std::vector<const Line*> numbered_from(const Line& first, const PageLines& lines,
                                       const TidyPage& page, std::set<const Line*>& seen) {
  std::vector<const Line*> run = {&first};
  while (true) {
    const Line& last = *run.back();
    const Box& box = page.evidence.words[last.words[0]].box;
    const auto counts_on = [&](const Line* next) {
      const int step = number_of(*next, page) - number_of(last, page);
      return step > 0 && step <= 5 && next->box.top > box.top &&
             page.evidence.words[next->words[0]].box.overlap_across(box) > -last.size / 2;
    };
    const std::vector<const Line*> below = lines.touching(
        {box.left - last.size, box.bottom, box.right + last.size, box.bottom + 12 * last.size});
    const auto next = std::ranges::find_if(below, counts_on);
    if (next == below.end() || !seen.insert(*next).second) return run;
    run.push_back(*next);
  }
}

// The words that a line's number stands beside, past "Q." or a speaker's name.
std::span<const std::size_t> numbered_words(const Line& line, const PageLines& lines) {
  if (line.words.size() > 1) return std::span(line.words).subspan(1);
  const Line* text = lines.beside(line, Side::right);
  if (text == nullptr) {
    text = lines.beside(line, Side::left);
  } else if (text->words.size() <= 2 &&
             (text->text.ends_with('.') || text->text.ends_with(':') || text->text.size() == 1)) {
    text = lines.beside(*text, Side::right);
  }
  return text != nullptr ? std::span(text->words) : std::span<const std::size_t>();
}

// A table's rows and a street's houses are numbered too, but no sentence runs through them.
bool numbers_prose(const std::vector<const Line*>& run, const PageLines& lines,
                   const TidyPage& page) {
  constexpr std::size_t kWordsOfProse = 5;
  std::size_t continued = 0;
  std::size_t long_lines = 0;
  for (const Line* line : run) {
    const std::span words = numbered_words(*line, lines);
    if (words.size() > 3 && is_ascii_lower(page.evidence.words[words[0]].text[0])) ++continued;
    if (line->words.size() == 1 && words.size() >= kWordsOfProse) ++long_lines;
  }
  const Line* above = lines.above(*run.front(), 2);
  const bool is_labelled =
      above != nullptr && above->words.size() < kWordsOfProse && pii::read_heading(above->text);
  return run.size() > 2 && !is_labelled && (continued > 1 || 4 * long_lines >= run.size());
}

void drop_line_numbers(TidyPage& page) {
  const PageLines lines(page);
  std::set<const Line*> seen;
  WordIds numbers;
  for (const Line& line : lines.all()) {
    if (number_of(line, page) == 0 || seen.contains(&line)) continue;
    const std::vector<const Line*> run = numbered_from(line, lines, page, seen);
    if (!numbers_prose(run, lines, page)) continue;
    for (const Line* numbered : run) numbers.push_back(numbered->words[0]);
  }
  for (const std::size_t id : numbers) page.evidence.words[id].text.clear();
}

// A lone number along the margin is the page's own, and belongs to no field.
bool is_stamped_number(const PageWord& word, const evidence::Evidence& page) {
  if (word.origin != evidence::Origin::ocr || page.is_level(word) || has_letter(word.text))
    return false;
  return std::ranges::none_of(page.words, [&](const PageWord& other) {
    return &other != &word && !page.is_level(other) &&
           other.box.shared_area(word.box.padded(word.size, word.size)) > 0;
  });
}

}  // namespace

TidyPage::TidyPage(const PageRecord& record, evidence::Evidence original)
    : evidence(std::move(original)) {
  for (std::size_t id = 0; id < evidence.words.size(); ++id) {
    PageWord& word = evidence.words[id];
    if (!word.unmarked.empty()) word.text = word.unmarked;
    if (word.origin == evidence::Origin::ocr) word.text = pii::with_digits_mended(word.text);
    if (evidence.is_level(word)) trim_leaders(word, evidence.rules);
    (is_stamped_number(word, evidence) ? stamped_numbers : words).push_back(id);
  }
  const auto drop_emptied = [&] {
    std::erase_if(words, [&](std::size_t id) { return evidence.words[id].text.empty(); });
  };
  drop_emptied();
  join_boxed_letters(*this);
  drop_emptied();
  drop_line_numbers(*this);
  drop_emptied();
  for (std::size_t id = evidence.words.size(); id < record.words.size(); ++id)
    evidence.words.push_back({record.words[id].text});
}

std::string TidyPage::text_of(std::span<const std::size_t> ids) const {
  std::string text;
  for (const std::size_t id : ids)
    text.append(text.empty() ? "" : " ").append(evidence.words[id].text);
  return text;
}

}  // namespace hushpage::pages
