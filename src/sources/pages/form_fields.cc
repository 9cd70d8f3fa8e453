#include "sources/pages/form_fields.h"

#include <optional>
#include <set>

#include "layout/composition.h"
#include "pii/rules.h"
#include "text/unicode.h"

namespace hushpage::pages {
namespace {

using layout::Fragment;
using layout::WordIds;

double middle_of(const Fragment& fragment) { return fragment.box.centre().y; }

class FormReader {
 public:
  explicit FormReader(const evidence::Evidence& page) : page_(page) {
    WordIds level;
    for (std::size_t id = 0; id < page.words.size(); ++id) {
      if (page.is_level(page.words[id])) level.push_back(id);
    }
    fragments_ = layout::fragments_of(page, std::move(level));
    is_right_to_left_ = layout::reads_right_to_left(page, fragments_);
    for (Fragment& fragment : fragments_)
      fragment.words = layout::in_reading_order(page, fragment, is_right_to_left_);
    std::ranges::stable_sort(fragments_, {}, middle_of);
  }

  Form read() const {
    Form form;
    for (const Fragment& fragment : fragments_) {
      add_inline(fragment.words, form.fields);
      const bool has_value_below = is_caption(fragment);
      if (has_value_below) form.captions.push_back(fragment.words);
      const bool is_surely_label = has_value_below || ends_label(fragment.words.back());
      const std::string label = is_surely_label ? mended(fragment.words) : text_of(fragment.words);
      const pii::Heading heading =
          holds_value(fragment.words) ? pii::Heading() : pii::read_heading(label);
      if (!heading) continue;
      if (const Fragment* value =
              has_value_below ? below(fragment, 2) : value_of(fragment, heading))
        form.fields.push_back({label, heading, lines_from(*value, heading)});
    }
    // One alone is as likely a line that happens to stand above a larger one.
    if (form.captions.size() < 2) form.captions.clear();
    form.stacks = stacks();
    return form;
  }

 private:
  std::string text_of(std::span<const std::size_t> words) const {
    std::string text;
    for (const std::size_t id : words) text += (text.empty() ? "" : " ") + page_.words[id].text;
    return text;
  }

  bool ends_label(std::size_t id) const { return page_.words[id].text.ends_with(':'); }

  bool holds_value(std::span<const std::size_t> words) const {
    return std::ranges::any_of(words.first(words.size() - 1),
                               [&](std::size_t id) { return ends_label(id); });
  }

