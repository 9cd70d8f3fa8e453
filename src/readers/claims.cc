#include "readers/claims.h"

#include <map>
#include <set>

#include "layout/wording.h"

namespace hushpage::reconciling {
namespace {

std::vector<Claim> claims_of(std::vector<Block>& blocks) {
  std::vector<Claim> claims;
  for_each_block(blocks, [&](Block& block) {
    for (Field& field : block.fields)
      claims.push_back(
          {&block, &field, field.region ? std::optional(field.region->box) : std::nullopt});
    const bool is_description = block.kind == BlockKind::picture && block.table.rows == 0;
    if (is_description || (block.text.empty() && block.table.rows == 0)) return;
    claims.push_back({&block, nullptr,
                      block.regions.empty() ? std::nullopt : std::optional(block.regions[0].box)});
  });
  return claims;
}

std::vector<std::string> keys_of(const Claim& claim) {
  std::string text = claim.text();
  for (const Cell& cell : claim.block->table.cells) text.append(" ").append(cell.text);
  return Tokens(text).keys;
}

class Claimer {
 public:
  Claimer(std::vector<Block>& blocks, const Evidence& page)
      : page_(page), result_{claims_of(blocks)} {
    for (const PageWord& word : page.words) word_keys_.push_back(key_of(word.text));
    for (const Claim& claim : result_.claims) {
      const std::vector<std::string> keys = keys_of(claim);
      lacking_.emplace_back(keys.begin(), keys.end());
    }
  }

  Claims run() && {
    for (std::size_t id = 0; id < page_.words.size(); ++id) claim_by_place(id);
    WordIds ordered;
    for (const layout::Fragment& line :
         layout::lines_of(layout::fragments_of(page_, result_.unclaimed)))
      std::ranges::copy(
          layout::in_reading_order(page_, line, layout::reads_right_to_left(page_, {line})),
          std::back_inserter(ordered));
    result_.unclaimed = std::move(ordered);
    for (std::size_t i = 0; i < lacking_.size(); ++i) claim_by_wording(i);
    return std::move(result_);
  }

 private:
  // 0 if the claim cannot hold the word.
  double fitness(std::size_t index, std::size_t id) const {
    const Claim& claim = result_.claims[index];
    const PageWord& word = page_.words[id];
    if (!claim.box) return 0;
    const bool is_marker =
        claim.block->kind == BlockKind::list_item && layout::is_list_marker(word.text);
    if (!claim.box->padded((is_marker ? 3 : 1) * word.size, 0.7 * word.size)
             .contains(word.box.centre()))
      return 0;
    const bool is_said = lacking_[index].contains(word_keys_[id]);
    const bool is_inside = claim.box->padded((is_marker ? 3 : 0.3) * word.size, 0.1 * word.size)
                               .contains(word.box.centre());
    // A chart's data and a line beside a margin's stamp do not stand for every word in their box.
    if (!is_said && (!is_inside || claim.block->kind == BlockKind::picture ||
                     (!page_.is_level(word) && claim.box->width() > claim.box->height())))
      return 0;
    return (is_inside ? 3 : 0) + (is_said ? 2 : 0) +
           word.box.area() / (word.box.area() + claim.box->area());
  }

  void claim_by_place(std::size_t id) {
    std::size_t best = 0;
    double highest = 0;
    for (std::size_t i = 0; i < lacking_.size(); ++i) {
      if (const double value = fitness(i, id); value > highest) {
        highest = value;
        best = i;
      }
    }
    if (highest == 0) return result_.unclaimed.push_back(id);
    result_.claims[best].words.push_back(id);
    if (const auto said = lacking_[best].find(word_keys_[id]); said != lacking_[best].end())
      lacking_[best].erase(said);
  }

  // Takes runs of unclaimed words that the claim says and has not found: three, or all that it
  // lacks.
  void claim_by_wording(std::size_t index) {
    std::multiset<std::string>& lacking = lacking_[index];
    Claim& claim = result_.claims[index];
    const std::size_t shortest = std::min<std::size_t>(claim.words.empty() ? lacking.size() : 3, 3);
    if (lacking.empty() || claim.block->kind == BlockKind::formula) return;
    WordIds& loose = result_.unclaimed;
    for (auto first = loose.begin(); first != loose.end();) {
      std::map<std::string, std::size_t> used;
      const auto end = std::find_if(first, loose.end(), [&](std::size_t id) {
        const PageWord& word = page_.words[id];
        // A box may be a line or two short. Words further off have a place of their own.
        if (claim.box &&
            !claim.box->padded(3 * word.size, 2 * word.size).contains(word.box.centre()))
          return true;
        return ++used[word_keys_[id]] > lacking.count(word_keys_[id]);
      });
      if (static_cast<std::size_t>(end - first) < shortest) {
        ++first;
        continue;
      }
      for (const std::size_t id : std::span(first, end)) {
        claim.words.push_back(id);
        lacking.erase(lacking.find(word_keys_[id]));
      }
      first = loose.erase(first, end);
    }
  }

  const Evidence& page_;
  Claims result_;
  std::vector<std::string> word_keys_;
  std::vector<std::multiset<std::string>> lacking_;  // Of each claim, the words not yet found.
};

}  // namespace

Claims claim_words(std::vector<Block>& blocks, const Evidence& page) {
  return Claimer(blocks, page).run();
}

}  // namespace hushpage::reconciling
