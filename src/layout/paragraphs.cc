#include "layout/paragraphs.h"

#include "layout/composition.h"
#include "layout/headings.h"
#include "layout/lists.h"
#include "layout/tables.h"
#include "layout/wording.h"
#include "text/unicode.h"

namespace hushpage::layout {
namespace {

// Mirrored for right-to-left text, so that every line starts on the left.
struct Line {
  WordIds words;  // In reading order.
  Box box;
  TypeStyle style;
  std::string text;
};

class Column {
 public:
  Column(const Evidence& page, const Fragments& fragments, const TypeStyle& body)
      : page_(page), body_(body), is_right_to_left_(reads_right_to_left(page, fragments)) {
    for (const Fragment& line : lines_of(fragments)) {
      const Box box = is_right_to_left_ ? Affine::scale(-1, 1).bounds(line.box) : line.box;
      extent_ = lines_.empty() ? box : extent_.joined(box);
      WordIds words =
          in_reading_order(page, line, is_right_to_left_ || reads_right_to_left(page, {line}));
      lines_.push_back({words, box, style_of_line(page, words), text_of(page, words)});
    }
    are_contents_ = are_contents(page, bands_of(fragments));
    find_leading();
  }

  std::vector<Block> blocks() const {
    std::vector<Range> paragraphs;
    for (std::size_t line = 0; line < lines_.size(); ++line) {
      if (line == 0 || starts_paragraph(paragraphs.back().begin, line))
        paragraphs.push_back({line});
      paragraphs.back().end = line + 1;
    }
    std::vector<Block> blocks;
    ListBuilder lists(blocks);
    for (const Range& lines : paragraphs) {
      const Range next = &lines == &paragraphs.back() ? Range() : *(&lines + 1);
      for (Block& block : with_check_boxes(page_, paragraph(lines, next)))
        lists.add(std::move(block), lines_[lines.begin].box.left / body_.size);
    }
    return blocks;
  }

 private:
  const PageWord& first_word(std::size_t line) const {
    return page_.words[lines_[line].words.front()];
  }
  bool is_scanned(std::size_t line) const {
    return first_word(line).origin == evidence::Origin::ocr;
  }
  bool has_marker(std::size_t line) const {
    const PageWord& word = first_word(line);
    return lines_[line].words.size() > 1 &&
           (is_list_marker(word.text) || (word.text == "o" && word.face.is_fixed_pitch));
  }
  bool goes_on(std::size_t line) const { return runs_on(lines_[line - 1].text, lines_[line].text); }
  // In ems, from one baseline to the next.
  double pitch_above(std::size_t line) const {
    const auto baseline = [&](std::size_t at) {
      std::vector<double> bottoms;
      for (const std::size_t id : lines_[at].words) bottoms.push_back(page_.words[id].box.bottom);
      return median_of(bottoms);
    };
    return (baseline(line) - baseline(line - 1)) / lines_[line].style.size;
  }

  // Lines within a sentence tell it best.
  void find_leading() {
    std::vector<double> all;
    std::vector<double> within;
    for (std::size_t line = 1; line < lines_.size(); ++line) {
      all.push_back(pitch_above(line));
      if (goes_on(line) && !follows_break(line)) within.push_back(all.back());
    }
    std::ranges::sort(all);
    leading_ = !within.empty() ? std::min(median_of(within), 3.0)
               : all.empty()   ? 0
                               : std::min(all[all.size() / 4], all.size() > 4 ? 2.5 : 1.5);
  }

  // Whether its first word would have fitted on the line before.
  bool follows_break(std::size_t line) const {
    const Line& before = lines_[line - 1];
    const double em = before.style.size;
    const std::string& last = page_.words[before.words.back()].text;
    if (last.size() > 1 && last.ends_with('-')) return false;
    if (is_in_lower_case(lines_[line].text) && before.words.size() > 2 && goes_on(line))
      return false;
    const bool is_narrow = extent_.width() < 18 * em && lines_.size() < 8;
    return is_narrow || extent_.right - before.box.right > first_word(line).box.width() + 2 * em;
  }

  bool changes_type(std::size_t line) const {
    const TypeStyle& before = lines_[line - 1].style;
    const TypeStyle& now = lines_[line].style;
    const auto [smaller, larger] = std::minmax(before.size, now.size);
    if (larger > (is_scanned(line) ? 1.3 : 1.1) * smaller)
      return !goes_on(line) || larger > 1.25 * smaller;
    // A whole line may be stressed within a sentence.
    if (!follows_break(line) &&
        (goes_on(line) || (!before.is_bold && !ends_sentence(lines_[line - 1].text))))
      return false;
    return now.is_bold != before.is_bold ||
           (follows_break(line) && now.face.font != before.face.font &&
            now.face.is_italic == before.face.is_italic && lines_[line].words.size() > 5);
  }

  bool starts_paragraph(std::size_t first, std::size_t line) const {
    const Line& before = lines_[line - 1];
    const Line& now = lines_[line];
    const int tag = first_word(line).tag;
    const int tag_before = page_.words[before.words.back()].tag;
    if (tag != kNoIndex && tag_before != kNoIndex &&
        (tag == tag_before ? !has_marker(line) && pitch_above(line) < 2 * leading_
                           : !goes_on(line)))
      return tag != tag_before;
    const double room = goes_on(line) && !follows_break(line) ? 0.8 : 0.3;
    const double own = line > first + 1
                           ? pitch_above(line - 1)
                           : std::max(leading_, now.style.size > 1.14 * body_.size ? 1.3 : 0);
    if (pitch_above(line) > std::max(own, line > first + 1 ? 1.0 : 1.1) + room ||
        changes_type(line) || now.box.overlap_across(before.box) < -4 * now.style.size)
      return true;
    const bool follows_stop = ends_sentence(before.text);
    if (starts_caption(now.text) && (follows_stop || follows_break(line))) return true;
    if (has_marker(line))
      return has_marker(first) || follows_stop || follows_break(line) ||
             !has_letter_or_digit(first_word(line).text);
    if (now.style.is_bold && numbering_depth(now.text) > 0 && !goes_on(line)) return true;
    if (starts_with_raised_mark(line) && (follows_stop || follows_break(line))) return true;
    return is_told_by_indent(first, line);
  }

