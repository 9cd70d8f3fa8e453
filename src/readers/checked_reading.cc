#include "readers/checked_reading.h"

#include <utility>

#include "base/fail.h"
#include "formats/labels.h"
#include "formats/prose.h"
#include "image/warp.h"
#include "layout/layout.h"
#include "readers/reconcile.h"
#include "text/language.h"
#include "text/unicode.h"

namespace hushpage {
namespace {

using evidence::Blot;
using evidence::Evidence;

// In ems. Less is a signature, a logo or a smudge.
constexpr double kLongestUnreadWriting = 8;

Table read_table(const Reader& reader, const PageTask& task, const Box& box, ReadOptions options,
                 const Observer& observer) {
  const Image& pixels = *task.pixels;
  const Page& page = *task.page;
  const double scale = static_cast<double>(pixels.width) / page.width;
  const PixelBox part(
      Affine::scale(scale, scale).bounds(box.padded(page.width / 100, page.height / 200)), pixels);
  if (part.empty()) return {};
  Page crop_page{page.report, box.width(), box.height()};
  options.prompt = "table";
  const Image cut = crop(pixels, part.left, part.top, part.width(), part.height());
  const PageTask again{&cut, &crop_page, task.expected};
  reader.read({&again, 1}, options, observer);
  const auto table = std::ranges::find_if(crop_page.blocks,
                                          [](const Block& block) { return block.table.rows > 0; });
  return table == crop_page.blocks.end() ? Table() : table->table;
}

// OCR finds a few lone characters in any picture.
bool is_real_word(const evidence::PageWord& word) {
  return word.is_plausible() && count_code_points(word.text) > 1;
}

void note_evidence(const Evidence& evidence, Page& page) {
  PageCheck& check = page.check;
  check.is_checked = !evidence.words.empty() || evidence.ocr_problem.empty();
  check.angle = evidence.frame.angle;
  check.ocr_engine = evidence.ocr_engine;
  check.ocr_languages = evidence.ocr_languages;
  check.ocr_words = static_cast<std::size_t>(
      std::ranges::count(evidence.words, evidence::Origin::ocr, &evidence::PageWord::origin));
  check.layer_words = evidence.words.size() - check.ocr_words;
  for (const evidence::Hidden& hidden : evidence.hidden)
    check.hidden.push_back({hidden.is_boxed ? Area::Kind::covered_text : Area::Kind::invisible_text,
                            bounds_of(evidence.frame.from_page(hidden.outline))});
  if (std::ranges::any_of(evidence.hidden, &evidence::Hidden::is_boxed))
    page.report.notes.emplace_back("the file still holds text under a dark box; it was left out");
}

BlockReading reading_of(const Block& block, const Evidence& evidence, const std::string& reader) {
  static constexpr std::array kDoubts = {"",         "formula",       "code", "table_layout",
                                         "poor_ocr", "unread_writing"};
  bool is_scanned = false;
  const std::span one(&block, 1);
  for_each_block(one, [&](const Block& part) {
    for (const std::size_t id : layout::words_in(part))
      is_scanned |= evidence.words[id].origin == evidence::Origin::ocr;
  });
  const bool is_auto = reader == kAutoReader;
  std::string reason = kDoubts.at(static_cast<std::size_t>(block.doubt));
  if (reason.empty())
    reason = block.is_from_model ? (is_auto ? "unread_page" : "asked_for")
             : is_scanned        ? "no_text_layer"
                                 : "sound_text_layer";
  return {std::string(label_of(block.kind)),
          block.is_from_model ? (is_auto ? kDefaultReader : reader)
          : is_scanned        ? "ocr"
                              : "text_layer",
          reason, layout::extent_of(block).value_or(Box())};
}

// Gives the length of the writing among it that is outside pictures, in ems.
double note_unread(const Evidence& evidence, const std::vector<Box>& vouched, Page& page) {
  double length = 0;
  for (const Blot& blot : evidence.unread) {
    const auto covers = [&](const Box& box) {
      return box.padded(blot.box.height() / 2, 0).contains(blot.box.centre());
    };
    if (blot.kind == Blot::Kind::text && std::ranges::any_of(vouched, covers)) continue;
    page.check.unread.push_back(
        {blot.kind == Blot::Kind::text ? Area::Kind::writing : Area::Kind::picture, blot.box});
    const auto shows = [&](const Block& block) {
      return block.kind == BlockKind::picture && !block.regions.empty() &&
             covers(block.regions[0].box);
    };
    if (blot.kind == Blot::Kind::text && std::ranges::none_of(page.blocks, shows))
      length += blot.box.width() / blot.box.height();
  }
  return length;
}

// Gives the places where only the reader could read.
std::vector<Box> mend(const Reader& reader, const PageTask& task, const Evidence& evidence,
                      const ReadOptions& options, const Observer& observer) {
  Page& page = *task.page;
  page.check.stop = page.report.status;
  if (evidence.words.empty()) {
    if (!evidence.ocr_problem.empty())
      page.report.notes.push_back("it was not checked: " + evidence.ocr_problem);
    std::vector<Box> read;
    for_each_block(page.blocks, [&](const Block& block) {
      read.push_back(block.regions.empty() ? Box{0, 0, page.width, page.height}
                                           : block.regions[0].box);
    });
    return read;
  }
  const std::string script = script_of(evidence::text_of(evidence.words));
  if (!reader.knows_script(script) && agreement(page.blocks, evidence) < 0.8) {
    page.blocks = layout::lay_out_page(evidence, page.report.number);
    page.check.corrections.push_back(
        {Correction::Kind::page_replaced, {0, 0, page.width, page.height}});
    page.report.notes.push_back(concat("the model cannot read this script (", script,
                                       "), so the page's own words were used. --reader ",
                                       script == "Arab" ? "bina" : "surya", " would do better"));
    return {};
  }
  return reconcile(page, evidence, [&](const Box& box) {
    return read_table(reader, task, box, options, observer);
  });
}

}  // namespace

void check_reading(const Reader& reader, const PageTask& task, const Evidence& evidence,
                   const ReadOptions& options, const Observer& observer) {
  for (Block& block : task.page->blocks) block.is_from_model = true;
  account_for(evidence, mend(reader, task, evidence, options, observer), *task.page);
}

void account_for(const Evidence& evidence, const std::vector<Box>& vouched, Page& page) {
  note_evidence(evidence, page);
  for (const Block& block : page.blocks)
    page.check.blocks.push_back(reading_of(block, evidence, page.check.reader));
  const bool has_unread = note_unread(evidence, vouched, page) > kLongestUnreadWriting;
  PageReport& report = page.report;
  if (has_unread && report.status == PageStatus::complete) {
    report.status = PageStatus::unread;
    report.problem = join({"some of its writing could not be read", evidence.ocr_problem}, ". ");
  } else if (!has_unread && report.status != PageStatus::complete &&
             std::ranges::any_of(evidence.words, is_real_word)) {
    report.notes.push_back(std::exchange(report.problem, "") +
                           "; the rest was filled in from the page's own words");
    report.status = PageStatus::complete;
  }
}

void return_to_page(const Evidence& evidence, Page& page) {
  page.width = evidence.width;
  page.height = evidence.height;
  const Affine back = evidence.frame.from_page.inverse();
  const auto move = [&](Box& box) {
    box = back.bounds(box);
    box = {std::clamp(box.left, 0.0, page.width), std::clamp(box.top, 0.0, page.height),
           std::clamp(box.right, 0.0, page.width), std::clamp(box.bottom, 0.0, page.height)};
  };
  for_each_block(page.blocks, [&](Block& block) {
    for (Region& region : block.regions) move(region.box);
    for (Field& field : block.fields) {
      if (field.region) move(field.region->box);
    }
  });
  for (Correction& correction : page.check.corrections) move(correction.box);
  for (BlockReading& block : page.check.blocks) move(block.box);
  for (Area& area : page.check.unread) move(area.box);
  for (Area& area : page.check.hidden) move(area.box);
}

}  // namespace hushpage
