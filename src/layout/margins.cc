#include "layout/margins.h"

#include <map>
#include <set>

#include "layout/composition.h"
#include "layout/wording.h"
#include "text/unicode.h"

namespace hushpage::layout {
namespace {

constexpr double kMargin = 0.085;  // Of the page's height.

// Bare numbers in one column that count on evenly, by one or by five. OCR may have lost a few.
std::vector<Fragments> counting_runs(const Evidence& page, const WordIds& words) {
  Fragments numbers;
  for (const std::size_t id : words) {
    const PageWord& word = page.words[id];
    if (word.text.size() <= 4 && std::ranges::all_of(word.text, is_ascii_digit))
      numbers.push_back({{id}, word.box, word.size});
  }
  std::ranges::stable_sort(numbers, {}, [](const Fragment& number) { return number.box.top; });
  const auto value_of = [&](const Fragment& number) {
    return std::stoi(page.words[number.words[0]].text);
  };
  std::vector<Fragments> runs;
  std::multimap<int, std::size_t> by_last;
  for (const Fragment& number : numbers) {
    const int value = value_of(number);
    const auto end = by_last.lower_bound(value);
    const auto run = std::find_if(by_last.lower_bound(value - 5), end, [&](const auto& entry) {
      const Box& last = runs[entry.second].back().box;
      const double pitch = (number.box.top - last.top) / (value - entry.first) / number.size;
      return last.overlap_across(number.box) > 0 && pitch > 0.9 && pitch < 6;
    });
    const std::size_t index = run == end ? runs.size() : run->second;
    run == end ? void(runs.emplace_back()) : void(by_last.erase(run));
    runs[index].push_back(number);
    by_last.emplace(value, index);
  }
  std::erase_if(runs, [](const Fragments& run) { return run.size() < 2; });
  return runs;
}

// A table's rows and footnotes are numbered too, but no sentence runs through their numbers.
bool numbers_lines(const Evidence& page, const Fragments& run, const WordIds& words) {
  const Box column = box_of(run);
  const WordIds numbers = words_of(run);
  WordIds beside;
  for (const std::size_t id : words) {
    const Box& box = page.words[id].box;
    if (box.centre().y < column.top || box.centre().y > column.bottom ||
        std::ranges::count(numbers, id) > 0)
      continue;
    if (box.overlap_across(column) > 0 && box.width() > 2 * run[0].size) return false;
    beside.push_back(id);
  }
  const Fragments lines = lines_of(fragments_of(page, beside));
  if (lines.empty() || box_of(lines).overlap_across(column) > -0.3 * run[0].size) return false;
  std::size_t numbered = 0;
  std::size_t running = 0;
  for (std::size_t i = 1; i < lines.size(); ++i) {
    if (std::ranges::none_of(
            run, [&](const Fragment& number) { return number.box.overlap_down(lines[i].box) > 0; }))
      continue;
    ++numbered;
    running += lines[i - 1].words.size() >= 5 &&
                       runs_on(text_of(page, lines[i - 1].words), text_of(page, lines[i].words))
                   ? 1
                   : 0;
  }
  // As on court papers: down most of the page, whatever stands beside them.
  const Fragments all = fragments_of(page, beside);
  const auto wide = std::ranges::count_if(
      all, [](const Fragment& one) { return one.box.width() > 25 * one.size; });
  const bool is_tall =
      run.size() >= 15 && column.height() > 0.7 * page.frame.height && 4 * wide >= std::ssize(all);
  return is_tall ||
         (running >= std::min<std::size_t>(run.size() - 1, 2) && 3 * running >= numbered &&
          2 * all.size() < 3 * lines.size() && (run.size() > 2 || lines.size() > 4));
}

Fragments line_numbers(const Evidence& page, const WordIds& words) {
  constexpr std::size_t kMostRuns = 8;
  std::vector<Fragments> runs = counting_runs(page, words);
  std::ranges::stable_sort(runs, std::greater(), &Fragments::size);
  Fragments numbers;
  for (const Fragments& run : std::span(runs).first(std::min(runs.size(), kMostRuns))) {
    if (numbers_lines(page, run, words)) numbers.insert(numbers.end(), run.begin(), run.end());
  }
  return numbers;
}

// `gap` is to the next band.
bool may_be_running(const Evidence& page, const Band& band, double gap, double em) {
  const WordIds words = words_of(band.fragments);
  const auto is_within = [&](double margin) {
    return band.box.bottom < margin * page.frame.height ||
           band.box.top > (1 - margin) * page.frame.height;
  };
  const bool has_number = std::ranges::any_of(band.fragments, [&](const Fragment& fragment) {
    return is_page_number(text_of(page, fragment.words));
  });
  const bool is_small = std::ranges::all_of(
      band.fragments, [&](const Fragment& fragment) { return fragment.size < 1.08 * em; });
  const bool is_at_both_sides =
      band.fragments.size() == 2 &&
      -band.fragments[0].box.overlap_across(band.fragments[1].box) > page.frame.width / 4;
  const auto is_box = [&](std::size_t id) { return state_of_box(page.words[id].text).has_value(); };
  if (words.size() > 20 || std::ranges::any_of(words, is_box) || band.box.height() > 2.2 * em ||
      gap < 0.9 * em)
    return false;
  // A book's margins are wider, and its running title stands beside the page's number.
  if (has_number && band.fragments.size() == 1) return is_within(2 * kMargin);
  return gap > em &&
         (is_within(kMargin) ? is_small || is_at_both_sides
                             : is_within(1.6 * kMargin) && has_number && band.size < 1.02 * em &&
                                   band.fragments.size() == 2 && gap > 1.5 * em);
}

}  // namespace

Margins take_margins(const Evidence& page, WordIds& words, double em) {
  Margins margins;
  const auto take = [&](const Fragments& fragments, BlockKind kind) {
    if (fragments.empty()) return;
    Block block = block_of(compose(page, fragments), kind);
    block.is_furniture = true;
    (kind == BlockKind::page_header ? margins.before : margins.after).push_back(std::move(block));
    const WordIds own = words_of(fragments);
    const std::set taken(own.begin(), own.end());
    std::erase_if(words, [&](std::size_t id) { return taken.contains(id); });
  };
  take(line_numbers(page, words), BlockKind::page_footer);
  const std::vector<Band> bands = bands_of(fragments_of(page, words));
  if (bands.size() < 2) return margins;
  const auto gap_after = [&](std::size_t i) { return bands[i + 1].box.top - bands[i].box.bottom; };
  if (bands.front().box.top < page.frame.height / 2 &&
      may_be_running(page, bands.front(), gap_after(0), em))
    take(bands.front().fragments, BlockKind::page_header);
  if (bands.back().box.top > page.frame.height / 2 &&
      may_be_running(page, bands.back(), gap_after(bands.size() - 2), em))
    take(bands.back().fragments, BlockKind::page_footer);
  return margins;
}

}  // namespace hushpage::layout
