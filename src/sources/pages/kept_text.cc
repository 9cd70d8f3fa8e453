#include "sources/pages/kept_text.h"

#include "sources/pages/anchors.h"

namespace hushpage::pages {
namespace {

// A word goes whole, but for the punctuation of the sentence around it.
Range without_punctuation(std::string_view text, Range place, std::string_view value) {
  const auto shed = [&](std::string_view mark) {
    const std::string_view rest = place.in(text);
    if (rest.size() <= mark.size()) return false;
    const bool opens = rest.starts_with(mark) && !value.starts_with(mark);
    const bool closes = !opens && rest.ends_with(mark) && !value.ends_with(mark);
    place = {place.begin + (opens ? mark.size() : 0), place.end - (closes ? mark.size() : 0)};
    return opens || closes;
  };
  constexpr std::string_view kMarks[] = {".", ",",  ";", ":", "!", "?", "(", ")",  "<",
                                         ">", "\"", "“", "”", "«", "»", "،", "'s", "’s"};
  while (!value.empty() && std::ranges::any_of(kMarks, shed)) {
  }
  return place;
}

std::string cleaned(const std::string& text, const std::vector<WordSpan>& spans, const Cover& cover,
                    std::span<const Removal> removals) {
  std::string result;
  std::size_t done = 0;
  for (std::size_t i = 0; i < spans.size(); ++i) {
    const std::optional<std::size_t> taker = cover.takers[spans[i].word];
    if (!taker || spans[i].place.size() == 0) continue;
    Range run = spans[i].place;
    while (i + 1 < spans.size() && cover.takers[spans[i + 1].word] == taker)
      run.end = spans[++i].place.end;
    run = without_punctuation(text, run, removals[*taker].finding->text);
    result.append(Range{done, run.begin}.in(text)).append(removals[*taker].replacement);
    done = run.end;
  }
  return result + text.substr(done);
}

}  // namespace

Page clean_page(const PageRecord& record, const Cover& cover, std::span<const Removal> removals) {
  Page page = record.page;
  for_each_block(page.blocks, [&](Block& block) {
    if (!block.words.empty() && block.words[0].place.size() == 0 &&
        cover.takers[block.words[0].word]) {
      block.marker.clear();
      block.is_numbered = false;
    }
    for_each_text(block, [&](std::string& text, std::vector<WordSpan>& spans) {
      text = cleaned(text, spans, cover, removals);
      spans = {};
    });
  });
  return page;
}

}  // namespace hushpage::pages
