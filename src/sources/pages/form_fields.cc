#include "sources/pages/form_fields.h"

#include "sources/pages/form_labels.h"
#include "text/unicode.h"

namespace hushpage::pages {
namespace {

constexpr std::size_t kMostWordsOfAValue = 14;  // In words.
// The gap between two lines of a value, in ems. A list or an address may be double-spaced.
constexpr double kTightLeading = 0.6, kWideLeading = 1.1;

bool could_be_value(const Line& value, const Label& label) {
  if (is_smaller(value, label.line) || value.words.size() > kMostWordsOfAValue || has_colon(value))
    return false;
  if (!is_known_label(value)) return true;
  // A name may read as a label, as "Price" and "Mary Street" do.
  const pii::Heading own = cell_of(value.text).heading();
  return label.heading.type == pii::TypeId::person && label.heading.reach != pii::Reach::role &&
         own.type != pii::TypeId::person &&
         (has_colon(label.line) || differ_in_style(label.line, value)) &&
         (value.words.size() == 1 || may_be_name(value.text));
}

bool is_close_above(const Line& upper, const Line& lower) {
  return lower.box.top - upper.box.bottom < lower.size;
}

class FormReader {
 public:
  FormReader(const TidyPage& page, const PageLines& lines, const std::vector<bool>& is_in_table)
      : page_(page), lines_(lines), is_in_table_(is_in_table) {}

  Form read() && {
    for (const Line& line : lines_.all()) {
      add_inline(line);
      const std::optional<Label> label = label_at(line, page_, lines_);
      if (!label) continue;
      const std::optional<const Line*> above = value_over(line, lines_);
      if (above && *above != nullptr && (*above)->words.size() <= kMostWordsOfAValue) {
        form_.fields.push_back({(*above)->words, label->text});
        form_.caption_ends.insert(line.words.back());
      } else if (!add_neighbours(*label) && !above) {
        continue;
      }
      if (is_surely_label(*label, above.has_value()))
        form_.fields.push_back({.words = line.words, .is_label = true});
    }
    return std::move(form_);
  }

 private:
  const evidence::PageWord& word(std::size_t id) const { return page_.evidence.words[id]; }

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
      const std::string text = label_text_of(label_words, page_);
      const pii::Heading heading = pii::read_heading(text);
      const auto end = std::find_if(value, words.end(), has_colon);
      if (!heading || end == value) continue;
      PageField field{{value, end}, text};
      const bool opens_line = label_words.size() == before.size() && end == words.end();
      const bool goes_on = opens_line && is_address(heading) &&
                           add_further_lines({line, line, text, heading}, line, field);
      const bool is_plain = has_colon(value[-1]) && text == page_.text_of(label_words) && !goes_on;
      field.may_go_on = true;
      (is_plain ? form_.plain_fields : form_.fields).push_back(std::move(field));
    }
  }

  // How well `value` suits a label: 0 if it is not the label's.
  int weight_of(const Label& label, const Line* value, bool is_below) const {
    constexpr int kShownAndFits = 3, kFits = 2, kShown = 1;
    if (value == nullptr || !could_be_value(*value, label)) return 0;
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
    // OCR's sizes and weights vary along a row of headings.
    const std::size_t first = label.line.words[0];
    if (!is_below && is_in_table_[first] && word(first).origin == evidence::Origin::ocr)
      return false;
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

  // A box holds its caption and its value, however they are set. "Name" over "of child" is none.
  const Line* value_in_box(const Label& label) const {
    const Line* value = lines_.below_in_box(label.last_line);
    if (value == nullptr || !could_be_value(*value, label) || is_ascii_lower(value->text[0]))
      return nullptr;
    const sources::Cell cell = cell_of(value->text);
    const bool is_plain =
        label.heading.reach == pii::Reach::role && !sources::looks_like_full_name(value->text);
    const bool fits = label.heading
                          ? cell.fit(label.heading) >= 0 && !is_plain && !may_be_name(label.text)
                          : cell.is_data() && value->words.size() == 1;
    return fits || is_smaller(label.line, *value) ? value : nullptr;
  }

  // False if it has no value.
  bool add_neighbours(const Label& label) {
    const Line* beside = lines_.beside(label.line, label.side);
    if (beside == nullptr) beside = lines_.beside(label.last_line, label.side);
    const int sideways = weight_of(label, beside, false);
    const Line* in_box = value_in_box(label);
    if (in_box != nullptr && (sideways == 0 || lines_.has_rule_across(label.line, *beside))) {
      add_values(label, *in_box);
      return true;
    }
    const Line* below = lines_.below(label.last_line, 2);
    // The line below may be the label of the next row.
    const Line* after_below = below != nullptr ? lines_.beside(*below, label.side) : nullptr;
    const bool is_next_label = after_below != nullptr && beside != nullptr &&
                               !differ_in_style(label.line, *below) &&
                               differ_in_style(*below, *after_below);
    const int downwards = is_next_label ? 0 : weight_of(label, below, true);
    if (sideways > 0 && sideways >= downwards) add_values(label, *beside);
    // What stands far off may be another column, so both are offered.
    const bool is_tie = downwards > 0 && downwards == sideways && label.heading &&
                        has_colon(label.line) &&
                        -beside->box.overlap_across(label.line.box) > 10 * label.line.size;
    if (downwards > sideways || is_tie) add_values(label, *below);
    return sideways + downwards > 0;
  }

  // A known label, or one word in a row of them, is no name.
  bool is_surely_label(const Label& label, bool is_under_value) const {
    const Line& line = label.line;
    if (values_.contains(&line)) return false;
    if (label.heading) return !may_be_name(label.text);
    const Line* below = lines_.below(line, 2);
    const auto has_known_neighbour = [&](Side side) {
      const Line* other = lines_.beside(line, side);
      return other != nullptr && is_known_label(*other) && !differ_in_style(line, *other);
    };
    return line.words.size() == 1 &&
           (is_under_value || (below != nullptr && is_smaller(line, *below))) &&
           (has_known_neighbour(Side::left) || has_known_neighbour(Side::right));
  }

  // A label may head a list of numbers.
  void add_values(const Label& label, const Line& first) {
    const auto fits = [&](const Line* line) {
      return line != nullptr && cell_of(line->text).is_data() &&
             cell_of(line->text).fit(label.heading) > 0 &&
             line->words.size() == first.words.size() && line->row_size <= first.row_size &&
             !is_in_table_[line->words[0]] && !values_.contains(line);
    };
    const bool is_list = fits(&first);
    add_value(label, first);
    for (const Line* next = next_line_of(label, first, kWideLeading); is_list && fits(next);
         next = next_line_of(label, *next, kWideLeading))
      add_value(label, *next);
  }

  void add_value(const Label& label, const Line& first) {
    PageField field{first.words, label.text};
    if (label.heading) values_.insert(&first);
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
      field.may_go_on = next_line_of(label, first, kTightLeading) != nullptr;
    }
    form_.fields.push_back(std::move(field));
  }

  // The line below one of a value, unless it is a label or has one.
  const Line* next_line_of(const Label& label, const Line& line, double leading) const {
    const Line* next = lines_.below(line, leading);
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
      const Line* next = next_line_of(label, *line, kWideLeading);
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
  std::set<const Line*> values_;  // The first lines of the values of known labels.
};

}  // namespace

Form find_form(const TidyPage& page, const PageLines& lines, const std::vector<bool>& is_in_table) {
  return FormReader(page, lines, is_in_table).read();
}

}  // namespace hushpage::pages
