#include "sources/pages/form_fields.h"

#include "pii/rules.h"
#include "sources/tables/cell.h"
#include "text/bidi.h"
#include "text/unicode.h"

namespace hushpage::pages {
namespace {

constexpr std::size_t kLongestLabel = 8;  // In words.
constexpr std::size_t kLongestValue = 14;

sources::Cell cell_of(const std::string& text) { return {text, {0, text.size()}}; }

bool has_colon(const Line& line) {
  return line.text.ends_with(':') || line.text.find(": ") != std::string::npos;
}
bool is_smaller(const Line& a, const Line& b) { return a.size < 0.87 * b.size; }
bool differ_in_style(const Line& a, const Line& b) {
  return a.is_bold != b.is_bold || is_smaller(a, b) || is_smaller(b, a);
}

// "Mary Street" ends in a word that is a label.
bool may_be_name(const std::string& text) {
  const pii::Heading heading = cell_of(text).heading();
  return heading.reach != pii::Reach::anywhere && heading.type != pii::TypeId::person &&
         sources::looks_like_full_name(text);
}

bool is_known_label(const Line& line) {
  return line.words.size() <= kLongestLabel && cell_of(line.text).heading();
}
bool is_label(const Line& line) { return has_colon(line) || is_known_label(line); }

bool could_be_label(const Line& line) {
  if (line.words.size() > kLongestLabel || !has_letter(line.text) ||
      line.text.find(": ") != std::string::npos)
    return false;
  // The short last line of a paragraph is none.
  const bool ends_sentence = line.text.ends_with('.') && is_ascii_lower(line.text[0]);
  return !ends_sentence &&
         (is_known_label(line) || !(is_ascii_lower(line.text[0]) || cell_of(line.text).is_data()));
}

bool could_be_value(const Line& value, const Line& label) {
  if (is_smaller(value, label) || value.words.size() > kLongestValue) return false;
  return !is_label(value) ||
         (is_smaller(label, value) && !has_colon(value) && may_be_name(value.text));
}

bool is_close_above(const Line& upper, const Line& lower) {
  return lower.box.top - upper.box.bottom < lower.size;
}

bool is_address(pii::Heading heading) {
  return heading && pii::Rules::built_in().shape_of(heading.type) == pii::Shape::address;
}

struct Label {
  const Line& line;
  std::string text;
  pii::Heading heading;
  Side side;  // On which it is read on.
};

class FormReader {
 public:
  FormReader(const TidyPage& page, const PageLines& lines, const std::vector<bool>& is_in_table)
      : page_(page), lines_(lines), is_in_table_(is_in_table) {}

  Form read() && {
    for (const Line& line : lines_.all()) {
      add_inline(line);
      if (!could_be_label(line)) continue;
      const std::string text = mended(line.words);
      const bool reads_leftward =
          has_right_to_left(text) ||
          (lines_.is_right_to_left() && lines_.beside(line, Side::right) == nullptr);
      const Label label{line, text, cell_of(text).heading(),
                        reads_leftward ? Side::left : Side::right};
      is_under_writing_line(line) ? add_caption_of_line(label) : add_neighbours(label);
    }
    return std::move(form_);
  }

 private:
  const evidence::PageWord& word(std::size_t id) const { return page_.evidence.words[id]; }

  // A known label, if one letter of a word that OCR doubted makes it so.
  std::string mended(std::span<const std::size_t> words) const {
    constexpr std::size_t kShortestWord = 5;
    constexpr std::size_t kMostBytes = 40;
    std::string label = page_.text_of(words);
    if (label.size() > kMostBytes || words.size() > 4 || pii::read_heading(label)) return label;
    for (const std::size_t id : words) {
      const std::string& text = word(id).text;
      if (word(id).is_sound() || text.size() < kShortestWord) continue;
      for (std::size_t at = label.find(text), end = at + text.size(); at < end; ++at) {
        std::string other = label;
        for (other[at] = 'a'; is_ascii_letter(label[at]) && other[at] <= 'z'; ++other[at]) {
          if (pii::read_heading(other)) return other;
        }
      }
    }
    return label;
  }

