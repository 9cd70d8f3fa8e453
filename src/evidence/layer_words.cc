#include "evidence/layer_words.h"

#include <unicode/uchar.h>

#include <map>
#include <span>
#include <utility>

#include "evidence/mapping.h"
#include "text/bidi.h"
#include "text/unicode.h"

namespace hushpage::evidence {
namespace {

constexpr char32_t kNonJoiner = U'\u200C';

// A glyph with its marks, in the frame of its line.
struct Cluster {
  std::u32string text;
  const Glyph* glyph = nullptr;
  Point origin;
  Box ink;
  double end = 0;  // Of its advance.
  bool is_doubtful = false;
  bool starts_word = false;
  bool is_superscript = false, is_subscript = false;
};
using Line = std::vector<Cluster>;

int property_of(char32_t character, UProperty property) {
  return u_getIntPropertyValue(static_cast<UChar32>(character), property);
}

// PDFium reverses right-to-left text letter by letter, and with it the letters within a ligature.
// A presentation form it spells out afterwards, in the right order.
std::u32string letters_of(const Glyph& glyph) {
  std::u32string text = glyph.text;
  if (text.size() > 1 && std::ranges::any_of(text, is_right_to_left)) {
    const bool is_lam_alef = text.size() == 2 &&
                             property_of(text[0], UCHAR_JOINING_GROUP) == U_JG_LAM &&
                             property_of(text[1], UCHAR_JOINING_GROUP) == U_JG_ALEF;
    if (!is_lam_alef && text != U"\u0627\u0644\u0644\u0647") std::ranges::reverse(text);
  }
  // Word maps each of its mathematical letters to two.
  if (text.size() == 2 && text[0] == text[1] && text[0] > 0xFFFF) text.pop_back();
  for (const char32_t hyphen : {U'\u00AD', U'\u2010'}) std::ranges::replace(text, hyphen, U'-');
  std::erase_if(text, [](char32_t character) {
    return character == U' ' || (character != kNonJoiner &&
                                 property_of(character, UCHAR_GENERAL_CATEGORY) == U_FORMAT_CHAR);
  });
  return text;
}

// 0 for anything else. TeX draws a spacing accent over its letter.
char32_t as_combining_mark(const std::u32string& text) {
  constexpr std::u32string_view kSpacing =
      U"`\u00B4\u02C6\u02DC\u00AF\u02D8\u02D9\u00A8\u02DA\u02DD\u02C7\u00B8";
  constexpr std::u32string_view kCombining =
      U"\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030A\u030B\u030C\u0327";
  if (text.size() != 1) return 0;
  if (const std::size_t at = kSpacing.find(text[0]); at != std::u32string_view::npos)
    return kCombining[at];
  return text[0] >= 0x300 && property_of(text[0], UCHAR_GENERAL_CATEGORY) == U_NON_SPACING_MARK
             ? text[0]
             : 0;
}

void attach_marks(Line& line) {
  constexpr std::size_t kReach = 8;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const char32_t mark = as_combining_mark(line[i].text);
    if (mark == 0) continue;
    const double x = line[i].ink.centre().x;
    for (std::size_t j = i - std::min(i, kReach); j < std::min(i + kReach, line.size()); ++j) {
      Cluster& base = line[j];
      if (base.text.empty() || as_combining_mark(base.text) != 0 || x < base.origin.x ||
          x > base.end)
        continue;
      base.text += mark;
      base.ink = base.ink.joined(line[i].ink);
      base.starts_word = base.starts_word || (j == i + 1 && line[i].starts_word);
      line[i].text.clear();
      break;
    }
  }
  std::erase_if(line, [](const Cluster& cluster) { return cluster.text.empty(); });
}

// Left-to-right text comes in order, with PDFium's judgement of the spaces.
void part_in_stream_order(Line& line) {
  for (std::size_t i = 1; i < line.size(); ++i) {
    const double size = line[i].glyph->size;
    const bool is_after_drop_capital = line[i - 1].glyph->size > 2 * size &&
                                       line[i - 1].origin.y > line[i].origin.y + 0.9 * size &&
                                       i <= 2;
    if (line[i].origin.x - line[i - 1].end > size / 2 ||
        line[i].origin.x < line[i - 1].origin.x - size / 2 || is_after_drop_capital)
      line[i].starts_word = true;
    // PDFium may find a space between any two letters that are turned.
    else if (std::abs(line[i].glyph->angle) == 90 && line[i].origin.x - line[i - 1].end < size / 10)
      line[i].starts_word = false;
  }
}

// Two letters that would join, but are drawn apart, had a non-joiner between them.
bool is_kept_apart(const Cluster& first, const Cluster& second) {
  const int next = property_of(second.text.front(), UCHAR_JOINING_TYPE);
  return property_of(first.text.back(), UCHAR_JOINING_TYPE) == U_JT_DUAL_JOINING &&
         (next == U_JT_DUAL_JOINING || next == U_JT_RIGHT_JOINING) &&
         first.ink.left - second.ink.right > 0.04 * first.glyph->size;
}

// Fonts disagree on whether a mirrored bracket is named for its look or its meaning.
void orient_brackets(std::span<Cluster> word) {
  const auto is_alphanumeric = [](const Cluster& cluster) {
    return u_isalnum(static_cast<UChar32>(cluster.text[0])) != 0;
  };
  for (std::size_t i = 0; i < word.size(); ++i) {
    char32_t& character = word[i].text[0];
    const int type = property_of(character, UCHAR_BIDI_PAIRED_BRACKET_TYPE);
    if (type == U_BPT_NONE && character != U'\u00AB' && character != U'\u00BB') continue;
    const bool has_before = std::ranges::any_of(word.first(i), is_alphanumeric);
    if (has_before == std::ranges::any_of(word.subspan(i), is_alphanumeric)) continue;
    if (has_before == (type == U_BPT_OPEN || character == U'\u00AB'))
      character = u_charMirror(static_cast<UChar32>(character));
  }
}

template <typename Use>
void for_each_word(Line& line, const Use& use) {
  for (auto first = line.begin(); first != line.end();) {
    const auto end = std::find_if(first + 1, line.end(),
                                  [](const Cluster& cluster) { return cluster.starts_word; });
    use(std::span(first, end));
    first = end;
  }
}

// Producers write right-to-left text in any order, so only the positions are believed.
void part_by_position(Line& line, bool is_right_to_left_page) {
  std::ranges::stable_sort(line, {}, [](const Cluster& cluster) {
    return std::pair(cluster.origin.x, cluster.text.size());
  });
  // A producer may add a whole word of the other direction to the letter that is drawn first.
  const auto repeats = std::ranges::unique(line, {}, &Cluster::ink);
  line.erase(repeats.begin(), repeats.end());
  std::u32string visual;
  std::vector<const Cluster*> pieces;  // Null for a space.
  for (std::size_t i = 0; i < line.size(); ++i) {
    const double gap = i == 0 ? 0 : (line[i].origin.x - line[i - 1].end) / line[i].glyph->size;
    const bool has_space =
        i > 0 && (line[i].glyph == line[i - 1].glyph + 1 ? line[i] : line[i - 1]).starts_word;
    if (gap > (has_space ? 0.03 : 0.14)) {
      visual += gap > 1.5 ? U'\t' : U' ';
      pieces.push_back(nullptr);
    }
    // A glyph without a character is most likely a joined form.
    const char32_t first = line[i].text.front();
    visual += line[i].glyph->is_unmapped && first > 0x7E ? U'\u0627' : first;
    pieces.push_back(&line[i]);
  }
  Line logical;
  bool starts_word = true;
  for (const std::size_t index :
       logical_order(visual, is_right_to_left_page || is_mostly_right_to_left(to_utf8(visual)))) {
    if (pieces[index] == nullptr) {
      starts_word = true;
      continue;
    }
    Cluster cluster = *pieces[index];
    cluster.starts_word = std::exchange(starts_word, false);
    if (!cluster.starts_word && is_kept_apart(logical.back(), cluster))
      logical.back().text += kNonJoiner;
    logical.push_back(std::move(cluster));
  }
  line = std::move(logical);
  for_each_word(line, orient_brackets);
}

bool continues_line(const Glyph& first, const Glyph& next) {
  const Point place = to_baseline(first)(next.origin);
  const bool may_be_mark = next.size < 0.9 * first.size && place.y < 0 && place.x > 0;
  return angle_between(first.angle, next.angle) < 2 &&
         std::abs(place.y) < (may_be_mark ? 0.8 : 0.55) * std::max(first.size, next.size);
}

Line line_of(std::span<const Glyph> glyphs, const std::vector<bool>& doubts, std::size_t offset) {
  const Affine level = Affine::turn(-glyphs.front().angle);
  Line line;
  for (const Glyph& glyph : glyphs) {
    Cluster cluster{letters_of(glyph),
                    &glyph,
                    level(glyph.origin),
                    level.bounds(glyph.ink),
                    level.bounds(glyph.cell).right,
                    doubts[offset++],
                    glyph.follows_space};
    // Bold is sometimes made by drawing twice. The letters of "ff" share only their origin.
    const bool is_overprint = !line.empty() && line.back().text == cluster.text &&
                              std::abs(line.back().ink.left - cluster.ink.left) < glyph.size / 12;
    if (!cluster.text.empty() && !is_overprint) line.push_back(std::move(cluster));
  }
  attach_marks(line);
  return line;
}

// See PageWord::unmarked. The "rd" of "3rd" and the "o" of "No" are no marks.
std::string without_raised_mark(std::span<const Cluster> word) {
  const auto is_alphanumeric = [](const Cluster& cluster) {
    return u_isalnum(static_cast<UChar32>(cluster.text[0])) != 0;
  };
  double baseline = word[0].origin.y;
  for (const Cluster& cluster : word) baseline = std::max(baseline, cluster.origin.y);
  const auto is_raised = [&](const Cluster& cluster) {
    constexpr std::u32string_view kSuperscripts = U"⁰¹²³⁴⁵⁶⁷⁸⁹";
    return cluster.origin.y < baseline - 0.2 * cluster.glyph->size ||
           kSuperscripts.find(cluster.text[0]) != std::u32string_view::npos;
  };
  if (std::ranges::none_of(word, is_raised)) return "";
  const auto is_own_letter = [&](const Cluster& cluster) {
    return is_alphanumeric(cluster) && !is_raised(cluster);
  };
  const auto first = std::ranges::find_if(word, is_own_letter);
  const auto end = std::find_if(word.rbegin(), word.rend(), is_own_letter).base();
  std::u32string text;
  std::u32string mark;
  for (auto at = word.begin(); at != word.end(); ++at)
    (is_raised(*at) && (at < first || at >= end) ? mark : text) += at->text;
  const bool is_ending =
      mark == U"st" || mark == U"nd" || mark == U"rd" || mark == U"th" ||
      (text.size() <= 2 && has_letter(to_utf8(text)) && has_letter(to_utf8(mark)));
  return mark.empty() || is_ending || first == word.end() ? "" : plain_letters(to_utf8(text));
}

// Glued to a number, a raised or lowered one would change its value: 10⁶ is not 106.
std::u32string with_script(std::span<const Cluster> word, std::size_t index) {
  constexpr std::u32string_view kPlain = U"0123456789+-−–()abcdefghijklmnoprstuvwxyz";
  constexpr std::u32string_view kRaised = U"⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ";
  constexpr std::u32string_view kLowered = U"₀₁₂₃₄₅₆₇₈₉";
  const Cluster& cluster = word[index];
  const std::size_t at = cluster.text.size() == 1 ? kPlain.find(cluster.text[0]) : kPlain.npos;
  if (cluster.is_superscript && at < kRaised.size()) return {kRaised[at]};
  while (index > 0 && word[index].is_subscript) --index;
  const bool is_base = cluster.is_subscript && !word[index].is_subscript &&
                       u_isdigit(static_cast<UChar32>(word[index].text[0])) != 0;
  return is_base && at < kLowered.size() ? std::u32string{kLowered[at]} : cluster.text;
}

// Against the letter before, or at a line's start, the one after.
void find_scripts(Line& line) {
  const auto is_below = [](const Cluster& base, const Cluster& small) {
    const double height = base.origin.y - 0.2 * base.glyph->size;
    // A font may have raised figures of its own.
    return (small.glyph->size < 0.9 * base.glyph->size && small.origin.y < height) ||
           (small.text[0] >= U'0' && small.text[0] <= U'9' &&
            small.ink.bottom < small.origin.y - 0.2 * small.glyph->size);
  };
  const auto larger = std::ranges::find_if(line, [&](const Cluster& cluster) {
    return cluster.glyph->size > line[0].glyph->size / 0.9;
  });
  constexpr std::ptrdiff_t kLongestMark = 3;
  const Cluster* base =
      larger != line.end() && larger - line.begin() <= kLongestMark ? &*larger : line.data();
  for (Cluster& cluster : line) {
    const double size = base->glyph->size;
    const bool is_script =
        cluster.glyph->size > 0.4 * size && cluster.origin.x < base->end + 4 * size;
    cluster.is_superscript = is_script && is_below(*base, cluster);
    cluster.is_subscript = is_script && cluster.glyph->size < 0.9 * size &&
                           cluster.origin.y > base->origin.y + 0.1 * size;
    if (!cluster.is_superscript && !cluster.is_subscript) base = &cluster;
    // PDFium takes the step up or down for a space.
    if (&cluster != line.data() && (cluster.is_superscript || (&cluster - 1)->is_superscript) &&
        std::abs(cluster.origin.x - (&cluster - 1)->end) < 0.12 * size)
      cluster.starts_word = false;
  }
}

// The "rd" of "3rd" and the "o" of "No" are read well enough on the line.
void lower_endings(std::span<Cluster> word) {
  std::u32string raised;
  for (const Cluster& cluster : word) raised += cluster.is_superscript ? cluster.text : U"";
  for (const std::u32string_view ending : {U"st", U"nd", U"rd", U"th", U"o", U"e", U"er", U"re"}) {
    for (Cluster& cluster : word)
      cluster.is_superscript &= raised != ending || &cluster == word.data();
  }
}

void spell(std::span<const Cluster> clusters, PageWord& word) {
  std::u32string run;
  for (std::size_t i = 0; i < clusters.size(); ++i) {
    const auto emphasis_at = [&](std::size_t at) {
      const Glyph& glyph = *clusters[at].glyph;
      return Emphasis{glyph.is_bold, glyph.face.is_italic && !glyph.face.is_mathematical,
                      glyph.is_struck, glyph.link};
    };
    run += with_script(clusters, i);
    if (i + 1 < clusters.size() && emphasis_at(i + 1) == emphasis_at(i)) continue;
    std::ranges::replace_if(run, is_meaningless, U'\uFFFD');
    word.text += plain_letters(to_utf8(std::exchange(run, {})));
    word.runs.push_back({word.text.size(), emphasis_at(i)});
  }
}

// A lone glyph without a character is from a font of bullets and boxes. Wingdings' codes are kept.
const char* symbol_of(char32_t code, double height) {
  if (code == U'\uF0FE' || code == U'\uF0FD' || code == U'\uF078') return "☒";
  if (code == U'\uF0A8' || (code >= U'\uF06F' && code <= U'\uF072')) return "☐";
  if (code == U'\uF0E0' || code == U'\uF0E8' || code == U'\uF0AE') return "→";
  if (code == U'\uF0FC') return "✓";
  return height < 0.55 || code == U'\uF0D8' || code == U'\uF076' ? "•" : "□";
}

void add_word(std::span<Cluster> clusters, double angle, LayerWords& result) {
  const Cluster& main = *std::ranges::max_element(
      clusters, {}, [](const Cluster& cluster) { return cluster.glyph->size; });
  const double size = main.glyph->size;
  Box ink = main.ink;
  Box band{main.origin.x, main.origin.y - 0.8 * size, main.end, main.origin.y + 0.2 * size};
  for (const Cluster& cluster : clusters) {
    ink = ink.joined(cluster.ink);
    band = band.joined({cluster.origin.x, band.top, cluster.end, band.bottom});
  }
  const Affine back = Affine::turn(angle);
  const Glyph& middle = *clusters[(clusters.size() - 1) / 2].glyph;
  PageWord word{.outline = back(corners_of(ink)),
                .size = size,
                .is_bold = middle.is_bold,
                .face = middle.face,
                .tag = middle.tag};
  // A shaped word may be spelt out by one of its glyphs, and the others then have no characters.
  const auto unmapped = static_cast<std::size_t>(std::ranges::count_if(
      clusters, [](const Cluster& cluster) { return cluster.glyph->is_unmapped; }));
  const Cluster& speller = *std::ranges::max_element(
      clusters, {}, [](const Cluster& cluster) { return cluster.text.size(); });
  if (clusters.size() == 1 && main.text.size() == 1 && is_meaningless(main.text[0]) &&
      !main.glyph->is_unmapped) {
    word.text = symbol_of(main.text[0], ink.height() / size);
  } else if (2 * unmapped > clusters.size() && speller.text.size() >= clusters.size()) {
    spell({&speller, 1}, word);
  } else {
    lower_endings(clusters);
    spell(clusters, word);
    if (std::ranges::any_of(clusters, &Cluster::is_doubtful)) word.confidence = kDoubtfulMapping;
    if (unmapped == 0 && word.is_sound()) word.unmarked = without_raised_mark(clusters);
  }
  result.words.push_back(std::move(word));
  result.bands.push_back(back(corners_of(band)));
}

std::vector<Hidden> hidden_stretches(const std::vector<Glyph>& glyphs) {
  std::vector<Hidden> stretches;
  const Glyph* last = nullptr;
  for (const Glyph& glyph : glyphs) {
    if (glyph.visibility == Visibility::shown || std::ranges::none_of(glyph.text, u_isalnum))
      continue;
    if (last != nullptr && last->visibility == glyph.visibility && continues_line(*last, glyph) &&
        std::hypot(glyph.origin.x - last->origin.x, glyph.origin.y - last->origin.y) <
            3 * glyph.size) {
      stretches.back().outline = corners_of(bounds_of(stretches.back().outline).joined(glyph.ink));
    } else {
      stretches.push_back({corners_of(glyph.ink), glyph.visibility == Visibility::boxed});
    }
    last = &glyph;
  }
  return stretches;
}

}  // namespace

