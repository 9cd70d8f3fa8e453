#include "jobs/search.h"

#include <cstring>
#include <future>

#include "base/observe.h"
#include "pii/facts.h"
#include "text/unicode.h"

namespace hushpage {
namespace {

struct ReadPart {
  std::unique_ptr<sources::Part> part;
  pii::Tokens tokens;
};

// Calls `use` with a few parts at a time, on this thread. Parsing and tokenizing are two fifths of
// the rules' time, so with `is_threaded` another thread does them a batch ahead.
void for_each_batch(const sources::Source& source, const pii::Finder& finder, bool is_threaded,
                    const std::function<void(std::span<const ReadPart>)>& use) {
  constexpr std::size_t kBatchBytes = std::size_t{128} << 10;
  constexpr std::size_t kBatchParts = 1024;
  const std::unique_ptr<sources::PartReader> reader = source.parts();
  // False at the end of the file.
  const auto fill = [&](std::vector<ReadPart>& batch) {
    batch.clear();
    for (std::size_t bytes = 0; bytes < kBatchBytes && batch.size() < kBatchParts;) {
      std::unique_ptr<sources::Part> part = reader->next();
      if (!part) return false;
      bytes += part->size();
      pii::Tokens tokens = finder.tokenize(part->passage());
      batch.push_back({std::move(part), std::move(tokens)});
    }
    return true;
  };
  std::vector<ReadPart> current;
  std::vector<ReadPart> coming;
  for (bool has_more = fill(current); has_more; std::swap(current, coming)) {
    // Its destructor waits, so an error in `use` leaves no thread behind.
    std::future<bool> filled = std::async(is_threaded ? std::launch::async : std::launch::deferred,
                                          fill, std::ref(coming));
    use(current);
    has_more = filled.get();
  }
  use(current);
}

bool is_setting(const sources::Part& part) { return part.kind == sources::Part::Kind::setting; }

// See Part::Kind::setting.
bool holds_in_setting(const pii::Claim& claim) {
  return claim.basis >= pii::Basis::user ||
         (claim.basis == pii::Basis::pattern && claim.type == pii::TypeId::email);
}

std::size_t hash_of_name(std::string_view name) { return std::hash<std::string_view>()(name); }

// The passages of as many of `parts` as make a few seconds' work for a detector, so that progress
// keeps coming.
std::vector<const Passage*> first_few(std::span<const ReadPart> parts) {
  constexpr std::size_t kBytes = 8 << 10;
  constexpr std::size_t kMostParts = 64;
  std::vector<const Passage*> passages;
  for (std::size_t bytes = 0;
       bytes < kBytes && passages.size() < std::min(parts.size(), kMostParts);
       bytes += passages.back()->text.size()) {
    static const Passage kNothing;
    const sources::Part& part = *parts[passages.size()].part;
    passages.push_back(is_setting(part) || part.reviewed ? &kNothing : &part.passage());
  }
  return passages;
}

// Precedes a part's claims.
struct Note {
  std::size_t fingerprint, claims;
};

std::size_t fingerprint_of(const Passage& passage) {
  return std::hash<std::string>()(passage.text);
}

class NoteReader {
 public:
  NoteReader(const ScratchFile& file, Range notes)
      : file_(file), left_(notes), held_start_(notes.begin) {}

  std::vector<pii::Claim> claims_for(const Passage& passage) {
    Note note{};
    take(&note, sizeof note);
    if (note.fingerprint != fingerprint_of(passage)) sources::refuse_changed_file();
    std::vector<pii::Claim> claims(note.claims);
    take(claims.data(), claims.size() * sizeof(pii::Claim));
    return claims;
  }
  bool is_done() const { return left_.size() == 0; }

