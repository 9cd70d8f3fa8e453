#include "generate/lookup_drafter.h"

#include <algorithm>
#include <cmath>

namespace hushpage {
namespace {

constexpr std::size_t kLongestExpected = 32'768;  // Each token is aligned with all of it.
constexpr std::size_t kMostGuesses = 35;
constexpr int kNear = 4;

// The first rows of a step are computed while the weights are on their way; later ones cost about
// half of what a token does.
double least_chance(std::size_t guesses) { return guesses < 2 ? 0.15 : guesses < 5 ? 0.3 : 0.5; }

}  // namespace

LookupDrafter::LookupDrafter(std::vector<ExpectedToken> expected, Numerals numerals)
    : numerals_(std::move(numerals)), source_(std::move(expected)) {
  source_.resize(std::min(source_.size(), kLongestExpected));
  source_.push_back({kNoToken});
  for (ExpectedToken& token : source_) {
    const std::optional<int> value =
        token.edge >= 0 && numerals_.value_of ? numerals_.value_of(token.id) : std::nullopt;
    if (!value) token.edge = -1;
    estimates_.push_back(value.value_or(0));
    ++counts_[token.id];
  }
  scores_.resize(source_.size());
  constexpr double kPriorTries = 4;
  for (std::size_t run = 0; run <= kLongestRun; ++run)
    tallies_.push_back({kPriorTries * (1 - 0.6 / static_cast<double>(run + 1)), kPriorTries});
  tallies_.resize(tallies_.size() + offsets_.size(), {0.4 * kPriorTries, kPriorTries});
}

std::size_t LookupDrafter::tally_at(std::size_t place, std::size_t run) const {
  const int edge = source_[place].edge;
  return edge < 0 ? std::min(run, kLongestRun) : kLongestRun + 1 + static_cast<std::size_t>(edge);
}

TokenId LookupDrafter::guess_at(std::size_t place) const {
  const auto [id, edge] = source_[place];
  if (edge < 0 || offsets_[edge].empty()) return id;
  if (const auto known = corrections_.find({edge, estimates_[place]}); known != corrections_.end())
    return known->second;
  const auto usual =
      std::ranges::max_element(offsets_[edge], {}, [](const auto& entry) { return entry.second; });
  return numerals_.token_of(estimates_[place] + usual->first).value_or(id);
}

void LookupDrafter::learn(TokenId token) {
  const bool holds = guess_at(next_) == token;
  Tally& tally = tallies_[tally_at(next_, run_)];
  constexpr double kMemory = 0.98;
  tally = {tally.held * kMemory + (holds ? 1 : 0), tally.tried * kMemory + 1};
  const int edge = source_[next_].edge;
  const std::optional<int> value = edge < 0 ? std::nullopt : numerals_.value_of(token);
  if (value && std::abs(*value - estimates_[next_]) <= kNear) {
    corrections_[{edge, estimates_[next_]}] = token;
    ++offsets_[edge][*value - estimates_[next_]];
  }
  if (!value) run_ = holds ? run_ + 1 : 0;
}

// One column of a local alignment whose past fades. A rare token says more than a common one.
void LookupDrafter::align(TokenId token) {
  constexpr float kFading = 0.9F;
  constexpr float kMismatch = -2;
  constexpr float kGap = -3;
  const float match = 1 + 4 / std::sqrt(static_cast<float>(++counts_[token]));
  const std::optional<int> value = numerals_.value_of ? numerals_.value_of(token) : std::nullopt;
  const std::size_t last = next_;
  float diagonal = 0;
  float left = 0;
  float best = -1;
  for (std::size_t place = 0; place < source_.size(); ++place) {
    float step = source_[place].id == token ? match : kMismatch;
    if (value && source_[place].edge >= 0)
      step = std::abs(*value - estimates_[place]) <= kNear ? 3 : -1;
    const float above = kFading * scores_[place];
    left = scores_[place] = std::max({0.0F, diagonal + step, above + kGap, left + kGap});
    diagonal = above;
    // Of equal ones, the first that lies ahead.
    if (left > best || (left == best && next_ <= last && place >= last)) {
      best = left;
      next_ = place + 1;
    }
  }
  source_.push_back({token});
  estimates_.push_back(0);
  scores_.push_back(0);
}

std::vector<TokenId> LookupDrafter::operator()(std::span<const TokenId> written) {
  for (; seen_ < written.size(); ++seen_) {
    learn(written[seen_]);
    align(written[seen_]);
  }
  std::vector<TokenId> guesses;
  double chance = 1;
  for (std::size_t place = next_; place < source_.size() && guesses.size() < kMostGuesses;
       ++place) {
    const Tally& tally = tallies_[tally_at(place, run_ + guesses.size())];
    chance *= tally.held / tally.tried;
    if (source_[place].id == kNoToken || chance < least_chance(guesses.size())) break;
    guesses.push_back(guess_at(place));
  }
  return guesses;
}

}  // namespace hushpage
