#include "layout/displays.h"

#include <re2/re2.h>

#include "layout/composition.h"
#include "layout/wording.h"

namespace hushpage::layout {
namespace {

struct Signs {
  std::size_t words = 0;
  std::size_t ordinary = 0;   // Words of a sentence.
  std::size_t relations = 0;  // Such as "=" or "≤".
  std::size_t variables = 0;  // In a mathematical font, Greek, or a lone italic letter.
};

Signs signs_of(const Evidence& page, const Band& band) {
  static const RE2 ordinary(
      R"(\PL*\pL\p{Ll}{2,}\PL*|(?:is|of|in|to|by|if|we|be|as|on|or|an)[,.]?)");
  static const RE2 function(
      R"(\PL*(?:sin|cos|tan|log|exp|lim|max|min|det|sup|inf|with|and|for)h?\PL*)");
  static const RE2 relation(R"([=<>≤≥≈≠≡∝∼≪≫∫∑∏√∈→±])");
  static const RE2 greek(R"((?:^|\PL)\p{Greek}(?:\PL|$)|[∂∇\x{1D400}-\x{1D7FF}])");
  static const RE2 letter(R"(\PL*\pL{1,2}\PL*)");
  Signs signs;
  for (const std::size_t id : words_of(band.fragments)) {
    const PageWord& word = page.words[id];
    ++signs.words;
    signs.ordinary += !word.face.is_mathematical && RE2::FullMatch(word.text, ordinary) &&
                              !RE2::FullMatch(word.text, function)
                          ? 1
                          : 0;
    signs.relations +=
        RE2::PartialMatch(word.text, relation) || (word.face.is_mathematical && !word.is_sound())
            ? 1
            : 0;
    signs.variables += word.face.is_mathematical || RE2::PartialMatch(word.text, greek) ||
                               (word.face.is_italic && RE2::FullMatch(word.text, letter))
                           ? 1
                           : 0;
  }
  return signs;
}

bool looks_like_code(const std::string& line) {
  static const RE2 code(
      R"([;{}]$|\w\(.*\):?$|^\s*(?:#include|def|import|return|\$|>>>|//) |\w ?(?:[:+=!]=|->) ?\w|^\w+ = \S|^</?\w+.*>$)");
  return RE2::PartialMatch(line, code);
}

}  // namespace

std::size_t formula_at(const Evidence& page, std::span<const Band> bands) {
  constexpr std::size_t kMostBands = 8;
  Signs all;
  std::size_t count = 0;
  for (; count < std::min(bands.size(), kMostBands); ++count) {
    const Band& band = bands[count];
    const Signs own = signs_of(page, band);
    if (own.words == 0 || own.ordinary > 0 || band.fragments.size() > 12 ||
        is_list_marker(page.words[band.fragments[0].words[0]].text) ||
        (count > 0 && (band.box.top - bands[count - 1].box.bottom > 0.35 * band.size ||
                       (all.relations > 0 && own.relations > 0 && own.words > 2))))
      break;
    all.relations += own.relations;
    all.variables += own.variables;
    all.words += own.words;
  }
  const bool is_drawn =
      count > 0 && page.words[bands[0].fragments[0].words[0]].origin == evidence::Origin::ocr;
  return all.relations > 0 && all.variables > 0 && (all.words > 1 || is_drawn) &&
                 8 * all.variables >= all.words
             ? count
             : 0;
}

Block formula_of(const Evidence& page, const Fragments& fragments) {
  // A typesetter writes a fraction's numerator before its denominator, wherever they stand.
  WordIds words = words_of(fragments);
  std::ranges::sort(words);
  Composition composition;
  composition.add_line(page, words, false);
  Block block = block_of(std::move(composition), BlockKind::text);
  block.doubt = Doubt::formula;
  return block;
}

std::size_t code_at(const Evidence& page, std::span<const Band> bands, const TypeStyle& body) {
  std::size_t count = 0;
  std::size_t telling = 0;
  std::size_t last_telling = 0;
  bool is_scanned = false;
  for (; count < bands.size(); ++count) {
    const WordIds words = words_of(bands[count].fragments);
    if (words.empty() ||
        (count > 0 && bands[count].box.top - bands[count - 1].box.bottom > 2.8 * bands[count].size))
      break;
    const std::string text = text_of(page, words);
    is_scanned = page.words[words[0]].origin == evidence::Origin::ocr;
    if ((!is_scanned && !style_of_line(page, words).face.is_fixed_pitch) || text.starts_with("•"))
      break;
    if (looks_like_code(text) && !(is_scanned && words.size() > 9)) {
      ++telling;
      last_telling = count + 1;
    } else if ((is_scanned || body.face.is_fixed_pitch) &&
               (telling == 0 || count > last_telling + 2)) {
      break;
    }
  }
  // A typed letter is of fixed pitch too, and OCR does not tell a font.
  if (is_scanned || body.face.is_fixed_pitch)
    return telling >= 3 && 2 * telling >= last_telling ? last_telling : 0;
  return telling > 0 || (count > 2 && bands[0].fragments.size() == 1) ? count : 0;
}

Block code_of(const Evidence& page, const Fragments& fragments) {
  const Fragments lines = lines_of(fragments);
  std::vector<double> widths;
  std::vector<double> pitches;
  for (const std::size_t id : words_of(lines))
    widths.push_back(page.words[id].box.width() / static_cast<double>(page.words[id].text.size()));
  for (std::size_t i = 1; i < lines.size(); ++i)
    pitches.push_back(lines[i].box.top - lines[i - 1].box.top);
  const double letter = std::max(median_of(widths), lines[0].size / 4);
  const double pitch = pitches.empty() ? 0 : std::ranges::min(pitches);
  const double margin = box_of(lines).left;
  Composition composition;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (i > 0) composition.text += pitches[i - 1] > 1.6 * pitch ? "\n\n" : "\n";
    double x = margin;
    for (const std::size_t& id : lines[i].words) {
      const Box& box = page.words[id].box;
      composition.text.append(std::clamp(std::lround((box.left - x) / letter),
                                         &id == lines[i].words.data() ? 0L : 1L, 200L),
                              ' ');
      composition.add_word(page, id);
      x = box.right;
    }
  }
  Block block = block_of(std::move(composition), BlockKind::code);
  if (page.words[lines[0].words[0]].origin == evidence::Origin::ocr) block.doubt = Doubt::code;
  return block;
}

}  // namespace hushpage::layout