double LayerWords::median_size() const {
  std::vector<double> sizes;
  sizes.reserve(words.size());
  for (const PageWord& word : words) sizes.push_back(word.size);
  return median_of(sizes);
}

LayerWords words_of_layer(const std::vector<Glyph>& glyphs) {
  LayerWords result;
  result.hidden = hidden_stretches(glyphs);
  std::vector<Glyph> shown;
  shown.reserve(glyphs.size());
  std::u32string letters;
  std::map<double, std::size_t> angles;
  for (const Glyph& glyph : glyphs) {
    if (glyph.visibility != Visibility::shown) continue;
    shown.push_back(glyph);
    letters += glyph.text;
    ++angles[glyph.angle];
  }
  if (shown.empty()) return result;
  result.angle =
      std::ranges::max_element(angles, {}, [](const auto& entry) { return entry.second; })->first;
  const bool is_right_to_left_page = is_mostly_right_to_left(to_utf8(letters));
  const std::vector<bool> doubts = doubt_mapping(shown);
  for (std::size_t first = 0, end = 0; first < shown.size(); first = end) {
    for (std::size_t largest = first;
         end < shown.size() && continues_line(shown[largest], shown[end]); ++end) {
      if (shown[end].size > shown[largest].size) largest = end;
    }
    Line line = line_of(std::span(shown).subspan(first, end - first), doubts, first);
    if (std::ranges::any_of(
            line, [](const Cluster& cluster) { return is_right_to_left(cluster.text[0]); })) {
      part_by_position(line, is_right_to_left_page);
    } else {
      part_in_stream_order(line);
      find_scripts(line);
    }
    for_each_word(line,
                  [&](std::span<Cluster> word) { add_word(word, shown[first].angle, result); });
  }
  return result;
}

}  // namespace hushpage::evidence
