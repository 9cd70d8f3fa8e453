#include "layout/paragraphs.h"

#include "layout/composition.h"
#include "text/unicode.h"

namespace hushpage::layout {
namespace {

// Mirrored for right-to-left text, so that every line starts on the left.
struct Line {
  WordIds words;  // In reading order.
  Box box;
  double size = 0;
  bool is_bold = false;
};

class Column {
 public:
  Column(const Evidence& page, const Fragments& fragments, double body_size)
      : page_(page),
        body_size_(body_size),
        is_right_to_left_(reads_right_to_left(page, fragments)) {
    std::vector<double> gaps;
    for (const Fragment& line : lines_of(fragments)) {
      const Box box = is_right_to_left_ ? Affine::scale(-1, 1).bounds(line.box) : line.box;
      // The weight of a few strokes cannot be measured on a scan.
      const auto bold =
          std::ranges::count_if(line.words, [&](std::size_t id) { return page.words[id].is_bold; });
      const bool is_bold =
          bold > 0 && std::ranges::all_of(line.words, [&](std::size_t id) {
            const PageWord& word = page.words[id];
            return word.is_bold || (word.origin == evidence::Origin::ocr && word.text.size() <= 2);
          });
      if (!lines_.empty()) gaps.push_back((box.top - lines_.back().box.bottom) / line.size);
      extent_ = lines_.empty() ? box : extent_.joined(box);
      const bool runs_leftward = is_right_to_left_ || reads_right_to_left(page, {line});
      lines_.push_back({in_reading_order(page, line, runs_leftward), box, line.size, is_bold});
    }
    std::ranges::sort(gaps);
    leading_ = gaps.empty() ? 0 : std::min(gaps[gaps.size() / 4], gaps.size() > 4 ? 1.5 : 0.5);
  }

  std::vector<Block> blocks() const {
    std::vector<Block> blocks;
    for (std::size_t first = 0, end = 1; first < lines_.size(); first = end++) {
      while (end < lines_.size() && !starts_paragraph(first, end)) ++end;
      Block block = paragraph(first, end);
      if (block.kind != BlockKind::list_item) {
        blocks.push_back(std::move(block));
        continue;
      }
      if (blocks.empty() || blocks.back().kind != BlockKind::list)
        blocks.push_back({.kind = BlockKind::list, .is_right_to_left = is_right_to_left_});
      blocks.back().children.push_back(std::move(block));
    }
    return blocks;
  }

 private:
  const PageWord& first_word(std::size_t line) const {
    return page_.words[lines_[line].words.front()];
  }
  const std::string& last_word(std::size_t line) const {
    return page_.words[lines_[line].words.back()].text;
  }
  bool has_marker(std::size_t line) const {
    return lines_[line].words.size() > 1 && is_list_marker(first_word(line).text);
  }
  // The sizes that OCR gives are rough.
  double size_step(std::size_t line) const {
    return first_word(line).origin == evidence::Origin::ocr ? 1.3 : 1.12;
  }

  // Whether its first word would have fitted on the line before.
  bool follows_break(std::size_t line) const {
    const Line& before = lines_[line - 1];
    const bool is_narrow = extent_.width() < 18 * before.size && lines_.size() < 8;
    return is_narrow ||
           extent_.right - before.box.right > first_word(line).box.width() + 2 * before.size;
  }

  bool starts_paragraph(std::size_t first, std::size_t line) const {
    const Line& before = lines_[line - 1];
    const Line& now = lines_[line];
    const auto [smaller, larger] = std::minmax(before.size, now.size);
    if (now.box.top - before.box.bottom > (leading_ + 0.35) * larger ||
        larger > size_step(line) * smaller || now.is_bold != before.is_bold ||
        now.box.overlap_across(before.box) < -4 * larger)
      return true;
    const bool follows_stop =
        std::string_view(".:;?!").find(last_word(line - 1).back()) != std::string_view::npos;
    if (has_marker(line)) return has_marker(first) || follows_stop || follows_break(line);
    const double indent = (now.box.left - before.box.left) / now.size;
    if (has_marker(first))
      return line > first + 1 ? indent < -0.8 && lines_[first].box.left < before.box.left
                              : indent < 0.5 && follows_break(line) &&
                                    (follows_stop || (is_ascii_upper(first_word(line).text[0]) &&
                                                      !last_word(line - 1).ends_with(',')));
    return follows_stop && indent > 0.8 && indent < 5;
  }

  bool is_heading(std::size_t first, std::size_t end) const {
    std::size_t words = 0;
    for (std::size_t line = first; line < end; ++line) words += lines_[line].words.size();
    const bool is_large = lines_[first].size > size_step(first) * body_size_;
    const char last = last_word(end - 1).back();
    const bool is_bullet = has_marker(first) && !has_letter_or_digit(first_word(first).text);
    return end - first <= 3 && words <= 20 && last != ',' && last != '.' && !is_bullet &&
           (is_large || (lines_[first].is_bold && lines_[first].size > 0.9 * body_size_));
  }

  Block paragraph(std::size_t first, std::size_t end) const {
    Block block{.is_right_to_left = is_right_to_left_};
    if (is_heading(first, end)) {
      block.kind = BlockKind::heading;
      block.level = lines_[first].size > 1.35 * body_size_ ? 1 : 2;
    } else if (has_marker(first)) {
      block.kind = BlockKind::list_item;
      block.marker = first_word(first).text;
      block.is_numbered = has_letter_or_digit(block.marker);
    }
    Composition composition;
    for (std::size_t line = first; line < end; ++line) {
      const std::size_t skipped = line == first && !block.marker.empty() ? 1 : 0;
      composition.add_line(page_, std::span(lines_[line].words).subspan(skipped),
                           line > first && block.kind == BlockKind::text && follows_break(line));
    }
    if (!block.marker.empty())
      composition.words.insert(composition.words.begin(), {{}, lines_[first].words.front()});
    if (block.kind == BlockKind::heading && !has_letter(composition.text))
      block.kind = BlockKind::text;
    block.text = std::move(composition.text);
    block.words = std::move(composition.words);
    return block;
  }

  const Evidence& page_;
  double body_size_;
  bool is_right_to_left_;
  std::vector<Line> lines_;
  Box extent_;
  double leading_ = 0;  // The usual gap between lines, in ems.
};

}  // namespace

std::vector<Block> paragraphs_of(const Evidence& page, const Fragments& column, double body_size) {
  return Column(page, column, body_size).blocks();
}

}  // namespace hushpage::layout
