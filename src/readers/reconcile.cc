#include "readers/reconcile.h"

#include <numeric>
#include <set>
#include <utility>

#include "formats/writers.h"
#include "layout/layout.h"
#include "layout/tables.h"
#include "layout/wording.h"
#include "readers/claims.h"
#include "readers/table_fit.h"
#include "text/unicode.h"

namespace hushpage {
namespace reconciling {
namespace {

constexpr int kMostExtraPasses = 2;
using Kind = Correction::Kind;

std::string block_text(const Block& block) {
  return std::string(trim(write_text({"", {Page{.blocks = {block}}}})));
}

void erase_emptied(std::vector<Block>& blocks) {
  for (Block& block : blocks) {
    for (std::vector<Block>* parts : {&block.captions, &block.footnotes, &block.children})
      erase_emptied(*parts);
  }
  std::erase_if(blocks, [](const Block& block) {
    const bool stands_alone = block.kind == BlockKind::picture ||
                              block.kind == BlockKind::checkbox_selected ||
                              block.kind == BlockKind::checkbox_unselected;
    return !stands_alone && block.text.empty() && block.table.rows == 0 && block.fields.empty() &&
           block.children.empty() && block.captions.empty() && block.footnotes.empty();
  });
}

class Reconciler {
 public:
  Reconciler(Page& page, const Evidence& evidence, const TableReader& read_table)
      : page_(page), evidence_(evidence), read_table_(read_table), ink_(evidence) {}

  std::vector<Box> run() && {
    Claims claims = claim_words(page_.blocks, evidence_);
    loose_ = std::move(claims.unclaimed);
    give_up_flattened_tables(claims.claims);
    for (Claim& claim : claims.claims) {
      if (claim.block == nullptr) continue;
      const BlockKind kind = claim.block->kind;
      if (kind == BlockKind::table) {
        settle_table(claim);
      } else if (kind == BlockKind::formula || kind == BlockKind::code ||
                 kind == BlockKind::picture) {
        keep_if_it_fits(claim);
      } else {
        settle_text(claim);
      }
    }
    erase_emptied(page_.blocks);
    give_pictures_their_labels();
    restore_loose_words();
    return std::move(vouched_);
  }

 private:
  Box box_of(const Claim& claim) const {
    return claim.box.value_or(Box{0, 0, evidence_.frame.width, evidence_.frame.height});
  }

  // The reader may write a ruled table as lines of text, which lose their columns.
  void give_up_flattened_tables(std::vector<Claim>& claims) {
    constexpr std::size_t kFewestRows = 3;
    if (evidence_.rules.size() < kFewestRows) return;
    WordIds words(evidence_.words.size());
    std::iota(words.begin(), words.end(), 0);
    for (const Block& found : layout::take_ruled_tables(evidence_, words)) {
      std::set<std::size_t> inside;
      for (const Cell& cell : found.table.cells) {
        for (const WordSpan& span : cell.words) inside.insert(span.word);
      }
      const auto is_inside = [&](std::size_t id) { return inside.contains(id); };
      std::vector<Claim*> lines;
      for (Claim& claim : claims) {
        if (std::ranges::any_of(claim.words, is_inside)) lines.push_back(&claim);
      }
      const auto is_line = [&](const Claim* claim) {
        return claim->block->kind == BlockKind::text &&
               std::ranges::all_of(claim->words, is_inside) && is_fully_known(box_of(*claim)) &&
               std::ranges::all_of(claim->words,
                                   [&](std::size_t id) { return evidence_.words[id].is_sound(); });
      };
      if (found.table.rows < kFewestRows || !std::ranges::all_of(lines, is_line)) continue;
      for (Claim* claim : lines) {
        loose_.insert(loose_.end(), claim->words.begin(), claim->words.end());
        claim->text().clear();
        *claim = {};
      }
    }
  }

