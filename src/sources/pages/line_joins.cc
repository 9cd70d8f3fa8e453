#include "sources/pages/line_joins.h"

#include <re2/re2.h>

#include <set>
#include <utility>

#include "text/unicode.h"

namespace hushpage::pages {
namespace {

using Lines = std::vector<const Line*>;
using Follows = std::function<bool(std::size_t, std::size_t)>;

bool has(std::string_view text, std::string_view any) {
  return text.find_first_of(any) != std::string_view::npos;
}
bool has_digit(std::string_view text) { return has(skeleton_of(text), "0123456789"); }
bool is_alphanumeric(char byte) { return is_ascii_letter(byte) || is_ascii_digit(byte); }

std::string_view without_closing_marks(std::string_view word) {
  return word.substr(0, word.find_last_not_of(".,;:!?)>]\"'") + 1);
}

// `domain` follows the "@" at the end of a line, and `start` begins the next.
bool continues_domain(std::string_view domain, std::string_view start) {
  if (has(start, "@") || has(domain, ",;:)>")) return false;
  const std::size_t dot = domain.rfind('.');
  if (dot == std::string_view::npos || domain.ends_with('-') || domain.size() == dot + 2)
    return true;
  // After a whole address and a full stop, a sentence begins with a capital.
  if (domain.ends_with('.')) return is_ascii_lower(start[0]) || dot == domain.find('.');
  return start[0] == '.' ||
         (is_ascii_lower(start[0]) && has(without_closing_marks(start), ".") && start.size() > 4);
}

bool is_part_of_number(std::string_view end, std::string_view start) {
  return is_alphanumeric(end.back()) && is_alphanumeric(start[0]) && has_digit(end) &&
         has_digit(start);
}

bool may_hold_postcode(const std::string& text) {
  static const RE2 postcode(R"((?:^| )(?:\d{4,5}(?:-\d{4})?|\d[A-Z][A-Z\d])(?: \pL|$))");
  return RE2::PartialMatch(text, postcode);
}

class StackFinder {
 public:
  StackFinder(const TidyPage& page, const PageLines& lines, const Follows& follows)
      : page_(page), lines_(lines), follows_(follows) {}

  std::vector<Stack> find() && {
    for (const Lines& run :
         runs_of([&](const Line&a, const Line&b) { return is_next_in_block(a, b); })) {
      add_around_cuts(run);
    }
    constexpr std::size_t kMostParts = 5;  // More make a list.
    for (const Lines& run :
         runs_of([&](const Line&a, const Line&b) { return breaks_word(a, b); })) {
      if (run.size() <= kMostParts) add(run, true);
    }
    const std::vector<Line>& all = lines_.all();
    for (std::size_t i = 1; i < all.size(); ++i) {
      if (continues_sentence(all[i - 1], all[i]) && !is_in_text(all[i - 1], all[i]))
        add({&all[i - 1], &all[i]}, false);
    }
    for (const Line& line : all) add_address_across(line);
    return std::move(stacks_);
  }

 private:
  const std::string& last_word(const Line& line) const {
    return page_.evidence.words[line.words.back()].text;
  }
  const std::string& first_word(const Line& line) const {
    return page_.evidence.words[line.words.front()].text;
  }

  template <typename Joins>
  std::vector<Lines> runs_of(const Joins& joins) const {
    constexpr double kWidestLeading = 1.4;  // In ems: double spacing.
    std::vector<Lines> runs;
    std::set<const Line*> taken;
    for (const Line& first : lines_.all()) {
      if (taken.contains(&first)) continue;
      Lines run = {&first};
      for (const Line* next = lines_.below(first, kWidestLeading);
           next != nullptr && joins(*run.back(), *next) &&
           !lines_.has_rule_between(*run.back(), *next) && taken.insert(next).second;
           next = lines_.below(*next, kWidestLeading))
        run.push_back(next);
      if (run.size() > 1) runs.push_back(std::move(run));
    }
    return runs;
  }

  bool is_next_in_block(const Line& upper, const Line& lower) const {
    constexpr std::size_t kMostWords = 10;
    constexpr std::size_t kMostBlocksAcross = 4;
    if (is_one_word(last_word(upper), first_word(lower))) return true;
    // "St." and "Ave." end no sentence.
    if (last_word(upper).ends_with('.') && last_word(upper).size() > 5 && upper.words.size() > 3)
      return false;
    const bool is_next_row = lower.row_size > kMostBlocksAcross && lower.row_size >= upper.row_size;
    return upper.words.size() <= kMostWords && lower.words.size() <= kMostWords && !is_next_row;
  }

  // As in a transcript, where "Q." and "A." make the first lines look like the rows of a table.
  static bool continues_sentence(const Line& upper, const Line& lower) {
    constexpr std::size_t kWordsOfProse = 4;
    return lower.row_size == 1 && upper.words.size() >= kWordsOfProse &&
           !has(upper.text.substr(upper.text.size() - 1), ".!?") &&
           upper.is_bold == lower.is_bold && lower.box.top - upper.box.bottom < 1.6 * upper.size &&
           lower.box.left < upper.box.right;
  }

