#include "jobs/page_search.h"

#include <cstring>
#include <map>

#include "base/digest.h"
#include "base/limits.h"
#include "base/observe.h"
#include "base/platform.h"
#include "catalog/names.h"
#include "layout/composition.h"
#include "layout/layout.h"
#include "pii/placeholder.h"
#include "redaction/findings_file.h"
#include "sources/pages/anchors.h"
#include "sources/pages/page_flags.h"
#include "text/unicode.h"

namespace hushpage {
namespace {

namespace fs = std::filesystem;
using pages::PageFinding;
using pages::PageText;

// By pii::Basis.
constexpr const char* kRules[] = {"guess", "detector", "repeat", "pattern",
                                  "label", "policy",   "term"};

template <typename Items>
void pack(const Items& items, ScratchFile& file) {
  const std::size_t count = items.size();
  file.append({reinterpret_cast<const char*>(&count), sizeof count});
  file.append({reinterpret_cast<const char*>(items.data()), count * sizeof(items[0])});
}

template <typename Items>
Items unpack(std::string_view& bytes) {
  std::size_t count = 0;
  std::memcpy(&count, bytes.data(), sizeof count);
  Items items;
  items.resize(count);
  if (count > 0) std::memcpy(items.data(), &bytes[sizeof count], count * sizeof(items[0]));
  bytes.remove_prefix(sizeof count + count * sizeof(items[0]));
  return items;
}

std::string on_one_line(std::string_view value) {
  std::string line;
  for (std::size_t i = 0; i < value.size(); ++i) {
    if (static_cast<unsigned char>(value[i]) > ' ') {
      line += value[i];
    } else if (value[i] != ' ' && layout::is_split_by_hyphen(line, value.substr(i + 1))) {
      line.pop_back();
    } else if (!line.ends_with(' ')) {
      line += ' ';
    }
  }
  return line;
}

// A page is read in several ways, and a word goes with the first finding that has it.
std::vector<PageFinding> without_overlaps(std::vector<PageFinding> all) {
  std::vector<PageFinding> findings;
  std::map<std::size_t, std::size_t> owners;
  for (PageFinding& finding : all) {
    std::size_t owner = findings.size();
    std::vector<std::size_t> fresh;
    for (const std::size_t word : std::exchange(finding.words, {})) {
      const auto known = owners.find(word);
      if (known == owners.end()) {
        fresh.push_back(word);
      } else if (findings[known->second].type == finding.type && finding.regions.empty()) {
        owner = known->second;
      }
    }
    if (fresh.empty() && finding.regions.empty()) continue;
    if (owner == findings.size()) findings.push_back(std::move(finding));
    for (const std::size_t word : fresh) {
      if (owners.emplace(word, owner).second) findings[owner].words.push_back(word);
    }
  }
  return findings;
}

fs::path findings_file_of(const fs::path& input, const fs::path& findings) {
  std::error_code ignored;
  if (!is_directory(findings, ignored)) return findings;
  const fs::path by_name = findings / (input.filename().string() + ".findings.json");
  return exists(by_name, ignored) ? by_name : findings / (stem_of(input) + ".findings.json");
}

std::string with_spaces(std::string name) {
  std::ranges::replace_if(
      name, [](char c) { return c == '_' || c == '-' || c == '.'; }, ' ');
  return name;
}

}  // namespace

std::string sha256_of(const Bytes& file) {
  constexpr std::size_t kPartBytes = std::size_t{4} << 20;
  Digest digest;
  for (std::size_t at = 0; at < file.size(); at += kPartBytes) {
    digest.add(file.view().substr(at, kPartBytes));
    file.release_pages();
  }
  return digest.finish();
}

struct PageSearch::Pending {
  pages::PageTexts texts;
  std::vector<std::size_t> doubtful;  // Words, in order.
};

PageSearch::Pending PageSearch::read_page(PageSource& source, int number,
                                          const PageOptions& options, PageReader& reader,
                                          pages::PageTextReader& texts, SearchedFile& file) const {
  ReadPage read = reader.read(source, number, {.max_tokens = options.max_tokens}, observer_);
  if (is_incomplete(read.page.report)) file.incomplete_pages.push_back(read.page.report);
  if (read.page.report.status == PageStatus::failed) {
    file.pages.add({{read.page.report, read.page.width, read.page.height}});
    return {};
  }
  const evidence::Evidence& evidence = read.evidence;
  // A page that was not checked may say more than the model has read.
  if (!evidence.ocr_problem.empty()) fail(ErrorCode::model, evidence.ocr_problem);
  const pages::PageRecord record = pages::anchor_page(std::move(read.page), evidence);
  Pending pending{texts.texts_of(record, evidence)};
  pages::PageFlags doubts =
      pages::flags_of(record, evidence, find_barcodes(source, number - 1, read.image, evidence),
                      pending.texts.form_fields, finder_);
  std::ranges::move(doubts.findings, std::back_inserter(file.findings.findings));
  std::ranges::move(doubts.flags, std::back_inserter(file.findings.flags));
  file.pages.add(record);

  for (std::size_t id = 0; id < evidence.words.size(); ++id) {
    if (!evidence.words[id].is_sound() && !is_ascii_lower(evidence.words[id].text[0]))
      pending.doubtful.push_back(id);
  }
  return pending;
}

Range PageSearch::search_text(const PageText& text, const std::vector<std::size_t>& doubtful) {
  const pii::Tokens tokens = finder_.tokenize(text.passage);
  const std::vector<pii::Claim> hits =
      text.words.empty() ? std::vector<pii::Claim>()
                         : finder_.search(text.passage, tokens, memory_, observer_);
  for (const pii::Claim& hit : hits) {
    if (hit.type == pii::TypeId::person) names_.add(hit.place.in(tokens.text().lower()));
  }
  const std::size_t begin = scratch_.size();
  pack(text.passage.text, scratch_);
  pack(text.words, scratch_);
  pack(hits, scratch_);
  pack(doubtful, scratch_);
  return {begin, scratch_.size()};
}

SearchedFile PageSearch::search(const Bytes& file, const PageOptions& options, PageReader& reader,
                                const OnText& on_text) {
  SearchedFile result{pages::PageStore(scratch_), {sha256_of(file)}};
  const std::unique_ptr<PageSource> source = open_pages(file, options.password, "");
  const int count = source->page_count();
  notify(observer_, {Stage::page_done, 0, static_cast<std::uint64_t>(count)});
  pages::PageTextReader texts;
  Passage before;
  Pending page = read_page(*source, 1, options, reader, texts, result);
  for (int number = 1; number <= count; ++number) {
    Pending next =
        number < count ? read_page(*source, number + 1, options, reader, texts, result) : Pending();
    const auto& [body, views, form_fields] = page.texts;
    on_text(body.passage.text);
    std::vector<Range>& notes = result.notes.emplace_back();
    notes.push_back(
        search_text(with_neighbours(body, before, next.texts.body.passage), page.doubtful));
    for (const PageText& view : views) {
      on_text(view.passage.text);
      notes.push_back(search_text(view, page.doubtful));
    }
    before = body.passage;
    page = std::move(next);
    file.release_pages();
    if (number % kPagesPerTrim == 0) trim_heap();
    notify(observer_, {Stage::page_done, result.notes.size(), static_cast<std::uint64_t>(count)});
  }
  if (std::ranges::count(result.incomplete_pages, PageStatus::failed, &PageReport::status) == count)
    fail(ErrorCode::input, count > 1 ? "page 1: " : "", result.incomplete_pages[0].problem);
  return result;
}

SearchedFile PageSearch::load_file(const Bytes& file, const fs::path& input,
                                   const fs::path& findings, const OnText& on_text) {
  const fs::path path = findings_file_of(input, findings);
  const std::string context = concat("cannot use the findings ", path);
  const Bytes content = with_context(
      context, [&] { return Bytes::of_file(path, ErrorCode::usage, limits::kFileBytes); });
  return load(file, context, content.view(), on_text);
}

SearchedFile PageSearch::load(const Bytes& file, const std::string& context,
                              std::string_view findings, const OnText& on_text) {
  SearchedFile result{pages::PageStore(scratch_)};
  with_context(context, [&] {
    result.findings = redaction::read_findings_file(findings, result.pages);
    if (result.findings.sha256 != sha256_of(file))
      fail(ErrorCode::usage, "they are of another file, or this one has changed. Scan it again.");
  });
  for (std::size_t i = 0; i < result.pages.size(); ++i) on_text(result.pages.json(i));
  const auto remember = [&](const std::string& text, const std::string& type) {
    finder_.remember(text, finder_.policy().type_or_personal(type), memory_);
  };
  for (const PageFinding& finding : result.findings.findings) remember(finding.text, finding.type);
  for (const pages::Term& term : result.findings.terms) remember(term.text, term.type);
  return result;
}

void PageSearch::settle_text(Range note, int page, std::vector<PageFinding>& findings) const {
  const std::string stored = scratch_.read(note.begin, note.size());
  std::string_view bytes = stored;
  PageText text{{unpack<std::string>(bytes)}};
  text.words = unpack<std::vector<WordSpan>>(bytes);
  auto hits = unpack<std::vector<pii::Claim>>(bytes);
  const auto doubtful = unpack<std::vector<std::size_t>>(bytes);
  if (text.words.empty()) return;
  text.passage.body = {text.words.front().place.begin, text.words.back().place.end};
  const pii::Policy& policy = finder_.policy();
  for (const auto& [hit, identity] :
       finder_.decide(text.passage, finder_.tokenize(text.passage), std::move(hits), memory_)) {
    findings.push_back({page, policy[hit.type].type, on_one_line(hit.place.in(text.passage.text)),
                        identity, kRules[static_cast<int>(hit.basis)], hit.score,
                        text.words_in(hit.place)});
    findings.back().is_sure = hit.basis >= pii::Basis::pattern;
  }
  for (const WordSpan& word : text.words) {
    if (!std::ranges::binary_search(doubtful, word.word)) continue;
    const std::string misread(word.place.in(text.passage.text));
    if (const std::string name = names_.nearest(misread); !name.empty())
      findings.push_back({page,
                          policy[pii::TypeId::person].type,
                          misread,
                          memory_.people.identity_of({{name}}),
                          "garbled",
                          score_of(pii::Basis::guess),
                          {word.word}});
  }
}

void PageSearch::settle(SearchedFile& file) const {
  if (file.notes.empty()) return;
  std::vector<PageFinding> doubts = std::exchange(file.findings.findings, {});
  auto doubt = doubts.begin();
  for (std::size_t i = 0; i < file.pages.size(); ++i) {
    stop_if_cancelled(observer_);
    const int page = static_cast<int>(i) + 1;
    std::vector<PageFinding> findings;
    for (const Range note : file.notes[i]) settle_text(note, page, findings);
    for (; doubt != doubts.end() && doubt->page == page; ++doubt)
      findings.push_back(std::move(*doubt));
    std::ranges::move(without_overlaps(std::move(findings)),
                      std::back_inserter(file.findings.findings));
  }
  file.notes.clear();
}

bool PageSearch::repeats_a_value(const std::string& name) const {
  const Passage passage{with_spaces(valid_utf8(name)), {0, valid_utf8(name).size()}};
  const pii::Tokens tokens = finder_.tokenize(passage);
  std::vector<pii::Claim> terms;
  finder_.policy().always().find(tokens, pii::Basis::user, terms);
  return !finder_.decide(passage, tokens, std::move(terms), memory_).empty();
}

std::string PageSearch::safe_name(const std::string& name) const {
  std::string safe = valid_utf8(name);
  // An e-mail address needs its dots, and a name needs spaces.
  for (const bool is_spaced : {false, true}) {
    Passage passage{is_spaced ? with_spaces(safe) : safe, {0, safe.size()}};
    const pii::Tokens tokens = finder_.tokenize(passage);
    pii::Memory unused;
    const std::vector<pii::Finding> findings = finder_.decide(
        passage, tokens, finder_.search(passage, tokens, unused, observer_), memory_);
    for (auto finding = findings.rbegin(); finding != findings.rend(); ++finding) {
      safe.replace(finding->claim.place.begin, finding->claim.place.size(),
                   concat('[', finder_.policy()[finding->claim.type].type, ']'));
    }
  }
  return safe;
}

}  // namespace hushpage