 private:
  void take(void* destination, std::size_t size) {
    constexpr std::size_t kReadBytes = std::size_t{1} << 16;
    if (size > left_.size()) sources::refuse_changed_file();
    if (left_.begin + size > held_start_ + held_.size())
      held_ = file_.read(held_start_ = left_.begin, std::max(size, kReadBytes));
    if (size > 0) std::memcpy(destination, &held_[left_.begin - held_start_], size);
    left_.begin += size;
  }

  const ScratchFile& file_;
  Range left_;
  std::string held_;
  std::size_t held_start_;
};

static_assert(static_cast<sources::Rule>(pii::Basis::term) == sources::Rule::term);

// A pattern finds its values again by their form, so the run's memory is not asked to. What a label
// calls an e-mail address, or a user's pattern takes from its context, may thus stay elsewhere.
bool spreads(const pii::Claim& claim) {
  if (claim.type == pii::TypeId::email) return claim.basis == pii::Basis::pattern;
  return claim.is_sure && (claim.basis != pii::Basis::user || claim.type == pii::TypeId::person);
}

void show_values(std::span<const pii::Claim> claims, const ReadPart& read,
                 const Search::Watcher& watcher) {
  constexpr std::size_t kReach = 200;
  const std::string_view text = read.part->passage().text;
  for (const pii::Claim& claim : claims) {
    const Range place = read.tokens.text().to_original(claim.place);
    const std::size_t from = place.begin - std::min(place.begin, kReach);
    watcher.on_value(claim.type, place.in(text), text.substr(from, place.end + kReach - from));
  }
}

sources::Finding finding_of(pii::Finding found, const Passage& passage) {
  return {.type = found.claim.type,
          .rule = static_cast<sources::Rule>(found.claim.basis),
          .text = std::string(found.claim.place.in(passage.text)),
          .identity = std::move(found.identity),
          .score = found.claim.score,
          .is_sure = spreads(found.claim),
          .is_accepted = !found.is_kept,
          .place = found.claim.place,
          .flag = found.flag,
          .about = std::move(found.about)};
}

}  // namespace

Search::Notes Search::search(sources::Source& source, const Watcher& watcher) {
  const auto see = [&](std::string_view text) {
    if (watcher.on_text) watcher.on_text(text);
  };
  source.load({see, [&](std::string_view value, pii::TypeId type) {
                 finder_.remember(value, type, memory_);
                 if (watcher.on_value) watcher.on_value(type, value, "");
               }});
  const std::size_t start = notes_.size();
  const auto search_part = [&](const ReadPart& read, const pii::Detections& detections) {
    const Passage& passage = read.part->passage();
    announce(observer_, {Stage::scan, read.part->bytes_done, read.part->bytes_in_all});
    see(passage.text);
    std::vector<pii::Claim> claims;
    if (is_setting(*read.part)) {
      pii::Memory unused;
      claims = finder_.search(passage, read.tokens, detections, unused);
      std::erase_if(claims, [](const pii::Claim& claim) { return !holds_in_setting(claim); });
    } else if (!read.part->reviewed) {
      claims = finder_.search(passage, read.tokens, detections, memory_);
    }
    for (const pii::Claim& claim : claims) {
      if (claim.type != pii::TypeId::person) continue;
      const std::string_view name = claim.place.in(read.tokens.text().lower());
      if (read.part->is_on_page) names_.add(name);
      if (claim.is_sure && name.find(' ') != std::string_view::npos)
        full_names_[hash_of_name(name)] = true;
    }
    if (watcher.on_value) show_values(claims, read, watcher);
    const Note note{fingerprint_of(passage), claims.size()};
    notes_.append({reinterpret_cast<const char*>(&note), sizeof note});
    notes_.append(
        {reinterpret_cast<const char*>(claims.data()), claims.size() * sizeof(pii::Claim)});
  };
  for_each_batch(source, finder_, is_threaded_, [&](std::span<const ReadPart> parts) {
    for (std::size_t i = 0; i < parts.size();) {
      for (const pii::Detections& detections :
           finder_.detect(first_few(parts.subspan(i)), observer_))
        search_part(parts[i++], detections);
    }
  });
  return {start, notes_.size()};
}

void Search::add_misread_names(const sources::Part& part, sources::Decision& decision) const {
  std::vector<sources::Finding>& findings = decision.findings;
  for (const Range word : part.doubtful_words) {
    const auto holds_it = [&](const sources::Finding& kept) { return kept.place.overlaps(word); };
    if (std::ranges::any_of(decision.kept, holds_it)) continue;
    const std::string misread(word.in(part.passage().text));
    if (const std::string name = names_.nearest(misread); !name.empty()) {
      findings.push_back({.type = pii::TypeId::person,
                          .rule = sources::Rule::garbled,
                          .text = misread,
                          .identity = finder_.identity_of(name, pii::TypeId::person, memory_),
                          .score = score_of(pii::Basis::guess),
                          .place = word});
    }
  }
}

void Search::decide(const sources::Source& source, Notes notes, const OnDecision& use) const {
  NoteReader reader(notes_, notes);
  pii::EarlierPassages earlier;
  for_each_batch(source, finder_, is_threaded_, [&](std::span<const ReadPart> parts) {
    for (const auto& [part, tokens] : parts) {
      stop_if_cancelled(observer_);
      const Passage& passage = part->passage();
      std::vector<pii::Claim> claims = reader.claims_for(passage);
      if (part->reviewed) {
        use(*part, *part->reviewed);
        continue;
      }
      std::vector<pii::Finding> found = finder_.decide(passage, tokens, std::move(claims), memory_);
      if (is_setting(*part)) {
        std::erase_if(found, [&](const pii::Finding& one) {
          return !holds_in_setting(one.claim) &&
                 full_names_.find(hash_of_name(lower_case(one.claim.place.in(passage.text)))) ==
                     nullptr;
        });
      }
      sources::Decision decision;
      decision.keeps_unknown_language =
          !is_setting(*part) && finder_.keeps_unknown_language(passage, tokens, found);
      if (!is_setting(*part)) add_facts(passage, tokens, finder_.policy(), found, earlier);
      decision.findings.reserve(found.size());
      for (pii::Finding& finding : found) {
        if ((finding.is_kept && finding.claim.type == pii::TypeId::person) ||
            finding.flag == FlagReason::shared_name)
          has_met_kept_person_ = true;
        std::vector<sources::Finding>& list = finding.is_kept ? decision.kept : decision.findings;
        list.push_back(finding_of(std::move(finding), passage));
      }
      add_misread_names(*part, decision);
      use(*part, std::move(decision));
    }
  });
  if (!reader.is_done()) sources::refuse_changed_file();
}

sources::Coverage Search::write(const sources::Source& source, Notes notes,
                                sources::Writer& writer) const {
  decide(source, notes, [&](const sources::Part& part, sources::Decision decision) {
    writer.add(part, std::move(decision));
  });
  return writer.finish();
}

std::vector<pii::Finding> Search::find_in_name(const std::string& name) const {
  const Passage passage{name, {0, name.size()}};
  const pii::Tokens tokens = finder_.tokenize(passage);
  // A detector cannot judge a word alone, and most names of files are one.
  const bool has_words = name.find(' ') != std::string::npos;
  pii::Memory unused;
  std::vector<pii::Claim> claims = finder_.search(
      passage, tokens,
      has_words ? finder_.detect(std::array{&passage}, observer_).front() : pii::Detections(),
      unused);
  std::erase_if(claims, [](const pii::Claim& claim) { return !claim.is_sure; });
  std::vector<pii::Finding> found = finder_.decide(passage, tokens, std::move(claims), memory_);
  pii::EarlierPassages none;
  pii::add_facts(passage, tokens, finder_.policy(), found, none);
  std::erase_if(found, [](const pii::Finding& one) { return one.is_kept; });
  return found;
}

}  // namespace hushpage