  bool is_told_by_indent(std::size_t first, std::size_t line) const {
    const Line& before = lines_[line - 1];
    const Line& now = lines_[line];
    const bool follows_stop = ends_sentence(before.text);
    const double indent = (now.box.left - before.box.left) / now.style.size;
    if (has_marker(first))
      return line > first + 1 ? indent < -0.8 && lines_[first].box.left < before.box.left
                              : indent < 0.5 && follows_break(line) &&
                                    (follows_stop ||
                                     (is_ascii_upper(now.text[0]) && !before.text.ends_with(',')));
    const bool is_centred =
        std::abs(now.box.centre().x - before.box.centre().x) < 0.3 * now.style.size &&
        now.box.right < before.box.right - 0.5 * now.style.size;
    // The first line of a paragraph is indented, and the first of a reference hangs.
    return follows_stop && !goes_on(line) && !is_centred &&
           ((indent > 0.8 && indent < 5 && (line > first + 1 || follows_break(line))) ||
            (indent < -0.8 && line > first + 1 &&
             std::abs(now.box.left - lines_[first].box.left) < 1 && follows_break(line)));
  }

  bool starts_with_raised_mark(std::size_t line) const {
    return std::u32string_view(U"¹²³⁴⁵⁶⁷⁸⁹")
               .find(static_cast<char32_t>(code_point_at(lines_[line].text, 0).value)) !=
           std::u32string_view::npos;
  }

  bool is_heading(Range lines, Range next, const std::string& text) const {
    const std::size_t first = lines.begin;
    if (has_marker(first) && !has_letter_or_digit(first_word(first).text)) return false;
    WordIds words;
    for (std::size_t line = first; line < lines.end; ++line)
      words.insert(words.end(), lines_[line].words.begin(), lines_[line].words.end());
    if (are_contents_ && is_page_number(page_.words[words.back()].text)) return false;
    const bool has_next = next.size() > 0;
    // A line that introduces a page's title.
    if (first == 0 && has_next && lines_[next.begin].style.size > 1.25 * lines_[first].style.size &&
        pitch_above(next.begin) < 2.2 && std::ranges::none_of(text, is_ascii_digit))
      return false;
    return layout::is_heading(
        {.text = text,
         .style = style_of_line(page_, words),
         .lines = lines.size(),
         .words = words.size(),
         .is_scanned = is_scanned(first),
         .is_set_off = first == 0 || pitch_above(first) > leading_ + 0.3,
         .leads_text = has_next && (next.size() > 1 || lines_[next.begin].words.size() > 8) &&
                       lines_[next.begin].style.size > 0.88 * body_.size,
         .runs_on = has_next && goes_on(next.begin) && !follows_break(next.begin) &&
                    pitch_above(next.begin) < leading_ + 0.3},
        body_);
  }

  Composition compose_lines(Range lines, std::size_t skipped, bool keeps_breaks) const {
    Composition composition;
    for (std::size_t line = lines.begin; line < lines.end; ++line) {
      const bool is_entry = line > lines.begin && are_contents_ &&
                            is_page_number(page_.words[lines_[line - 1].words.back()].text);
      composition.add_line(page_,
                           std::span(lines_[line].words).subspan(line == lines.begin ? skipped : 0),
                           is_entry || (line > lines.begin && keeps_breaks && follows_break(line)));
    }
    return composition;
  }

  Block paragraph(Range lines, Range next) const {
    const PageWord& word = first_word(lines.begin);
    Block block = block_of(compose_lines(lines, 0, false), BlockKind::text);
    const int tagged_level =
        word.tag == kNoIndex || page_.tags.empty() ? 0 : page_.tags[word.tag].heading_level;
    if (tagged_level > 0 && lines.size() <= 3) {
      block.kind = BlockKind::heading;
      block.level = tagged_level;
    } else if (starts_caption(block.text) && !are_contents_) {
      block.kind = BlockKind::caption;
    } else if (is_heading(lines, next, block.text)) {
      block.kind = BlockKind::heading;
      block.type_size = lines_[lines.begin].style.size;
    } else if (has_marker(lines.begin) && !state_of_box(word.text)) {
      block = block_of(compose_lines(lines, 1, false), BlockKind::list_item);
      block.marker = word.text == "o" ? "◦" : word.text;
      block.is_numbered = has_letter_or_digit(block.marker);
      block.words.insert(block.words.begin(), {{}, lines_[lines.begin].words.front()});
    } else {
      block = block_of(compose_lines(lines, 0, true), BlockKind::text);
    }
    block.is_right_to_left = is_right_to_left_;
    return block;
  }

  const Evidence& page_;
  const TypeStyle& body_;
  bool is_right_to_left_;
  bool are_contents_ = false;
  std::vector<Line> lines_;
  Box extent_;
  double leading_ = 0;  // The usual pitch of lines, in ems.
};

}  // namespace

std::vector<Block> paragraphs_of(const Evidence& page, const Fragments& column,
                                 const TypeStyle& body) {
  return Column(page, column, body).blocks();
}

}  // namespace hushpage::layout