  // "Date of birth: 4 March 1980", up to the next label; or the same with a bold label.
  void add_inline(const Line& line) {
    constexpr std::size_t kMostWords = 4;
    const std::span words(line.words);
    const auto has_colon = [&](std::size_t id) { return word(id).text.ends_with(':'); };
    const auto end_of_bold =
        std::ranges::find_if(words, [&](std::size_t id) { return !word(id).is_bold; });
    for (auto value = words.begin() + 1; value < words.end(); ++value) {
      if (!has_colon(value[-1]) && (value != end_of_bold || words.size() > kLongestLabel)) continue;
      const std::span before(words.begin(), value);
      const std::span label_words = before.last(std::min(before.size(), kMostWords));
      const std::string text = mended(label_words);
      const pii::Heading heading = pii::read_heading(text);
      const auto end = std::find_if(value, words.end(), has_colon);
      if (!heading || end == value) continue;
      PageField field{{value, end}, text};
      const bool opens_line = label_words.size() == before.size() && end == words.end();
      const bool goes_on = opens_line && is_address(heading) &&
                           add_further_lines({line, text, heading, Side::right}, line, field);
      const bool is_plain = has_colon(value[-1]) && text == page_.text_of(label_words) && !goes_on;
      field.may_go_on = true;
      (is_plain ? form_.plain_fields : form_.fields).push_back(std::move(field));
    }
  }

  // How well `value` suits a label: 0 if it is not the label's.
  int weight_of(const Label& label, const Line* value, bool is_below) const {
    constexpr int kShownAndFits = 3, kFits = 2, kShown = 1;
    if (value == nullptr || !could_be_value(*value, label.line)) return 0;
    const sources::Cell cell = cell_of(value->text);
    const int fit = cell.fit(label.heading);
    if (is_shown_by_type(label, *value, is_below)) return fit >= 0 ? kShownAndFits : kShown;
    const bool is_in_table = is_in_table_[label.line.words[0]];
    if (is_address(label.heading))
      return cell.has_digit() && has_letter(value->text) && !(is_in_table && is_below) ? kFits : 0;
    if (is_in_table || !cell.is_data() || value->words.size() > kLongestLabel) return 0;
    return fit > 0 || (!label.heading && value->words.size() <= 3 &&
                       (!is_below || is_close_above(label.line, *value)))
               ? kFits
               : 0;
  }

  // Whether a colon, a smaller size or another weight marks the label as one.
  bool is_shown_by_type(const Label& label, const Line& value, bool is_below) const {
    if (has_colon(label.line)) return true;
    if (label.heading) {
      // One word beside "Tenant" is as often the next column's heading.
      const bool may_be_heading =
          label.heading.reach == pii::Reach::role && value.words.size() == 1;
      return is_smaller(label.line, value) ||
             (label.line.is_bold != value.is_bold && !may_be_heading);
    }
    // Any line may stand above a heading, and any heading above a line.
    if (value.is_bold || (is_below && !is_close_above(label.line, value))) return false;
    return is_smaller(label.line, value) ||
           (label.line.is_bold && !is_in_table_[label.line.words[0]] &&
            (!is_below || cell_of(value.text).is_data()));
  }

  void add_neighbours(const Label& label) {
    const Line* beside = lines_.beside(label.line, label.side);
    const Line* below = lines_.below(label.line, 2);
    // The line below may be the label of the next row.
    const Line* after_below = below != nullptr ? lines_.beside(*below, label.side) : nullptr;
    const bool is_next_label = after_below != nullptr && beside != nullptr &&
                               !differ_in_style(label.line, *below) &&
                               differ_in_style(*below, *after_below);
    const int sideways = weight_of(label, beside, false);
    const int downwards = is_next_label ? 0 : weight_of(label, below, true);
    if (sideways + downwards == 0) return;
    if (sideways >= downwards) add_value(label, *beside);
    // What stands far off may be another column, so both are offered.
    if (downwards > sideways ||
        (downwards == sideways && label.heading && has_colon(label.line) &&
         -beside->box.overlap_across(label.line.box) > 10 * label.line.size))
      add_value(label, *below);
    const bool is_caption = downwards > sideways && is_smaller(label.line, *below);
    if (label.heading ? !may_be_name(label.text) : is_caption && is_among_labels(label.line))
      form_.fields.push_back({.words = label.line.words, .is_label = true});
  }

  // One word in a row of known labels is no name.
  bool is_among_labels(const Line& line) const {
    return line.words.size() == 1 &&
           std::ranges::any_of(std::array{Side::left, Side::right}, [&](Side side) {
             const Line* other = lines_.beside(line, side);
             return other != nullptr && is_known_label(*other) && !differ_in_style(line, *other);
           });
  }

  // As "Signature" is: close under a rule that frames nothing, with no value of its own nearby.
  bool is_under_writing_line(const Line& line) const {
    const Box& box = line.box;
    const double x = box.centre().x;
    const std::vector<Box> rules =
        lines_.rules_touching({x, box.top - 0.7 * line.size, x, box.centre().y});
    if (rules.empty() || has_colon(line)) return false;
    const Box& rule = rules.front();
    const Line* written = written_on(rule, line);
    const double lead = written != nullptr ? box.top - written->box.bottom : line.size;
    const Line* below = lines_.below(line, lead / line.size + 0.3);
    const auto is_upright = [](const Box& other) { return other.height() > other.width(); };
    const auto is_value = [&](const Line* other) {
      return other->box.overlap_across(rule) > 0 &&
             (differ_in_style(line, *other) || !could_be_label(*other));
    };
    return below == nullptr &&
           (written == nullptr || !(is_known_label(*written) || is_smaller(*written, line))) &&
           std::ranges::none_of(lines_.rules_touching(rule.padded(line.size / 3, line.size / 3)),
                                is_upright) &&
           std::ranges::none_of(
               lines_.touching({rule.left, box.centre().y, rule.right, box.centre().y}), is_value);
  }

