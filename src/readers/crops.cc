#include "readers/crops.h"

#include <re2/re2.h>

#include <map>

#include "evidence/ink.h"
#include "formats/writers.h"
#include "image/resample.h"
#include "image/warp.h"
#include "layout/layout.h"
#include "readers/table_choice.h"
#include "text/language.h"
#include "text/unicode.h"

namespace hushpage {
namespace {

using evidence::Blot;
using evidence::Evidence;

constexpr std::size_t kTile = 512;
constexpr double kLettersPerEm = 2.2;

// In ems.
double length_of(const Blot& blot) { return blot.box.width() / blot.box.height(); }

double unread_length(const Evidence& evidence, const Box& box) {
  double length = 0;
  for (const Blot& blot : evidence.unread) {
    if (blot.kind == Blot::Kind::text && box.contains(blot.box.centre())) length += length_of(blot);
  }
  return length;
}

bool is_latin(const Evidence& evidence) {
  const std::string script = script_of(evidence::text_of(evidence.words));
  return script.empty() || script == "Latn";
}

Doubt doubt_of(const Block& block, const Evidence& evidence) {
  const layout::WordIds words = layout::words_in(block);
  if (block.doubt != Doubt::none || words.empty() || block.kind == BlockKind::picture)
    return block.doubt;
  std::size_t scanned = 0;
  std::size_t unsure = 0;
  for (const std::size_t id : words) {
    scanned += evidence.words[id].origin == evidence::Origin::ocr ? 1 : 0;
    unsure += evidence.words[id].confidence < 0.8 ? 1 : 0;
  }
  if (scanned == 0 || block.kind != BlockKind::table) return Doubt::none;
  return 10 * unsure > words.size() || unread_length(evidence, block.regions[0].box) > 3
             ? Doubt::poor_ocr
             : Doubt::none;
}

std::string page_text(const Page& page) { return std::string(trim(write_text({"", {page}}))); }

// The model writes a space around every token. One is needed only after a command, and within
// \text.
std::string tidy_latex(std::string latex) {
  static const RE2 location("<loc_\\d+>");
  static const RE2 before_text(R"((\\(?:text|mbox)\w*) \{)");
  static const RE2 space(R"((\\(?:text|mbox)\w*\{[^}]*\}|\\[a-zA-Z]+ [a-zA-Z]|\\\\|\\ )| )");
  RE2::GlobalReplace(&latex, location, "");
  RE2::GlobalReplace(&latex, before_text, R"(\1{)");
  RE2::GlobalReplace(&latex, space, R"(\1)");
  return latex;
}

std::ptrdiff_t open_brackets(const std::string& text) {
  return std::ranges::count(text, '(') - std::ranges::count(text, ')');
}

// A reading must hold nearly all the printed letters. Where those are sound, it must have the same
// digits, and close its brackets as they do.
bool agrees(const std::string& printed, const std::string& read, bool is_sound) {
  std::map<char, int> left;
  for (const char c : skeleton_of(read)) ++left[c];
  std::size_t all = 0;
  std::size_t found = 0;
  for (const char c : skeleton_of(printed)) {
    if (!is_ascii_letter(c) && !is_ascii_digit(c)) continue;
    ++all;
    found += left[c]-- > 0 ? 1 : 0;
  }
  int wrong_digits = 0;
  for (char digit = '0'; digit <= '9'; ++digit) wrong_digits += std::abs(left[digit]);
  constexpr std::size_t kMarkupPerLetter = 12;
  return !read.empty() && 10 * found >= (is_sound ? 9 : 6) * all &&
         (!is_sound ||
          (wrong_digits == 0 && (open_brackets(printed) != 0 || open_brackets(read) == 0))) &&
         read.size() < kMarkupPerLetter * printed.size() + 40;
}

bool take_display(const Crop& crop, const Evidence& evidence, Block& block) {
  const bool is_formula = crop.doubt == Doubt::formula;
  std::string text = page_text(crop.reading);
  std::string printed = block.text;
  std::string tag;
  if (is_formula) {
    text = tidy_latex(std::move(text));
    // The crop ends before the formula's number.
    const Box& last = evidence.words[block.words.back().word].box;
    if (last.left >= crop.box.right) tag = evidence.words[block.words.back().word].text;
    printed.resize(printed.size() - tag.size());
  }
  const bool is_sound = std::ranges::all_of(layout::words_in(block), [&](std::size_t id) {
    return evidence.words[id].is_sound() &&
           evidence.words[id].origin == evidence::Origin::text_layer;
  });
  if (!agrees(printed, text, is_sound)) return false;
  block.kind = is_formula ? BlockKind::formula : BlockKind::code;
  block.text = tag.empty() ? text : text + " \\quad " + tag;
  for (WordSpan& span : block.words) span.place = {0, block.text.size()};
  return true;
}

// There is nothing to check it by but the length of the ink.
bool take_writing(const Crop& crop, const Evidence& evidence, Page& page) {
  const std::string text = page_text(crop.reading);
  const double room = kLettersPerEm * unread_length(evidence, crop.box);
  const auto letters = static_cast<double>(count_code_points(text));
  if (letters < room / 3 || letters > 1.5 * room) return false;
  layout::insert_in_order(page.blocks, {.text = text,
                                        .regions = {{page.report.number, crop.box}},
                                        .doubt = crop.doubt,
                                        .is_from_model = true});
  return true;
}

// A formula's number stands far off, and would make the formula small in its crop.
Box without_number(const Block& block, const Evidence& evidence) {
  static const RE2 number(R"(\((?:[A-Z]\.)?\d+(?:\.\d+)*[a-z]?\))");
  layout::WordIds words = layout::words_in(block);
  if (words.size() > 1 && RE2::FullMatch(evidence.words[words.back()].text, number))
    words.pop_back();
  Box box = evidence.words[words[0]].box;
  for (const std::size_t id : words)
    box = box.joined(bounds_of(evidence.frame.from_page(evidence.words[id].outline)))
              .joined(evidence.words[id].box);
  return box;
}

}  // namespace

PageTask Crop::task() {
  constexpr std::size_t kSpareTokens = 150;
  const char* prompt = doubt == Doubt::formula          ? "formula"
                       : doubt == Doubt::code           ? "code"
                       : doubt == Doubt::unread_writing ? "page"
                                                        : "table";
  std::size_t tokens = 3 * write_text({"", {expected}}).size() + kSpareTokens;
  if (doubt == Doubt::unread_writing) tokens = 1000;
  return {&pixels, &reading, &expected, {}, prompt, tokens};
}

bool needs_whole_page(const Evidence& evidence) {
  constexpr double kShortestPage = 60;  // In ems.
  double read = 0;
  for (const evidence::PageWord& word : evidence.words)
    read += word.is_plausible() ? word.box.width() / word.size : 0;
  const double unread =
      unread_length(evidence, {0, 0, evidence.frame.width, evidence.frame.height});
  return (!evidence.ocr_problem.empty() && evidence.words.empty()) ||
         (unread > std::max(read / 2, kShortestPage) && is_latin(evidence));
}

std::vector<Crop> crops_of(const Page& page, const Evidence& evidence) {
  constexpr double kShortestWriting = 8;  // In ems. Less is a signature or a smudge.
  std::vector<Crop> crops;
  const bool knows_script = is_latin(evidence);
  for (std::size_t i = 0; i < page.blocks.size(); ++i) {
    const Block& block = page.blocks[i];
    const Doubt doubt = doubt_of(block, evidence);
    if (doubt == Doubt::none || (!knows_script && doubt != Doubt::formula)) continue;
    crops.push_back(
        {doubt == Doubt::formula ? without_number(block, evidence) : block.regions[0].box, doubt,
         i});
    crops.back().expected.blocks = {block};
  }
  std::vector<Box> lines;
  std::vector<double> heights;
  for (const Blot& blot : evidence.unread) {
    const auto holds = [&](const Block& block) {
      return (block.kind == BlockKind::picture || block.kind == BlockKind::table) &&
             block.regions[0].box.contains(blot.box.centre());
    };
    if (blot.kind != Blot::Kind::text || !knows_script || std::ranges::any_of(page.blocks, holds))
      continue;
    lines.push_back(blot.box);
    heights.push_back(blot.box.height());
  }
  for (const Box& box : evidence::group_marks(lines, 2 * median_of(heights), median_of(heights))) {
    const auto is_read = [&](const evidence::PageWord& word) {
      return box.contains(word.box.centre());
    };
    if (unread_length(evidence, box) > kShortestWriting &&
        std::ranges::none_of(evidence.words, is_read))
      crops.push_back({box, Doubt::unread_writing});
  }
  return crops;
}

// A formula is read well in one tile, but a table needs a long edge of two.
void cut_out(const Image& pixels, const Evidence& evidence, const Page& page, Crop& crop) {
  constexpr double kPixelsPerEm = 36;
  const layout::WordIds words =
      crop.expected.blocks.empty() ? layout::WordIds() : layout::words_in(crop.expected.blocks[0]);
  const double em = words.empty() ? page.height / 80 : layout::size_of(evidence, words);
  const double scale = static_cast<double>(pixels.width) / evidence.frame.width;
  const PixelBox part(Affine::scale(scale, scale).bounds(crop.box.padded(em / 3, em / 5)), pixels);
  if (part.empty()) return;
  const Box box = part.box();
  const double longer = std::max(box.width(), box.height());
  const bool is_small = crop.doubt == Doubt::formula && longer < 45 * em * scale;
  const auto edge = static_cast<double>(is_small ? kTile : 2 * kTile);
  const double zoom = crop.doubt == Doubt::formula
                          ? edge / longer
                          : std::min(edge / longer, kPixelsPerEm / (em * scale));
  const auto side = [&](double length) {
    return std::max<std::size_t>(static_cast<std::size_t>(length * zoom), 1);
  };
  crop.pixels =
      resize_lanczos(hushpage::crop(pixels, part.left, part.top, part.width(), part.height()),
                     side(box.width()), side(box.height()));
  crop.reading = {page.report, crop.box.width(), crop.box.height()};
}

std::vector<Box> take_readings(std::span<Crop> crops, const Evidence& evidence, Page& page) {
  std::vector<Box> vouched;
  // Unread writing comes last, so the indices of the others hold.
  for (Crop& crop : crops) {
    ++page.check.extra_passes;
    const bool is_whole = crop.reading.report.status == PageStatus::complete;
    if (crop.doubt == Doubt::unread_writing) {
      if (is_whole && take_writing(crop, evidence, page)) vouched.push_back(crop.box);
      continue;
    }
    Block& block = page.blocks[crop.block];
    block.doubt = crop.doubt;
    block.is_from_model =
        is_whole && (block.kind == BlockKind::table
                         ? take_better_table(crop.reading, evidence, block, page.check)
                         : take_display(crop, evidence, block));
    if (block.is_from_model) vouched.push_back(crop.box);
  }
  return vouched;
}

}  // namespace hushpage
