#include "pii/recognizers/patterns.h"

#include <re2/re2.h>
#include <re2/set.h>

#include <algorithm>
#include <array>
#include <deque>

#include "base/fail.h"
#include "pii/recognizers/recognizers.h"
#include "pii/rules.h"

namespace hushpage::pii {
namespace {

RE2::Options quiet_options(RE2::Options::Encoding encoding) {
  RE2::Options options;
  options.set_encoding(encoding);
  options.set_log_errors(false);
  options.set_max_mem(std::int64_t{32} << 20);
  return options;
}

struct Match {
  Range whole, value;
};

bool match(const RE2& regex, std::string_view text, Range within, RE2::Anchor anchor,
           Match& found) {
  std::array<re2::StringPiece, 2> groups;
  const int count = regex.NumberOfCapturingGroups() > 0 ? 2 : 1;
  if (!regex.Match({text.data(), text.size()}, within.begin, within.end, anchor, groups.data(),
                   count)) {
    return false;
  }
  const auto place_of = [&](const re2::StringPiece& group) {
    const auto begin = static_cast<std::size_t>(group.data() - text.data());
    return Range{begin, begin + group.size()};
  };
  found = {place_of(groups[0]), place_of(groups[groups[1].data() != nullptr ? 1 : 0])};
  return true;
}

// A part of a longer number, such as the digits after a decimal point, is no value of its own.
bool continues_number(const Tokens& tokens, std::size_t i) {
  return tokens[i].gap == Gap::none && tokens[i].is_number() && tokens[i - 1].mark == '.' &&
         tokens[i - 1].gap == Gap::none && tokens[i - 2].is_number();
}

}  // namespace

class PatternSet::Compiled {
 public:
  explicit Compiled(std::vector<PatternRule> rules)
      : rules_(std::move(rules)),
        all_(quiet_options(RE2::Options::EncodingLatin1), RE2::ANCHOR_START) {
    for (const PatternRule& rule : rules_) {
      if (std::string error; all_.Add(rule.regex, &error) < 0) {
        fail(ErrorCode::internal, "a built-in pattern is wrong: ", error);
      }
      regexes_.emplace_back(rule.regex, quiet_options(RE2::Options::EncodingLatin1));
    }
    if (!all_.Compile()) fail(ErrorCode::internal, "the built-in patterns are too large");
  }

  void find(const Tokens& tokens, Claims& claims) const {
    // Every pattern shows itself within this many bytes; the bound keeps the search linear.
    constexpr std::size_t kOpening = 400;
    const std::string_view text = tokens.text().cased();
    std::vector<std::size_t> done(rules_.size());
    std::vector<int> candidates;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      if (!may_start(tokens, i)) continue;
      const std::string_view opening = text.substr(tokens[i].begin, kOpening);
      RE2::Set::ErrorInfo error{};
      if (!all_.Match({opening.data(), opening.size()}, &candidates, &error)) {
        if (error.kind != RE2::Set::kNoError) fail(ErrorCode::internal, "RE2 ran out of memory");
        continue;
      }
      std::ranges::sort(candidates);
      for (const int index : candidates) {
        Match found;
        if (tokens[i].begin < done[index] || !confirm(index, tokens, i, found)) continue;
        done[index] = found.whole.end;
        const Basis basis = rules_[index].is_guess ? Basis::guess : Basis::pattern;
        claims.add({.place = found.value,
                    .type = rules_[index].type,
                    .basis = basis,
                    .pattern = static_cast<std::uint8_t>(index + 1)});
      }
    }
  }

  const std::vector<PatternRule>& rules() const { return rules_; }

 private:
  // Most tokens are plain words before another, with which no pattern starts.
  static bool may_start(const Tokens& tokens, std::size_t i) {
    const Token& token = tokens[i];
    if (token.kind == Kind::mark) return token.is_one_of("-:$(");
    if (token.is_lower() && tokens[i + 1].is_lower() && tokens[i + 1].gap == Gap::space)
      return false;
    return token.is_alphanumeric() && !tokens.continues_chunk(i) && !continues_number(tokens, i);
  }

  static bool is_near(const PatternRule& rule, std::string_view text, Range place) {
    constexpr std::size_t kReach = 80;
    const std::size_t from = place.begin - std::min(place.begin, kReach);
    const std::string_view around = text.substr(from, place.end + kReach / 2 - from);
    return rule.near.empty() || std::ranges::any_of(rule.near, [&](const std::string& word) {
             return around.find(word) != std::string_view::npos;
           });
  }

  // A greedy match may have taken in a neighbour, so shorter ones are tried too.
  bool confirm(int index, const Tokens& tokens, std::size_t first, Match& found) const {
    constexpr int kMostTries = 8;
    const PatternRule& rule = rules_[index];
    const std::string_view text = tokens.text().cased();

    Range within{tokens[first].begin, text.size()};
    for (int tries = 0; tries < kMostTries; ++tries) {
      if (!match(regexes_[index], text, within, RE2::ANCHOR_START, found)) return false;
      const std::size_t end = tokens.covering(found.whole).end;
      const bool ends_cleanly = tokens[end - 1].end == found.whole.end &&
                                !tokens.continues_chunk(end) && !continues_number(tokens, end + 1);
      if (ends_cleanly && (rule.check == nullptr || rule.check(found.value.in(text)))) {
        return is_near(rule, tokens.text().lower(), found.whole);
      }
      within.end = tokens[end - 1].begin;
    }
    return false;
  }

  std::vector<PatternRule> rules_;
  RE2::Set all_;
  std::deque<RE2> regexes_;
};

PatternSet::PatternSet(std::vector<PatternRule> rules)
    : compiled_(std::make_shared<Compiled>(std::move(rules))) {}

void PatternSet::find(const Tokens& tokens, Claims& claims) const {
  compiled_->find(tokens, claims);
}

std::string PatternSet::entity_of(const Claim& claim) const {
  return claim.pattern == 0 ? "" : compiled_->rules().at(claim.pattern - 1).entity;
}

void find_patterns(const Search& search, Claims& claims) {
  Rules::built_in().patterns().find(search.tokens, claims);
}

struct UserPattern::Compiled {
  explicit Compiled(const std::string& pattern)
      : regex(pattern, quiet_options(RE2::Options::EncodingUTF8)) {}
  RE2 regex;
};

UserPattern::UserPattern(const std::string& regex, TypeId type)
    : compiled_(std::make_shared<Compiled>(regex)), type_(type) {
  if (!compiled_->regex.ok()) fail(ErrorCode::usage, "RE2 rejects it: ", compiled_->regex.error());
}

void UserPattern::find(std::string_view original, const FoldedText& folded,
                       std::vector<Claim>& claims) const {
  for (const bool is_folded : {false, true}) {
    const std::string_view text = is_folded ? folded.cased() : original;
    Match found;
    for (Range rest{0, text.size()};
         rest.begin < rest.end && match(compiled_->regex, text, rest, RE2::UNANCHORED, found);
         rest.begin = std::max(found.whole.end, code_point_at(text, rest.begin).end)) {
      const Range place = is_folded ? found.value : folded.from_original(found.value);
      if (place.size() > 0) claims.push_back({place, type_, Basis::user});
    }
  }
}

}  // namespace hushpage::pii