  // Whether everything that is written in a box is among the page's words.
  bool is_fully_known(const Box& box) const {
    const bool has_unread = std::ranges::any_of(evidence_.unread, [&](const evidence::Blot& blot) {
      return blot.box.shared_area(box) > 0;
    });
    return !has_unread && std::ranges::none_of(evidence_.words, [&](const PageWord& word) {
      return !word.is_plausible() && word.box.shared_area(box) > 0;
    });
  }

  void mend(std::string& text, std::vector<WordSpan>& spans, const WordIds& words, const Box& box) {
    Mended mended = mend_text(text, evidence_, words, box, ink_);
    if (mended.unconfirmed > 0) vouched_.push_back(box);
    std::ranges::move(mended.corrections, std::back_inserter(page_.check.corrections));
    // The parts of a line carry the spaces between them.
    const std::string lead = text.starts_with(' ') ? " " : "";
    text = lead + mended.result.text + (text.size() > 1 && text.ends_with(' ') ? " " : "");
    spans = std::move(mended.result.words);
    for (WordSpan& span : spans)
      span.place = {span.place.begin + lead.size(), span.place.end + lead.size()};
  }

  // The reader numbers a list from 1, or puts the page's marker in the item's text.
  std::optional<std::size_t> take_marker(Claim& claim) const {
    const layout::Fragments lines = layout::lines_of(layout::fragments_of(evidence_, claim.words));
    if (lines.empty()) return std::nullopt;
    const std::size_t first =
        layout::in_reading_order(evidence_, lines[0], layout::reads_right_to_left(evidence_, lines))
            .front();
    const std::string& marker = evidence_.words[first].text;
    if (!layout::is_list_marker(marker) || claim.words.size() == 1) return std::nullopt;
    Block& item = *claim.block;
    if (const Tokens tokens(item.text);
        tokens.keys.size() > 1 && (tokens.keys[0] == key_of(marker) ||
                                   layout::is_list_marker(tokens.places[0].in(item.text))))
      item.text.erase(0, tokens.places[1].begin);
    item.marker = marker;
    item.is_numbered = has_letter_or_digit(marker);
    std::erase(claim.words, first);
    return first;
  }

  void settle_text(Claim& claim) {
    const std::optional<std::size_t> marker =
        claim.block->kind == BlockKind::list_item ? take_marker(claim) : std::nullopt;
    const Box box = box_of(claim);
    mend(claim.text(), claim.spans(), claim.words, box);
    if (marker) claim.spans().insert(claim.spans().begin(), {{0, 0}, *marker});
  }

  // The page's characters cannot show a formula's structure or the spaces of code.
  void keep_if_it_fits(const Claim& claim) {
    std::size_t printed = 0;
    for (const std::size_t id : claim.words) printed += count_code_points(evidence_.words[id].text);
    const bool is_short =
        claim.block->kind != BlockKind::picture && printed > claim.text().size() * 5 / 4 + 20;
    // LaTeX takes several letters for a sign.
    const std::size_t room = (claim.block->kind == BlockKind::formula ? 6 : 2) * printed;
    const std::size_t letters = skeleton_of(claim.text()).size();
    if (is_short || (letters > room && !ink_.take(box_of(claim), (letters - room + 2) / 3))) {
      page_.check.corrections.push_back(
          {Kind::removed, box_of(claim), std::exchange(claim.text(), "")});
      loose_.insert(loose_.end(), claim.words.begin(), claim.words.end());
      return;
    }
    for (const std::size_t id : claim.words)
      claim.spans().push_back({{0, claim.text().size()}, id});
    vouched_.push_back(box_of(claim));
  }

  void replace_table(Block& block, Table table, Kind kind, const Box& box) {
    const std::string before = block_text({.table = block.table});
    block.table = std::move(table);
    page_.check.corrections.push_back({kind, box, before, block_text({.table = block.table})});
  }

  std::optional<Table> table_from_words(const WordIds& words) const {
    std::vector<Block> blocks = layout::lay_out(evidence_, words, page_.report.number);
    const auto table = std::ranges::max_element(
        blocks, {}, [](const Block& block) { return block.table.cells.size(); });
    return table == blocks.end() || table->table.rows == 0 ? std::nullopt
                                                           : std::optional(std::move(table->table));
  }

