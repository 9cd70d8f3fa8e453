#include "layout/margins.h"

#include <set>

#include "layout/composition.h"
#include "text/unicode.h"

namespace hushpage::layout {
namespace {

constexpr double kMargin = 0.085;  // Of the page's height.

Block furniture_of(const Evidence& page, const Fragments& fragments, BlockKind kind) {
  Composition composition = compose(page, fragments);
  const bool is_right_to_left = is_mostly_right_to_left(composition.text);
  return {.kind = kind,
          .text = std::move(composition.text),
          .is_furniture = true,
          .is_right_to_left = is_right_to_left,
          .words = std::move(composition.words)};
}

// As on court papers: down the left of most of the page, whatever stands beside them.
Fragments line_numbers(const Evidence& page, const WordIds& words, double em) {
  double margin = page.frame.width;
  for (const std::size_t id : words) {
    if (count_code_points(page.words[id].text) > 3)
      margin = std::min(margin, page.words[id].box.left);
  }
  Fragments numbers;
  for (const std::size_t id : words) {
    const PageWord& word = page.words[id];
    if (word.box.right < margin && std::ranges::all_of(word.text, is_ascii_digit))
      numbers.push_back({{id}, word.box, word.size});
  }
  const Fragments lines = lines_of(numbers);
  const bool is_tall = lines.size() >= 15 &&
                       lines.back().box.bottom - lines.front().box.top > 0.7 * page.frame.height;
  // A table's rows are numbered too, but have further columns.
  const Fragments all = is_tall ? fragments_of(page, words) : Fragments();
  const auto prose = std::ranges::count_if(
      all, [&](const Fragment& fragment) { return fragment.box.width() > 25 * em; });
  return is_tall && 4 * static_cast<std::size_t>(prose) >= all.size() - numbers.size()
             ? numbers
             : Fragments();
}

// Markdown leaves furniture out, so anything in doubt stays in the text.
bool is_running(const Evidence& page, const Band& band, const Band& inner, double em) {
  std::size_t words = 0;
  for (const Fragment& fragment : band.fragments) {
    if (fragment.size > 1.08 * em) return false;
    words += fragment.words.size();
  }
  const auto is_within = [&](double margin) {
    return band.box.bottom < margin * page.frame.height ||
           band.box.top > (1 - margin) * page.frame.height;
  };
  const auto is_number = [&](const Fragment& fragment) {
    const std::string& text = page.words[fragment.words[0]].text;
    return fragment.words.size() == 1 && text.size() <= 3 &&
           std::ranges::all_of(text, is_ascii_digit);
  };
  const bool is_page_number = words == 1 && is_number(band.fragments[0]);
  // A book's margins are wider, and its running title stands beside the page's number.
  const bool is_at_edge = is_within(kMargin) ||
                          (is_within(2 * kMargin) && band.fragments.size() == 2 &&
                           band.size < 0.95 * em && std::ranges::any_of(band.fragments, is_number));
  return (is_at_edge || is_page_number) && words <= 20 && band.box.height() < 1.6 * em &&
         band.box.overlap_down(inner.box) < -em;
}

}  // namespace

Margins take_margins(const Evidence& page, WordIds& words) {
  constexpr std::size_t kFewestWords = 40;
  Margins margins;
  if (words.size() < kFewestWords) return margins;
  const double em = size_of(page, words);
  const auto take = [&](const Fragments& fragments, BlockKind kind) {
    if (fragments.empty()) return;
    std::vector<Block>& side = kind == BlockKind::page_header ? margins.before : margins.after;
    std::set<std::size_t> taken;
    for (const WordSpan& span : side.emplace_back(furniture_of(page, fragments, kind)).words)
      taken.insert(span.word);
    std::erase_if(words, [&](std::size_t id) { return taken.contains(id); });
  };
  take(line_numbers(page, words, em), BlockKind::page_footer);
  const std::vector<Band> bands = bands_of(fragments_of(page, words));
  if (bands.size() < 3) return margins;
  if (is_running(page, bands.front(), bands[1], em))
    take(bands.front().fragments, BlockKind::page_header);
  if (is_running(page, bands.back(), bands[bands.size() - 2], em))
    take(bands.back().fragments, BlockKind::page_footer);
  return margins;
}

}  // namespace hushpage::layout