  // A known label, if one letter of a word that OCR doubted makes it so.
  std::string mended(std::span<const std::size_t> words) const {
    constexpr std::size_t kShortestWord = 5;
    constexpr std::size_t kLongestLabel = 40;
    std::string label = text_of(words);
    if (label.size() > kLongestLabel || pii::read_heading(label)) return label;
    for (const std::size_t id : words) {
      const evidence::PageWord& word = page_.words[id];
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

  // "Date of birth: 4 March 1980", up to the next label.
  void add_inline(std::span<const std::size_t> words, std::vector<FormField>& fields) const {
    constexpr std::size_t kLongestLabel = 4;
    for (std::size_t end = 1; end < words.size(); ++end) {
      if (!ends_label(words[end - 1])) continue;
      const auto label = words.first(end).last(std::min(end, kLongestLabel));
      const std::string text = mended(label);
      const pii::Heading heading = pii::read_heading(text);
      WordIds value;
      for (std::size_t i = end; i < words.size() && !ends_label(words[i]); ++i)
        value.push_back(words[i]);
      if (heading && !value.empty())
        fields.push_back({text, heading, value, text == text_of(label)});
    }
  }

  bool differ_in_style(const Fragment& a, const Fragment& b) const {
    return page_.words[a.words[0]].is_bold != page_.words[b.words[0]].is_bold ||
           std::max(a.size, b.size) > 1.15 * std::min(a.size, b.size);
  }

  bool is_label(const Fragment& fragment) const {
    return pii::read_heading(text_of(fragment.words)) ||
           std::ranges::any_of(fragment.words, [&](std::size_t id) { return ends_label(id); });
  }

  // Those on its line, and on the next few.
  std::span<const Fragment> around(const Fragment& from) const {
    return {std::ranges::lower_bound(fragments_, from.box.top - from.size, {}, middle_of),
            std::ranges::upper_bound(fragments_, from.box.bottom + 4 * from.size, {}, middle_of)};
  }

  template <typename Distance>
  const Fragment* nearest(const Fragment& from, double reach, const Distance& distance) const {
    const Fragment* best = nullptr;
    for (const Fragment& other : around(from)) {
      const std::optional<double> gap = &other == &from ? std::nullopt : distance(other.box);
      if (gap && *gap < reach) {
        reach = *gap;
        best = &other;
      }
    }
    return best;
  }

  const Fragment* beside(const Fragment& from) const {
    return nearest(from, 25 * from.size, [&](const Box& box) -> std::optional<double> {
      if (box.overlap_down(from.box) < from.size / 2 ||
          (box.centre().x < from.box.centre().x) != is_right_to_left_)
        return std::nullopt;
      return -box.overlap_across(from.box);
    });
  }

  const Fragment* below(const Fragment& from, double ems) const {
    return nearest(from, ems * from.size, [&](const Box& box) -> std::optional<double> {
      const double indent =
          is_right_to_left_ ? from.box.right - box.right : box.left - from.box.left;
      if (box.centre().y < from.box.bottom || std::abs(indent) > 1.5 * from.size)
        return std::nullopt;
      return box.top - from.box.bottom;
    });
  }

  bool is_caption(const Fragment& fragment) const {
    constexpr std::size_t kMostWords = 6;
    if (fragment.words.size() > kMostWords || holds_value(fragment.words) ||
        !has_letter(page_.words[fragment.words[0]].text))
      return false;
    const Fragment* value = below(fragment, 2);
    return value != nullptr && fragment.size < 0.87 * value->size &&
           value->words.size() <= 2 * kMostWords && !ends_label(value->words[0]);
  }

  const Fragment* value_of(const Fragment& label, pii::Heading heading) const {
    const bool has_colon = ends_label(label.words.back());
    for (const Fragment* value : {beside(label), below(label, 2)}) {
      // A label is never larger than its value, and a heading is.
      if (value == nullptr || is_label(*value) || label.size >= 1.15 * value->size) continue;
      // Any one word could be a name, and beside a label it is as often the next column's.
      const bool could_be_heading = heading.type == pii::TypeId::person && value->words.size() == 1;
      if (has_colon || (differ_in_style(label, *value) && !could_be_heading)) return value;
    }
    return nullptr;
  }

  std::vector<std::vector<WordIds>> stacks() const {
    constexpr std::size_t kMostWords = 8;
    std::vector<std::vector<WordIds>> found;
    std::set<const Fragment*> taken;
    for (const Fragment& first : fragments_) {
      std::vector<WordIds> lines;
      bool has_street = false;
      for (const Fragment* line = &first;
           line != nullptr && line->words.size() <= kMostWords && taken.insert(line).second;
           line = below(*line, 0.6)) {
        lines.push_back(line->words);
        const std::string text = text_of(line->words);
        has_street =
            has_street || (line->words.size() > 1 && has_letter(text) &&
                           skeleton_of(text).find_first_of("0123456789") != std::string::npos);
      }
      if (lines.size() > 1 && has_street) found.push_back(std::move(lines));
    }
    return found;
  }

  WordIds lines_from(const Fragment& first, pii::Heading heading) const {
    constexpr int kMostFurtherLines = 3;
    WordIds words = first.words;
    if (pii::Rules::built_in().shape_of(heading.type) != pii::Shape::address) return words;
    const Fragment* line = &first;
    for (int i = 0; i < kMostFurtherLines; ++i) {
      line = below(*line, 0.6);
      const auto labels_line = [&](const Fragment& other) {
        return &other != line && other.box.overlap_down(line->box) > line->size / 2 &&
               is_label(other) && beside(other) == line;
      };
      if (line == nullptr || is_label(*line) || differ_in_style(first, *line) ||
          std::ranges::any_of(around(*line), labels_line))
        break;
      words.insert(words.end(), line->words.begin(), line->words.end());
    }
    return words;
  }

  const evidence::Evidence& page_;
  layout::Fragments fragments_;
  bool is_right_to_left_ = false;
};

}  // namespace

Form find_form(const evidence::Evidence& page) { return FormReader(page).read(); }

}  // namespace hushpage::pages
