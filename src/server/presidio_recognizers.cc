#include "server/presidio_recognizers.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "base/fail.h"
#include "text/unicode.h"

namespace hushpage::server {
namespace {

constexpr std::size_t kMostPatterns = 1000;
constexpr std::size_t kMostContextWords = 100;
constexpr std::size_t kMostMatches = 200'000;

// Presidio looks at the five words before a match, not counting those on spaCy's stop list.
constexpr std::size_t kContextCodePoints = 100;

double with_context_bonus(double score) { return std::clamp(score + 0.35, 0.4, 1.0); }

}  // namespace

double score_of(const Setting& score) {
  score.fraction();  // Checks its range.
  return score.number();
}

bool AdHocRecognizers::Recognizer::has_context_in(const std::string& text) const {
  const std::string lower = lower_case(text);
  return std::ranges::any_of(
      context, [&](const std::string& word) { return lower.find(word) != std::string::npos; });
}

AdHocRecognizers::Recognizer AdHocRecognizers::read(const Setting& given) {
  const std::vector<std::string> entities = given["supported_entities"].texts();
  Recognizer recognizer{given["name"] ? given["name"].text() : "PatternRecognizer",
                        entities.empty() ? given["supported_entity"].text() : entities.front()};
  const Setting flags = given["global_regex_flags"];
  for (const Setting& pattern : given["patterns"].items()) {
    recognizer.patterns.emplace_back(
        ClientPattern(pattern["regex"].text(), flags, pattern["regex"]),
        score_of(pattern["score"]));
  }
  if (!given["deny_list"].items().empty()) {
    recognizer.patterns.emplace_back(
        ClientPattern::of_terms(given["deny_list"], flags),
        given["deny_list_score"] ? score_of(given["deny_list_score"]) : 1);
  }
  if (recognizer.patterns.empty()) given.reject("needs patterns or a deny_list");
  for (const std::string& word : given["context"].texts())
    recognizer.context.push_back(lower_case(word));
  if (recognizer.context.size() > kMostContextWords)
    given["context"].reject(concat("is limited to ", kMostContextWords, " words"));
  return recognizer;
}

AdHocRecognizers::AdHocRecognizers(const Setting& body) {
  const std::vector<std::string> asked = body["entities"].texts();
  std::size_t patterns = 0;
  for (const Setting& given : body["ad_hoc_recognizers"].items()) {
    patterns += std::max<std::size_t>(given["patterns"].items().size(), 1);
    if (patterns > kMostPatterns)
      body["ad_hoc_recognizers"].reject(concat("are limited to ", kMostPatterns, " patterns"));
    Recognizer recognizer = read(given);
    const Setting language = given["supported_language"];
    if (language && body["language"] && language.text() != body["language"].text()) continue;
    if (asked.empty() || std::ranges::count(asked, recognizer.entity) > 0)
      recognizers_.push_back(std::move(recognizer));
  }
  for (const std::string& word : body["context"].texts()) outer_context_ += word + " ";
}

std::set<std::string> AdHocRecognizers::entities() const {
  std::set<std::string> names;
  for (const Recognizer& recognizer : recognizers_) names.insert(recognizer.entity);
  return names;
}

void AdHocRecognizers::find(const std::string& text, SearchTime& time,
                            std::vector<Recognized>& results) {
  if (recognizers_.empty()) return;
  const std::u32string code_points = to_utf32(text);
  for (const Recognizer& recognizer : recognizers_) {
    const bool is_in_context = recognizer.has_context_in(outer_context_);
    const auto add = [&](double score, std::size_t start, std::size_t end) {
      if (++matches_ > kMostMatches)
        fail(ErrorCode::usage, "ad hoc recognizers are limited to ", kMostMatches, " matches");
      const std::size_t from = start - std::min(start, kContextCodePoints);
      if (is_in_context || recognizer.has_context_in(to_utf8(code_points.substr(from, end - from))))
        score = with_context_bonus(score);
      results.push_back({recognizer.entity, start, end, score, recognizer.name});
    };
    for (const auto& [pattern, score] : recognizer.patterns) {
      if (score > 0) pattern.find(text, time, std::bind_front(add, score));
    }
  }
}

std::vector<Recognized> without_duplicates(std::vector<Recognized> results) {
  std::ranges::stable_sort(results, [](const Recognized& a, const Recognized& b) {
    return std::tie(a.start, b.end, b.score) < std::tie(b.start, a.end, a.score);
  });
  std::map<std::string, std::map<double, std::size_t>> reach;  // By entity and score.
  std::erase_if(results, [&](const Recognized& result) {
    std::map<double, std::size_t>& ends = reach[result.entity];
    if (std::any_of(ends.lower_bound(result.score), ends.end(),
                    [&](const auto& other) { return other.second >= result.end; }))
      return true;
    ends[result.score] = result.end;
    return false;
  });
  return results;
}

}  // namespace hushpage::server