  // The parts of an address may stand side by side, in a footer or in cells without headings.
  void add_address_across(const Line& street) {
    constexpr std::size_t kMostParts = 5;
    constexpr std::size_t kMostWords = 5;
    const bool has_house_number =
        is_ascii_digit(street.text.front()) != is_ascii_digit(street.text.back());
    if (!has_house_number || street.words.size() < 2 || street.words.size() > kMostWords ||
        !has_letter(street.text))
      return;
    Lines run = {&street};
    while (run.size() < kMostParts) {
      const Line* next = lines_.beside(*run.back(), Side::right);
      if (next == nullptr || next->words.size() > kMostWords) return;
      run.push_back(next);
      if (may_hold_postcode(next->text)) return add(run, false);
      if (has_digit(next->text) && !has_letter(next->text)) return;
    }
  }

  // Only the lines near the places where the running text parts a block, to spare the detector.
  void add_around_cuts(const Lines& run) {
    constexpr std::size_t kReach = 3;
    Lines part;
    std::size_t taken = 0;
    for (std::size_t cut = 1; cut < run.size(); ++cut) {
      const std::size_t first = cut - std::min(cut, kReach);
      const std::size_t end = std::min(cut + kReach, run.size());
      const std::span near = std::span(run).subspan(first, end - first);
      if (is_in_text(*run[cut - 1], *run[cut]) || !may_hold_value(near)) continue;
      if (first > taken && !part.empty()) add(std::exchange(part, {}), false);
      std::ranges::copy(near.subspan(std::max(taken, first) - first), std::back_inserter(part));
      taken = end;
    }
    if (!part.empty()) add(part, false);
  }

  // A street, or a value that wraps. A column of plain numbers has neither.
  bool may_hold_value(std::span<const Line* const> run) const {
    const auto may_be_street = [](const Line* line) {
      return line->words.size() > 1 && has_letter(line->text) && has_digit(line->text);
    };
    const auto wraps = [&](const Line* upper, const Line* lower) {
      return is_one_word(last_word(*upper), first_word(*lower)) ||
             (lower->row_size < upper->row_size && has_digit(upper->text) &&
              has_digit(lower->text));
    };
    return std::ranges::any_of(run, may_be_street) ||
           std::ranges::adjacent_find(run, wraps) != run.end();
  }

  bool is_in_text(const Line& upper, const Line& lower) const {
    return follows_(upper.words.back(), lower.words.front());
  }

  // A word that is too long for its cell fills the line, and breaks at any letter.
  bool breaks_word(const Line& upper, const Line& lower) const {
    constexpr std::size_t kNarrowestCell = 6;  // In letters.
    const std::string& end = last_word(upper);
    const std::string& start = first_word(lower);
    const bool is_one_cell = is_in_text(upper, lower) || lower.row_size < upper.row_size;
    if (upper.text.size() < kNarrowestCell || upper.box.width() < lower.box.width() - upper.size)
      return false;
    if (is_one_word(end, start)) return upper.words.size() == 1;
    if (is_one_cell && is_part_of_number(end, start)) return true;
    if (upper.words.size() > 1 || has(end, ":,;")) return false;
    // An e-mail address may look whole before it is: "edda@example.co" and "m".
    if (has(end, "@"))
      return is_one_cell && lower.words.size() == 1 && is_ascii_lower(start[0]) &&
             without_closing_marks(start).size() <= 3;
    const Line* third = lower.words.size() == 1 && is_one_cell ? lines_.below(lower, 0.6) : nullptr;
    return (is_one_cell || is_ascii_lower(end[0])) && !is_ascii_upper(start[0]) &&
           (has(start, "@") ||
            (third != nullptr && is_ascii_lower(end[0]) && has(first_word(*third), "@")));
  }

  void add(const Lines& run, bool is_broken_in_words) {
    constexpr std::size_t kContextWords = 6;
    Stack& stack = stacks_.emplace_back(Stack{{}, is_broken_in_words});
    for (const Line* line : run) stack.lines.push_back(line->words);
    if (!is_broken_in_words) return;
    const std::span end =
        std::span(run[0]->words).last(std::min(run[0]->words.size(), kContextWords));
    stack.lines.front().assign(end.begin(), end.end());
    stack.lines.back().resize(std::min(stack.lines.back().size(), kContextWords));
  }

  const TidyPage& page_;
  const PageLines& lines_;
  const Follows& follows_;
  std::vector<Stack> stacks_;
};

}  // namespace

bool is_one_word(std::string_view end, std::string_view start) {
  if (end.empty() || start.empty()) return false;
  if (const std::size_t at = end.rfind('@'); at != std::string_view::npos)
    // OCR often parts an address before its "@", but "@edda" alone is a handle.
    return (at > 0 || has(without_closing_marks(start), ".")) &&
           continues_domain(end.substr(at + 1), start);
  if (start[0] == '@')
    return is_alphanumeric(end.back()) &&
           (start.size() == 1 || has(without_closing_marks(start), ".-"));
  if (has(start, "@")) {
    const bool ends_sentence =
        end.ends_with('.') && is_ascii_upper(start[0]) && !is_ascii_upper(end[0]);
    return !ends_sentence && !has(end, ",;:)") && has_letter(end) &&
           (is_alphanumeric(start[0]) ? has(end, "._+") || end.ends_with('-')
                                      : has(start.substr(0, 1), "._-"));
  }
  return end.size() > 1 && has(end.substr(end.size() - 1), "-/") &&
         is_alphanumeric(end[end.size() - 2]) &&
         (has_digit(end) || is_ascii_upper(end[end.size() - 2])) && is_alphanumeric(start[0]) &&
         has_digit(start);
}

std::vector<Stack> stacks_of(const TidyPage& page, const PageLines& lines, const Follows& follows) {
  return StackFinder(page, lines, follows).find();
}

}  // namespace hushpage::pages
