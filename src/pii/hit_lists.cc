#include "pii/hit_lists.h"

#include <algorithm>
#include <tuple>

namespace hushpage::pii {
namespace {

auto rank_of(const Hit& hit) {
  return std::tuple(hit.place.size(), hit.source == Source::user, hit.source != Source::repeat,
                    hit.score);
}

std::vector<Hit> joined(std::vector<Hit> hits) {
  sort_hits(hits);
  if (hits.size() < 2) return hits;
  std::vector<Hit> result;
  result.reserve(hits.size());
  Hit leader;
  for (const Hit& hit : hits) {
    if (result.empty() || hit.place.begin >= result.back().place.end) {
      result.push_back(leader = hit);
      continue;
    }
    const Range whole{result.back().place.begin, std::max(result.back().place.end, hit.place.end)};
    if (rank_of(hit) > rank_of(leader)) leader = hit;
    result.back() = {whole, leader.type, leader.source, leader.score};
  }
  return result;
}

}  // namespace

void sort_hits(std::vector<Hit>& hits) {
  std::ranges::sort(hits, [](const Hit& a, const Hit& b) {
    return std::tuple(a.place.begin, b.place.end, a.type, b.source) <
           std::tuple(b.place.begin, a.place.end, b.type, a.source);
  });
}

bool lies_within(const Hit& hit, const std::vector<Hit>& sorted) {
  const auto other =
      std::ranges::lower_bound(sorted, hit.place.end, {}, [](const Hit& h) { return h.place.end; });
  return other != sorted.end() && other->place.begin <= hit.place.begin;
}

std::vector<Hit> split_at_cells(const Tokens& tokens, const std::vector<Hit>& hits) {
  std::vector<Hit> pieces;
  pieces.reserve(hits.size());
  for (const Hit& hit : hits) {
    const Stretch all = tokens.covering(hit.place);
    // A model reads across the spaces that part columns.
    const auto is_column_gap = [&](std::size_t i) {
      constexpr std::size_t kWidestSpace = 2;
      return hit.source == Source::detector &&
             (tokens[i].gap == Gap::paragraph ||
              (tokens[i].gap == Gap::wide && tokens[i].begin - tokens[i - 1].end > kWidestSpace));
    };
    for (std::size_t first = all.first, end = first; first < all.end; first = end) {
      while (end < all.end && tokens[end].kind <= Kind::mark &&
             (end == first || !is_column_gap(end)))
        ++end;
      if (first == all.first && end == all.end) {
        pieces.push_back(hit);
      } else if (const Stretch words = tokens.trimmed({first, end}); !words.empty()) {
        pieces.push_back({tokens.place(words), hit.type, hit.source, hit.score});
      }
      end = std::max(end, first + 1);
    }
  }
  return pieces;
}

void drop_masked(const Tokens& tokens, std::vector<Hit>& hits) {
  constexpr std::ptrdiff_t kMostKept = 4;
  std::erase_if(hits, [&](const Hit& hit) {
    const std::string_view text = hit.place.in(tokens.text().cased());
    const auto is_other_letter = [](char c) {
      return c != kMaskCharacter && (is_ascii_letter(c) || (c & 0x80) != 0);
    };
    return std::ranges::none_of(text, is_other_letter) &&
           std::ranges::count(text, kMaskCharacter) > 1 &&
           std::ranges::count_if(text, is_ascii_digit) <= kMostKept;
  });
}

void drop_guesses_within(TypeId type, std::vector<Hit>& hits) {
  std::vector<Hit> shields;
  std::ranges::copy_if(hits, std::back_inserter(shields), [&](const Hit& hit) {
    return hit.type == type && hit.source > Source::detector;
  });
  shields = joined(std::move(shields));
  std::erase_if(hits, [&](const Hit& hit) {
    return hit.source <= Source::detector && lies_within(hit, shields);
  });
}

std::vector<Hit> resolve(const Tokens& tokens, const Policy& policy, std::vector<Hit> hits) {
  std::vector<Hit> spared;
  policy.never().find(tokens, Source::user, spared);
  spared = joined(std::move(spared));
  std::erase_if(hits, [&](const Hit& hit) {
    const Stretch words = spared.empty() ? Stretch() : tokens.trimmed(tokens.covering(hit.place));
    return policy.keeps(hit.type) || (!words.empty() && lies_within({tokens.place(words)}, spared));
  });
  hits = split_at_cells(tokens, hits);
  // Two hits that share a character overlap in the original text.
  for (Hit& hit : hits) hit.place.end = tokens.text().character_end(hit.place.end);
  return joined(std::move(hits));
}

}  // namespace hushpage::pii