  void settle_table(const Claim& claim) {
    Block& block = *claim.block;
    const Box box = box_of(claim);
    TableFit fit = fit_table(block.table, evidence_, claim.words);
    const auto try_instead = [&](Table table, Kind kind) {
      TableFit other = fit_table(table, evidence_, claim.words);
      if (table.rows == 0 || other.faults >= fit.faults) return;
      fit = std::move(other);
      replace_table(block, std::move(table), kind, box);
    };
    if (fit.faults > 0 && claim.box && page_.check.extra_passes < kMostExtraPasses) {
      ++page_.check.extra_passes;
      try_instead(read_table_(box), Kind::table_reread);
    }
    const bool is_known = is_fully_known(box);
    if (fit.faults > 0 && is_known)
      try_instead(table_from_words(claim.words).value_or(Table()), Kind::table_rebuilt);
    for (std::size_t i = 0; i < fit.words.size(); ++i) {
      Cell& cell = block.table.cells[i];
      mend(cell.text, cell.words, fit.words[i], box);
    }
    loose_.insert(loose_.end(), fit.outside.begin(), fit.outside.end());
    if (std::ranges::all_of(block.table.cells, &std::string::empty, &Cell::text)) block.table = {};
  }

  // What OCR makes of a logo or a signature is not worth adding.
  bool is_worth_adding(const Block& block) const {
    bool is_worth = block.table.rows > 0;
    const std::span one(&block, 1);
    for_each_block(one, [&](const Block& part) {
      for (const WordSpan& span : part.words) {
        const PageWord& word = evidence_.words[span.word];
        const std::size_t letters = skeleton_of(word.text).size();
        is_worth = is_worth || (word.origin == evidence::Origin::text_layer
                                    ? word.is_sound() && letters > 0
                                    : word.confidence > (letters > 2 ? 0.75 : 0.9) && letters > 0);
      }
    });
    return is_worth;
  }

  // A picture's labels are its own, and no table or heading.
  void give_pictures_their_labels() {
    for (Block& block : page_.blocks) {
      if (block.kind != BlockKind::picture || block.regions.empty() || block.table.rows > 0)
        continue;
      const WordIds labels = layout::take_words(loose_, [&](std::size_t id) {
        return block.regions[0].box.contains(evidence_.words[id].box.centre());
      });
      if (labels.empty()) continue;
      layout::Composition text =
          layout::compose(evidence_, layout::fragments_of(evidence_, labels), true);
      block.text = std::move(text.text);
      block.words = std::move(text.words);
    }
  }

  void restore_loose_words() {
    for (Block& block : layout::lay_out(evidence_, loose_, page_.report.number)) {
      if (!is_worth_adding(block)) continue;
      const Box box = layout::extent_of(block).value_or(Box());
      page_.check.corrections.push_back({Kind::restored, box, "", block_text(block)});
      layout::insert_in_order(page_.blocks, std::move(block));
    }
  }

  Page& page_;
  const Evidence& evidence_;
  const TableReader& read_table_;
  UnreadInk ink_;
  WordIds loose_;
  std::vector<Box> vouched_;
};

}  // namespace
}  // namespace reconciling

std::vector<Box> reconcile(Page& page, const evidence::Evidence& evidence,
                           const TableReader& read_table) {
  return reconciling::Reconciler(page, evidence, read_table).run();
}

double agreement(const std::vector<Block>& blocks, const evidence::Evidence& evidence) {
  const std::vector<std::string> keys =
      reconciling::Tokens(write_text({"", {Page{.blocks = blocks}}})).keys;
  const std::set<std::string> read(keys.begin(), keys.end());
  double all = 0;
  double found = 0;
  for (const evidence::PageWord& word : evidence.words) {
    if (!word.is_plausible() || !has_letter(word.text)) continue;
    ++all;
    found += read.contains(reconciling::key_of(word.text)) ? 1 : 0;
  }
  return all < 8 ? 1 : found / all;
}

}  // namespace hushpage