  const Line* written_on(const Box& rule, const Line& caption) const {
    const auto distance = [&](const Line* line) { return -line->box.overlap_across(caption.box); };
    const std::vector<const Line*> all = lines_.touching(
        {rule.left, rule.top - caption.size, rule.right, rule.top - caption.size / 2});
    return all.empty() ? nullptr : std::ranges::min(all, {}, distance);
  }

  void add_caption_of_line(const Label& label) {
    const Box& box = label.line.box;
    const double x = box.centre().x;
    const Box rule =
        lines_.rules_touching({x, box.top - 0.7 * label.line.size, x, box.centre().y}).front();
    const Line* value = written_on(rule, label.line);
    // Several captions may share a rule.
    const auto is_nearer = [&](const Line* other) {
      return other->box.overlap_across(value->box) > box.overlap_across(value->box);
    };
    if (value != nullptr && !has_colon(*value) && value->words.size() <= kLongestValue &&
        std::ranges::none_of(
            lines_.touching({rule.left, box.centre().y, rule.right, box.centre().y}), is_nearer)) {
      form_.fields.push_back({value->words, label.text});
      form_.caption_ends.insert(label.line.words.back());
    } else {
      add_neighbours(label);
    }
    if (label.heading ? !may_be_name(label.text) : is_among_labels(label.line))
      form_.fields.push_back({.words = label.line.words, .is_label = true});
  }

  void add_value(const Label& label, const Line& first) {
    PageField field{first.words, label.text};
    // A date or a number may have a box for each of its parts.
    const auto is_part = [](const Line& line) {
      return line.text.size() <= 4 && !has_letter(line.text);
    };
    for (const Line* part = &first; label.heading && is_part(*part);) {
      const Line* next = lines_.beside(*part, Side::right);
      if (next == nullptr || !is_part(*next) || next->box.left - part->box.right > 3 * part->size ||
          std::ranges::count(field.words, next->words[0]) > 0 || field.words.size() > kLongestLabel)
        break;
      field.words.insert(field.words.end(), next->words.begin(), next->words.end());
      part = next;
    }
    if (is_address(label.heading)) {
      add_further_lines(label, first, field);
    } else {
      field.may_go_on = next_line_of(label, first) != nullptr;
    }
    form_.fields.push_back(std::move(field));
  }

  // The line below one of a value, unless it is a label or has one.
  const Line* next_line_of(const Label& label, const Line& line) const {
    // An address may be written on ruled lines, or double-spaced.
    const Line* next = lines_.below(line, is_address(label.heading) ? 1.1 : 0.6);
    if (next == nullptr || is_label(*next) || next->words.size() > kLongestLabel) return nullptr;
    if (&line == &label.line)  // Only a hanging line is surely part of the value.
      return next->box.left > line.box.left + 2 * line.size ? next : nullptr;
    const Line* before = lines_.beside(*next, label.side == Side::right ? Side::left : Side::right);
    const bool has_own_label = before != nullptr && label.line.box.overlap_across(line.box) <= 0 &&
                               before->box.overlap_across(label.line.box) > 0;
    return has_own_label || differ_in_style(line, *next) ? nullptr : next;
  }

  bool add_further_lines(const Label& label, const Line& first, PageField& field) const {
    constexpr int kMostLines = 4;
    const Line* line = &first;
    double leading = line->size;
    for (int i = 0; i < kMostLines; ++i) {
      const Line* next = next_line_of(label, *line);
      if (next == nullptr) break;
      // A wider gap than the last, a sentence or an e-mail address ends it.
      const double gap = next->box.top - line->box.bottom;
      const bool is_sentence = next->text.ends_with('.') && next->words.size() > 4;
      if (gap > leading + 0.3 * line->size || is_sentence ||
          next->text.find('@') != std::string::npos)
        break;
      field.words.insert(field.words.end(), next->words.begin(), next->words.end());
      leading = gap;
      line = next;
    }
    return line != &first;
  }

  const TidyPage& page_;
  const PageLines& lines_;
  const std::vector<bool>& is_in_table_;
  Form form_;
};

}  // namespace

Form find_form(const TidyPage& page, const PageLines& lines, const std::vector<bool>& is_in_table) {
  return FormReader(page, lines, is_in_table).read();
}

}  // namespace hushpage::pages
