#include "server/presidio_anonymizer.h"

#include <algorithm>
#include <tuple>

#include "base/base64.h"
#include "base/digest.h"
#include "base/limits.h"
#include "base/secrets.h"
#include "text/unicode.h"

namespace hushpage::server {
namespace {

struct Span {
  std::string type;
  std::size_t start = 0, end = 0;  // In code points.
  std::optional<double> score;
  std::size_t rank = 0;  // Of equal spans with equal scores, the last stays.
};

bool is_earlier(const Span& a, const Span& b) {
  return std::tie(a.start, a.end) < std::tie(b.start, b.end);
}

std::vector<Span> spans_of(const Setting& results, std::size_t length, bool needs_scores) {
  if (!results) results.reject("");
  std::vector<Span> spans;
  for (const Setting& result : results.items()) {
    const Span& span = spans.emplace_back(Span{
        result["entity_type"].text(), result["start"].count(), result["end"].count(),
        needs_scores || result["score"] ? std::optional(result["score"].number()) : std::nullopt});
    if (span.start > span.end || span.end > length) result.reject("does not lie within the text");
  }
  std::ranges::stable_sort(spans, is_earlier);
  for (std::size_t i = 0; i < spans.size(); ++i) spans[i].rank = i;
  return spans;
}

std::vector<Span> join_overlaps_of_one_type(const std::vector<Span>& spans) {
  std::vector<Span> joined;
  std::map<std::string, std::size_t> last_of_type;
  for (const Span& span : spans) {
    const auto [last, is_first] = last_of_type.try_emplace(span.type);
    if (is_first || span.start >= std::min(span.end, joined[last->second].end)) {
      last->second = joined.size();
      joined.push_back(span);
      continue;
    }
    Span& open = joined[last->second];
    open = {open.type, open.start, std::max(open.end, span.end), std::max(open.score, span.score),
            span.rank};
  }
  return joined;
}

bool are_parted_by_spaces(const Span& first, const Span& second, std::u32string_view text) {
  return first.end < second.start &&
         text.substr(0, second.start).find_first_not_of(U' ', first.end) == std::u32string::npos;
}

// What is left rises in both its starts and its ends.
std::vector<Span> settle(std::vector<Span> spans, const std::u32string& text) {
  std::ranges::sort(spans, [](const Span& a, const Span& b) {
    return std::tie(a.start, b.end, b.score, b.rank) < std::tie(b.start, a.end, a.score, a.rank);
  });
  std::vector<Span> kept;
  for (Span& span : spans) {
    if (!kept.empty() && span.end <= kept.back().end) continue;
    if (!kept.empty() && kept.back().type == span.type &&
        are_parted_by_spaces(kept.back(), span, text)) {
      span.start = kept.back().start;
      kept.pop_back();
    }
    kept.push_back(std::move(span));
  }
  return kept;
}

std::u32string masked(std::u32string value, const Setting& rule) {
  const std::u32string mark = to_utf32(rule["masking_char"].text());
  if (mark.size() > 1) rule["masking_char"].reject("must be one character");
  const auto count = static_cast<std::size_t>(
      std::clamp(rule["chars_to_mask"].number(), 0.0, static_cast<double>(value.size())));
  return value.replace(rule["from_end"].flag() ? value.size() - count : 0, count,
                       mark.size() * count, mark[0]);
}

std::string hashed(const std::string& value, const Setting& rule) {
  constexpr std::size_t kShortestSalt = 16;
  const bool is_long = rule["hash_type"] && rule["hash_type"].one_of({"sha256", "sha512"}) == 1;
  const std::string salt = rule["salt"] ? rule["salt"].text() : random_bytes(2 * kShortestSalt);
  if (salt.size() < kShortestSalt) rule["salt"].reject("must have at least 16 bytes");
  return Digest(is_long ? Digest::Algorithm::sha512 : Digest::Algorithm::sha256)
      .add(value + salt)
      .finish();
}

std::string key_of(const Setting& rule) {
  std::string key = rule["key"].text();
  if (key.size() != 16 && key.size() != 24 && key.size() != 32)
    rule["key"].reject("must have 128, 192 or 256 bits");
  return key;
}

std::string encrypted(const std::string& value, const Setting& rule) {
  return replace_all(replace_all(encode_base64(encrypt_cbc(key_of(rule), value)), "+", "-"), "/",
                     "_");
}

std::string decrypted(const std::string& value, const Setting& rule) {
  const std::optional<std::string> plain =
      decrypt_cbc(key_of(rule), decode_base64(replace_all(replace_all(value, "-", "+"), "_", "/")));
  if (!plain || valid_utf8(*plain) != *plain) rule["key"].reject("does not decrypt a span");
  return *plain;
}

std::string replacement_for(const std::u32string& value, const Span& span, const Setting& rule) {
  const std::size_t kind =
      rule ? rule["type"].one_of({"replace", "redact", "mask", "hash", "encrypt", "keep"}) : 0;
  switch (kind) {
    case 0: {
      const std::string given = rule["new_value"] ? rule["new_value"].text() : "";
      return given.empty() ? '<' + span.type + '>' : given;
    }
    case 1: return "";
    case 2: return to_utf8(masked(value, rule));
    case 3: return hashed(to_utf8(value), rule);
    case 4: return encrypted(to_utf8(value), rule);
    default: return to_utf8(value);
  }
}

std::string original_for(const std::u32string& value, const Span&, const Setting& rule) {
  if (!rule) fail(ErrorCode::usage, "deanonymizers needs one for each entity, or a DEFAULT");
  return rule["type"].one_of({"decrypt", "deanonymize_keep"}) == 0 ? decrypted(to_utf8(value), rule)
                                                                   : to_utf8(value);
}

Json rewritten(const std::u32string& text, const std::vector<Span>& spans, const Setting& operators,
               decltype(&replacement_for) operate) {
  std::map<std::string, Setting> rules;
  for (const Setting& rule : operators.members()) rules[rule.key()] = rule;
  std::u32string result;
  std::vector<Json> items;
  std::size_t done = 0, work = 0;
  for (const Span& span : spans) {
    const Setting& rule = rules[span.type] ? rules[span.type] : rules["DEFAULT"];
    const std::string replacement =
        operate(text.substr(span.start, span.end - span.start), span, rule);
    // Long spans that overlap, or a long replacement for many, would grow with the square.
    work += span.end - span.start + replacement.size();
    if (work > 8 * limits::kValueBytes) fail(ErrorCode::input, "the result would be too large");
    if (span.start > done) result.append(text, done, span.start - done);
    const std::size_t start = result.size();
    result += to_utf32(replacement);
    done = span.end;
    items.push_back({{"start", start},
                     {"end", result.size()},
                     {"entity_type", span.type},
                     {"text", replacement},
                     {"operator", rule ? rule["type"].text() : "replace"},
                     {"score", span.score ? Json(*span.score) : Json()}});
  }
  std::ranges::reverse(items);
  return {{"text", to_utf8(result.append(text, done))}, {"items", items}};
}

}  // namespace

Json anonymize(const Setting& body) {
  const std::u32string text = to_utf32(body["text"].text());
  const std::vector<Span> spans = spans_of(body["analyzer_results"], text.size(), true);
  return rewritten(text, settle(join_overlaps_of_one_type(spans), text), body["anonymizers"],
                   replacement_for);
}

Json deanonymize(const Setting& body) {
  const std::u32string text = to_utf32(body["text"].text());
  const std::vector<Span> spans = spans_of(body["anonymizer_results"], text.size(), false);
  const auto overlap = [](const Span& first, const Span& next) { return first.end > next.start; };
  if (std::ranges::adjacent_find(spans, overlap) != spans.end())
    body["anonymizer_results"].reject("must not overlap");
  return rewritten(text, spans, body["deanonymizers"], original_for);
}

}  // namespace hushpage::server
