// Masking texts for a language model and restoring its answers, with a mapping that the caller
// keeps.

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/fail.h"
#include "hushpage/redact.h"
#include "hushpage/restorer.h"
#include "jobs/redactor_engine.h"
#include "jobs/write_redacted.h"
#include "redaction/stream_restorer.h"
#include "sources/text/text_source.h"
#include "text/unicode.h"

namespace hushpage {
namespace {

using redaction::Ledger;

// Such as a tool call's arguments, which must still parse when they are masked.
bool is_json_structure(std::string_view text) {
  return (trim(text).starts_with('{') || trim(text).starts_with('[')) &&
         nlohmann::json::accept(text);
}

// Guesses too: a value in the clear would give away what its placeholder stood for.
void remember_all(const Ledger& ledger, Search& search) {
  for (const Ledger::Entries* entries : {&ledger.entries, &ledger.stand_ins}) {
    for (const auto& [name, entry] : *entries)
      search.finder().remember(entry.original, entry.type, search.memory());
  }
}

// The "Velt" of an earlier message keeps her number when a later one calls her "Nuria Velt".
void link_fuller_names(Ledger& ledger, Search& search) {
  const pii::Finder& finder = search.finder();
  std::set<std::string> known;
  for (const auto& [name, entry] : ledger.entries)
    known.insert(entry.identities.begin(), entry.identities.end());
  for (auto& [name, entry] : ledger.entries) {
    if (finder.policy().find_type(entry.type) != pii::TypeId::person) continue;
    std::string identity = finder.identity_of(entry.original, pii::TypeId::person, search.memory());
    if (known.insert(identity).second) entry.identities.push_back(std::move(identity));
  }
}

void reserve_placeholders(std::span<const std::string> texts, const pii::Policy& policy,
                          Ledger& ledger) {
  redaction::Originals originals(ledger);
  for (const pii::Treatment& treatment : policy.treatments()) {
    if (treatment.action != pii::Operator::keep) originals.add_type(treatment.type);
  }
  for (const std::string& text : texts) {
    for (auto& [start, name] : originals.find(text, 0, {}).unknown)
      ledger.reserved.insert(std::move(name));
  }
}

}  // namespace

Masked Redactor::mask(std::span<const std::string> texts, std::string_view mapping,
                      const Observer& observer) const {
  Ledger ledger = redaction::parse_mapping(mapping);
  redaction::Replacer replacer(engine_->policy, engine_->hash_key(), &ledger);
  Search search(engine_->finder(observer), {}, engine_->options.threads, observer);
  remember_all(ledger, search);
  reserve_placeholders(texts, engine_->policy, ledger);
  std::vector<std::pair<std::unique_ptr<sources::Source>, Search::Notes>> searched;
  for (const std::string& text : texts) {
    auto source =
        sources::open_string(text, is_json_structure(text) ? TextFormat::json : TextFormat::text);
    const Search::Notes notes = search.search(*source, watcher_for(replacer));
    searched.emplace_back(std::move(source), notes);
  }
  link_fuller_names(ledger, search);
  replacer.take_up_numbers();

  Masked masked;
  for (const auto& [source, notes] : searched) {
    Ledger::Original original;
    sources::Result result;
    const sources::Coverage coverage = write_redacted(
        *source, search, notes, replacer,
        {.on_change = note_reversals(replacer, original.reversals)}, std::array{&result});
    for (const sources::Flag& flag : coverage.flags)
      masked.flags.push_back({flag.reason, 0, flag.line});
    const sources::Input saved = result.read_back();
    const std::string& text = masked.texts.emplace_back(saved.read(0, saved.size));
    if (original.reversals.empty()) continue;
    original.starts.add(text);
    // Of two that mask alike, the later counts.
    ledger.files[sha256(text)] = {std::move(original)};
  }
  masked.mapping = redaction::write_mapping(ledger);
  return masked;
}

struct Restorer::State {
  explicit State(std::string_view mapping) : ledger(redaction::parse_mapping(mapping)) {}

  const Ledger ledger;
  const redaction::Originals originals{ledger};
  redaction::StreamRestorer stream{originals};
  bool has_ended = false;
};

Restorer::Restorer(std::string_view mapping) : state_(std::make_unique<State>(mapping)) {}
Restorer::~Restorer() = default;
Restorer::Restorer(Restorer&&) noexcept = default;
Restorer& Restorer::operator=(Restorer&&) noexcept = default;

std::string Restorer::add(std::string_view part, bool is_last) {
  if (std::exchange(state_->has_ended, is_last || state_->has_ended))
    fail(ErrorCode::usage, "the answer has ended. Each needs a restorer of its own.");
  std::string text = state_->stream.add(part);
  return is_last ? text + state_->stream.finish() : text;
}

std::vector<std::string> Restorer::unknown() const {
  return state_->stream.restoration().unknown_placeholders();
}

std::string describe_unknown(const std::vector<std::string>& placeholders) {
  constexpr std::size_t kMostNamed = 20;
  const std::size_t named = std::min(placeholders.size(), kMostNamed);
  std::string text = "no original is known for ";
  for (std::size_t i = 0; i < named; ++i) text += concat(i > 0 ? ", " : "", placeholders[i]);
  return named == placeholders.size() ? text
                                      : concat(text, " and ", placeholders.size() - named, " more");
}

}  // namespace hushpage
