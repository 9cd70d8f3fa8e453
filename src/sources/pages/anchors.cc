#include "sources/pages/anchors.h"

#include <map>

#include "text/unicode.h"

namespace hushpage::pages {
namespace {

using evidence::Evidence;
using evidence::PageWord;

// A printed word takes the room that any letters of its width would, so that its bar does not tell
// which they were. The least padding of a bar covers what sticks out of that by a little.
Quad outline_of(const PageWord& word, const Evidence& evidence) {
  if (word.origin != evidence::Origin::text_layer || !has_letter_or_digit(word.text) ||
      angle_between(angle_of(word.outline), evidence.frame.angle) > 0.1)
    return word.outline;
  const double em = word.box.height();
  const Box usual{word.box.left, word.box.top + 0.06 * em, word.box.right, word.box.bottom};
  const Box ink = bounds_of(evidence.frame.from_page(word.outline));
  const Box allowed = usual.padded(0.045 * em, 0.045 * em);
  return evidence.frame.from_page.inverse()(
      corners_of(allowed.joined(ink) == allowed ? usual : usual.joined(ink)));
}

PlacedWord placed(const PageWord& word, const Evidence& evidence) {
  const Quad outline = outline_of(word, evidence);
  PlacedWord result{word.text, outline[0]};
  result.angle = angle_of(outline);
  const Box ink = bounds_of(result.to_page().inverse()(outline));
  result.width = ink.right;
  result.height = ink.bottom;
  const bool is_level = evidence.is_level(word);
  result.size = is_level ? word.box.height() : word.size;
  result.rise = is_level ? bounds_of(evidence.frame.from_page(outline)).top - word.box.top
                         : (word.size - result.height) / 2;
  return result;
}

std::vector<Range> tokens_of(std::string_view text, Range within) {
  constexpr std::string_view kSpaces = " \t\n\r";
  std::vector<Range> tokens;
  for (std::size_t at = text.find_first_not_of(kSpaces, within.begin); at < within.end;
       at = text.find_first_not_of(kSpaces, tokens.back().end))
    tokens.push_back({at, std::min(text.find_first_of(kSpaces, at), within.end)});
  return tokens;
}

class Anchors {
 public:
  Anchors(const Evidence& evidence, std::vector<PlacedWord>& words)
      : evidence_(evidence), words_(words) {}

  // `block` is in the frame.
  void anchor(const std::string& text, std::vector<WordSpan>& spans, const Box& block) {
    if (spans.size() > 1 && spans[0].place == spans[1].place) spans = match_words(text, spans);
    std::vector<WordSpan> all;
    std::size_t done = 0;
    const Box* before = nullptr;
    const auto fill_up_to = [&](std::size_t end, const Box* after) {
      for (const Range token : tokens_of(text, {done, end})) {
        if (has_letter_or_digit(token.in(text)))
          all.push_back({token, add(token.in(text), between(before, after, block))});
      }
    };
    for (WordSpan span : spans) {
      const PageWord& word = evidence_.words[span.word];
      fill_up_to(span.place.begin, &word.box);
      if (span.place.begin < done) continue;
      const std::string_view shown = span.place.in(text);
      if (!shown.empty() && skeleton_of(shown) != skeleton_of(word.text))
        span.word = add(shown, word.box);
      all.push_back(span);
      done = span.place.end;
      before = &word.box;
    }
    fill_up_to(text.size(), nullptr);
    spans = std::move(all);
  }

 private:
  // In a formula or in code, every span covers the whole text. This gives each word its own place.
  std::vector<WordSpan> match_words(const std::string& text,
                                    const std::vector<WordSpan>& claims) const {
    std::multimap<std::string_view, std::size_t> unused;
    for (const WordSpan& claim : claims)
      unused.emplace(evidence_.words[claim.word].text, claim.word);
    std::vector<WordSpan> spans;
    for (const Range token : tokens_of(text, {0, text.size()})) {
      const auto match = unused.lower_bound(token.in(text));
      if (match == unused.end() || match->first != token.in(text)) continue;
      spans.push_back({token, match->second});
      unused.erase(match);
    }
    return spans;
  }

  static Box between(const Box* before, const Box* after, const Box& block) {
    if (before != nullptr && after != nullptr &&
        before->overlap_down(*after) > before->height() / 2 &&
        -before->overlap_across(*after) > before->height()) {
      const Box line = before->joined(*after);
      return {std::min(before->right, after->right), line.top, std::max(before->left, after->left),
              line.bottom};
    }
    const Box lines{block.left, before != nullptr ? before->top : block.top, block.right,
                    after != nullptr ? after->bottom : block.bottom};
    return lines.height() > 0 ? lines : block;
  }

  std::size_t add(std::string_view text, const Box& box) {
    const Point corner = evidence_.frame.from_page.inverse()(Point{box.left, box.top});
    const double size = std::min(box.height(), evidence_.frame.height / 50);
    words_.push_back({std::string(text), corner, box.width(), box.height(), evidence_.frame.angle,
                      size, 0, true});
    return words_.size() - 1;
  }

  const Evidence& evidence_;
  std::vector<PlacedWord>& words_;
};

}  // namespace

PageRecord anchor_page(Page page, const Evidence& evidence) {
  PageRecord record{std::move(page), {}, !evidence.hidden.empty()};
  for (const PageWord& word : evidence.words) record.words.push_back(placed(word, evidence));
  Anchors anchors(evidence, record.words);
  const Box sheet{0, 0, evidence.frame.width, evidence.frame.height};
  for_each_block(record.page.blocks, [&](Block& block) {
    // A marker without a span is the model's alone.
    if (block.words.empty() || block.words[0].place.size() > 0) block.marker.clear();
    const bool has_place = !block.regions.empty() && block.regions[0].box.area() > 0;
    const Box box = has_place ? evidence.frame.from_page.bounds(block.regions[0].box) : sheet;
    for_each_text(block, [&](const std::string& text, std::vector<WordSpan>& spans) {
      anchors.anchor(text, spans, box);
    });
  });
  return record;
}

}  // namespace hushpage::pages
