#include "readers/mend_text.h"

#include <re2/re2.h>

#include "readers/alignment.h"
#include "text/bidi.h"
#include "text/unicode.h"

namespace hushpage::reconciling {
namespace {

Range place_of(const Tokens& tokens, Range part) {
  return part.size() == 0 ? Range()
                          : Range{tokens.places[part.begin].begin, tokens.places[part.end - 1].end};
}

bool lost_ligatures(std::string_view read, std::string_view extracted) {
  static const RE2 ligature("f[fil]+|ft|t[ti]");
  const std::string whole = skeleton_of(read);
  const std::string rest = skeleton_of(extracted);
  if (whole.size() <= rest.size() || !RE2::PartialMatch(whole, ligature)) return false;
  std::string pattern = RE2::QuoteMeta(whole);
  RE2::GlobalReplace(&pattern, ligature, "(?:\\0)?");
  return RE2::FullMatch(rest, RE2(pattern, RE2::Quiet));
}

class Mender {
 public:
  Mender(std::string_view text, const Evidence& page, const WordIds& words, const Box& box,
         UnreadInk& ink)
      : text_(text),
        tokens_(text),
        page_(page),
        printed_(layout::compose(page, layout::fragments_of(page, words))),
        printed_tokens_(printed_.text),
        box_(box),
        ink_(ink) {}

  Mended run() && {
    for (const Stretch& stretch : align(tokens_.keys, printed_tokens_.keys)) {
      mended_.agreed += stretch.is_equal ? 1 : 0;
      const Range read = place_of(tokens_, stretch.first);
      // Word for word, so that one doubtful word does not speak for its neighbours.
      if (stretch.first.size() != stretch.second.size() || is_latex(read.in(text_))) {
        settle(stretch);
        continue;
      }
      for (std::size_t i = 0; i < stretch.first.size(); ++i)
        settle({{stretch.first.begin + i, stretch.first.begin + i + 1},
                {stretch.second.begin + i, stretch.second.begin + i + 1},
                stretch.is_equal});
    }
    return std::move(mended_);
  }

 private:
  static bool is_latex(std::string_view text) {
    static const RE2 latex(R"(\\[a-zA-Z]|[_^] ?\{|\$[^$\d]+\$|<su[bp]>)");
    return RE2::PartialMatch(re2::StringPiece(text.data(), text.size()), latex);
  }

  std::span<const WordSpan> spans_in(Range place) const {
    const auto begin_of = [](const WordSpan& span) { return span.place.begin; };
    return {std::ranges::lower_bound(printed_.words, place.begin, {}, begin_of),
            std::ranges::lower_bound(printed_.words, place.end, {}, begin_of)};
  }

  bool layer_wins(std::string_view read, std::string_view printed, const Stretch& stretch) const {
    const bool is_spaced_out = stretch.second.size() > 2 &&
                               count_code_points(printed) < 2 * stretch.second.size() &&
                               skeleton_of(read) == skeleton_of(printed);
    // At a line's end, only the reader can tell a word's own hyphen.
    const bool has_own_hyphen =
        spans_in(place_of(printed_tokens_, stretch.second)).size() > stretch.second.size() &&
        stretch.is_equal && replace_all(read, "-", "") == printed && !read.ends_with('-');
    return !is_spaced_out && !has_own_hyphen && !lost_ligatures(read, printed);
  }

  // Whether the reader's words could be what stands in their place: between the printed words on
  // either side. LaTeX spells out what is printed as one sign.
  bool has_room(std::string_view read, std::string_view printed, const Stretch& stretch) const {
    static const RE2 command(R"(\\[a-zA-Z]+|</?su[bp]>)");
    constexpr std::size_t kSlack = 3;
    std::string bare(read);
    RE2::GlobalReplace(&bare, command, "");
    const std::size_t letters = count_code_points(skeleton_of(bare));
    const std::size_t room = printed.empty() ? 0 : count_code_points(printed) * 3 / 2 + kSlack;
    if (letters <= room) return true;
    const std::vector<Range>& places = printed_tokens_.places;
    const auto box_at = [&](std::size_t token) {
      return page_.words[spans_in(places[token]).front().word].box;
    };
    Box place = box_;
    if (stretch.second.begin > 0 && !spans_in(places[stretch.second.begin - 1]).empty())
      place.top = box_at(stretch.second.begin - 1).top;
    if (stretch.second.end < places.size() && !spans_in(places[stretch.second.end]).empty())
      place.bottom = std::max(box_at(stretch.second.end).bottom, place.top);
    return ink_.take(place, letters - room);
  }

