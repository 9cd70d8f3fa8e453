#include "sources/pages/form_labels.h"

#include "layout/wording.h"
#include "pii/rules.h"
#include "text/bidi.h"
#include "text/unicode.h"

namespace hushpage::pages {
namespace {

// The nearest to the caption of the lines that are written on a rule.
const Line* written_on(const Box& rule, const Line& caption, const PageLines& lines) {
  const auto distance = [&](const Line* line) { return -line->box.overlap_across(caption.box); };
  const std::vector<const Line*> all =
      lines.touching({rule.left, rule.top - caption.size, rule.right, rule.top - caption.size / 2});
  return all.empty() ? nullptr : std::ranges::min(all, {}, distance);
}

bool is_in_brackets(const Line& line) {
  return line.text.starts_with('(') && line.text.ends_with(')');
}

}  // namespace

std::string without_number(const std::string& text) {
  const std::size_t space = text.find(' ');
  if (space > 4) return text;
  const std::string rest = text.substr(space + 1);
  const bool is_marker =
      layout::is_list_marker(text.substr(0, space)) || (space == 1 && is_ascii_lower(text[0]));
  // "12 High Street" has a number too.
  const bool is_number = is_marker || (space <= 3 && is_ascii_digit(text[0]) &&
                                       !may_be_name(rest) && !is_address(cell_of(rest).heading()));
  return is_number && !is_ascii_lower(rest[0]) && cell_of(rest).heading() ? rest : text;
}

bool may_be_name(const std::string& text) {
  const pii::Heading heading = cell_of(text).heading();
  return heading.reach != pii::Reach::anywhere && heading.type != pii::TypeId::person &&
         sources::looks_like_full_name(text);
}

bool is_address(pii::Heading heading) {
  return heading && pii::Rules::built_in().shape_of(heading.type) == pii::Shape::address;
}

bool has_colon(const Line& line) {
  return line.text.ends_with(':') || line.text.find(": ") != std::string::npos;
}

bool is_known_label(const Line& line) {
  return line.words.size() <= kLongestLabel && cell_of(without_number(line.text)).heading();
}

bool could_be_label(const Line& line) {
  if (line.words.size() > kLongestLabel || !has_letter(line.text) ||
      line.text.find(": ") != std::string::npos)
    return false;
  // The short last line of a paragraph is none.
  if (is_ascii_lower(line.text[0])) return !line.text.ends_with('.') && is_known_label(line);
  return is_known_label(line) || !cell_of(line.text).is_data();
}

std::string label_text_of(std::span<const std::size_t> words, const TidyPage& page) {
  constexpr std::size_t kShortestWord = 5;
  constexpr std::size_t kMostBytes = 40;
  std::string label = without_number(page.text_of(words));
  if (label.size() > kMostBytes || words.size() > 4 || pii::read_heading(label)) return label;
  for (const std::size_t id : words) {
    const evidence::PageWord& word = page.evidence.words[id];
    if (word.is_sound() || word.text.size() < kShortestWord) continue;
    for (std::size_t at = label.find(word.text), end = at + word.text.size(); at < end; ++at) {
      std::string other = label;
      for (other[at] = 'a'; is_ascii_letter(label[at]) && other[at] <= 'z'; ++other[at]) {
        if (pii::read_heading(other)) return other;
      }
    }
  }
  return label;
}

std::optional<Label> label_at(const Line& line, const TidyPage& page, const PageLines& lines) {
  if (!could_be_label(line)) return std::nullopt;
  std::string text = label_text_of(line.words, page);
  const Line* last = &line;
  if (const Line* next = lines.below(line, 0.5);
      next != nullptr && !has_colon(line) && !is_smaller(line, *next)) {
    const std::string both = text + " " + next->text;
    const bool wraps =
        is_ascii_lower(next->text[0]) && !differ_in_style(line, *next) && cell_of(both).heading();
    if (wraps) text = both;
    if (wraps ||
        (is_in_brackets(*next) && cell_of(text).heading() && !cell_of(next->text).is_data()))
      last = next;
  }
  const bool reads_leftward =
      has_right_to_left(text) ||
      (lines.is_right_to_left() && lines.beside(line, Side::right) == nullptr);
  return Label{line, *last, text, cell_of(text).heading(),
               reads_leftward ? Side::left : Side::right};
}

std::optional<const Line*> value_over(const Line& caption, const PageLines& lines) {
  const Box& box = caption.box;
  const auto [x, y] = box.centre();
  const std::vector<Box> rules = lines.rules_touching({x, box.top - 0.7 * caption.size, x, y});
  if (has_colon(caption)) return std::nullopt;
  if (rules.empty()) {
    const Line* above = is_in_brackets(caption) ? lines.above(caption, 1) : nullptr;
    return above != nullptr && is_smaller(caption, *above) && !is_label(*above)
               ? std::optional(above)
               : std::nullopt;
  }
  // The rule must frame nothing and have only captions under it, with no value of theirs nearby.
  const Box& rule = rules.front();
  const Line* written = written_on(rule, caption, lines);
  const double lead = written != nullptr ? box.top - written->box.bottom : caption.size;
  const std::vector<const Line*> captions = lines.touching({rule.left, y, rule.right, y});
  const auto is_upright = [](const Box& other) { return other.height() > other.width(); };
  const auto is_value = [&](const Line* other) {
    return differ_in_style(caption, *other) || !could_be_label(*other);
  };
  if (lines.below(caption, lead / caption.size + 0.3) != nullptr ||
      std::ranges::any_of(captions, is_value) ||
      (written != nullptr && (is_known_label(*written) || is_smaller(*written, caption))) ||
      std::ranges::any_of(lines.rules_touching(rule.padded(caption.size / 3, caption.size / 3)),
                          is_upright))
    return std::nullopt;
  const auto is_nearer = [&](const Line* other) {
    return other->box.overlap_across(written->box) > box.overlap_across(written->box);
  };
  return written == nullptr || has_colon(*written) || std::ranges::any_of(captions, is_nearer)
             ? nullptr
             : written;
}

}  // namespace hushpage::pages