  bool page_wins(std::string_view read, std::string_view printed, const Stretch& stretch) const {
    if (!has_room(read, printed, stretch)) return true;
    if (printed.empty()) return false;
    double sum = 0;
    bool is_sound = true;
    bool is_layer = true;
    const std::span spans = spans_in(place_of(printed_tokens_, stretch.second));
    for (const WordSpan& span : spans) {
      const PageWord& word = page_.words[span.word];
      sum += word.confidence;
      is_sound = is_sound && word.is_sound();
      is_layer = is_layer && word.origin == evidence::Origin::text_layer;
    }
    const double confidence = sum / static_cast<double>(spans.size());
    if (read.empty())
      return is_layer ? confidence > 0.6 : confidence > 0.7 && has_letter_or_digit(printed);
    if (printed.size() > read.size() + 20 && confidence > 0.7)
      return true;  // The reader skipped something.
    if (!is_sound || is_latex(read)) return false;
    if (is_layer) return layer_wins(read, printed, stretch);
    // Tesseract is as sure of wrong dots in Arabic script as of right ones.
    return !stretch.is_equal && !has_right_to_left(printed) && 2 * printed.size() > read.size();
  }

  void settle(const Stretch& stretch) {
    const Range read_place = place_of(tokens_, stretch.first);
    const Range printed_place = place_of(printed_tokens_, stretch.second);
    const std::string_view read = read_place.in(text_);
    const std::string_view printed = printed_place.in(printed_.text);
    const bool is_printed = read == printed || page_wins(read, printed, stretch);
    const std::span spans = spans_in(printed_place);
    if (is_printed && read != printed) note(read, printed, spans);
    if (!is_printed && !stretch.is_equal) mended_.unconfirmed += stretch.first.size();

    layout::Composition& result = mended_.result;
    const std::string_view chosen = is_printed ? printed : read;
    if (!result.text.empty() && !chosen.empty()) {
      const std::size_t index = stretch.first.begin;
      const bool has_own_space = !read.empty() && index > 0;
      result.text +=
          has_own_space ? Range{tokens_.places[index - 1].end, read_place.begin}.in(text_) : " ";
    }
    const std::size_t start = result.text.size();
    result.text += chosen;
    for (const WordSpan& span : spans) {
      const Range own{start + span.place.begin - printed_place.begin,
                      start + span.place.end - printed_place.begin};
      result.words.push_back({is_printed ? own : Range{start, result.text.size()}, span.word});
    }
  }

  void note(std::string_view read, std::string_view printed, std::span<const WordSpan> spans) {
    Box box = spans.empty() ? box_ : page_.words[spans[0].word].box;
    for (const WordSpan& span : spans) box = box.joined(page_.words[span.word].box);
    using Kind = Correction::Kind;
    mended_.corrections.push_back({read.empty()      ? Kind::added
                                   : printed.empty() ? Kind::removed
                                                     : Kind::changed,
                                   box, std::string(read), std::string(printed)});
  }

  std::string_view text_;
  Tokens tokens_;
  const Evidence& page_;
  layout::Composition printed_;
  Tokens printed_tokens_;
  Box box_;
  UnreadInk& ink_;
  Mended mended_;
};

}  // namespace

std::string key_of(std::string_view word) {
  const std::string skeleton = skeleton_of(word);
  return skeleton.empty() ? std::string(word) : skeleton;
}

Tokens::Tokens(std::string_view text) {
  constexpr std::string_view kSpace = " \t\n";
  for (std::size_t begin = text.find_first_not_of(kSpace); begin != std::string_view::npos;
       begin = text.find_first_not_of(kSpace, places.back().end)) {
    places.push_back({begin, std::min(text.find_first_of(kSpace, begin), text.size())});
    keys.push_back(key_of(places.back().in(text)));
  }
}

Mended mend_text(std::string_view text, const Evidence& page, const WordIds& words, const Box& box,
                 UnreadInk& ink) {
  return Mender(text, page, words, box, ink).run();
}

}  // namespace hushpage::reconciling
