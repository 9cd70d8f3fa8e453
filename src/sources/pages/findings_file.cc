#include "sources/pages/findings_file.h"

#include <nlohmann/json.hpp>

#include "base/fail.h"
#include "base/limits.h"
#include "text/json_writer.h"
#include "text/unicode.h"

namespace hushpage::pages {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t kVersion = 1;
constexpr const char* kUsualType = "personal";

// The choice among `names` that a setting makes.
template <typename Enum, typename Names, typename NameOf = std::identity>
Enum choice_of(const Setting& json, const Names& names, NameOf name_of = {}) {
  const auto found = std::ranges::find(names, json.text(), name_of);
  if (found == names.end()) {
    std::string known;
    for (const auto& name : names)
      known += concat(known.empty() ? "" : ", ", std::invoke(name_of, name));
    json.reject("must be one of: " + known);
  }
  return static_cast<Enum>(found - names.begin());
}

Json json_of_finding(const Finding& finding, const pii::Policy& policy) {
  Json json = {{"accept", finding.is_accepted},
               {"page", finding.page},
               {"type", policy[finding.type].type},
               {"text", finding.text},
               {"identity", finding.identity},
               {"rule", name_of(finding.rule)},
               {"score", std::round(finding.score * 1000.0) / 1000}};
  add_remarks(finding, json);
  if (!finding.words.empty()) json["words"] = finding.words;
  for (const Quad& region : finding.regions) json["regions"].push_back(json_of(region));
  return json;
}

std::string text_or(const Setting& json, const std::string& usual) {
  return json ? json.text() : usual;
}

std::string reason_of(const Setting& json) {
  std::string reason = text_or(json["reason"], "");
  if (count_code_points(reason) > limits::kLabelCharacters)
    json["reason"].reject(concat("is limited to ", limits::kLabelCharacters, " characters"));
  return reason;
}

// A findings file has a line for each finding, or is one line. Several of those make a review.
std::string_view own_findings(std::string_view json, const sources::File& file) {
  constexpr std::size_t kHeadBytes = 8192;
  json = trim(without_byte_order_mark(json));
  const std::size_t first_end = json.find('\n');
  if (first_end == std::string_view::npos || !Json::accept(json.substr(0, first_end))) return json;
  const std::string hash = '"' + file.input.sha256() + '"';
  const std::string path = '/' + valid_utf8(file.name.generic_string());
  // Two inputs may have the same content.
  std::string_view best;
  std::size_t best_length = 0;
  for (Range line; line.begin < json.size(); line.begin = line.end + 1) {
    line.end = std::min(json.find('\n', line.begin), json.size());
    if (line.in(json).substr(0, kHeadBytes).find(hash) == std::string_view::npos) continue;
    const Setting head = Setting::parse(line.in(json), "pages", [](const Setting&) {});
    if (head["sha256"].text() != hash.substr(1, hash.size() - 2)) continue;
    const std::string name = '/' + text_or(head["file"], "");
    const auto shared = static_cast<std::size_t>(
        std::mismatch(name.rbegin(), name.rend(), path.rbegin(), path.rend()).first -
        name.rbegin());
    if (shared < best_length) continue;
    best = line.in(json);
    best_length = shared + 1;
  }
  if (best.empty()) fail(ErrorCode::usage, "they have nothing of this file, or it has changed");
  return best;
}

struct PageOutline {
  Box sheet;
  std::size_t words = 0;
};

class FindingsReader {
 public:
  FindingsReader(const pii::Policy& policy, std::vector<PageOutline> pages)
      : policy_(policy), pages_(std::move(pages)) {}

  Finding finding(const Setting& json) const {
    json.allow_only({"accept", "page", "type", "text", "identity", "rule", "score", "words",
                     "regions", "flag", "about", "reason", "reviewed"});
    Finding finding = read_judgement(json, policy_);
    finding.page = page_of(json);
    const PageOutline& page = pages_[finding.page - 1];
    for (const Setting& word : json["words"].items()) {
      if (word.count() >= page.words) word.reject("is not a word of that page");
      finding.words.push_back(word.count());
    }
    for (const Setting& region : json["regions"].items()) {
      const std::vector<double> n = read_lengths(region, 8);
      finding.regions.push_back({{{n[0], n[1]}, {n[2], n[3]}, {n[4], n[5]}, {n[6], n[7]}}});
      check_area(region, bounds_of(finding.regions.back()), page);
    }
    if (finding.words.empty() && finding.regions.empty()) json.reject("must have words or regions");
    return finding;
  }

  void add_rectangle(const Setting& json, std::vector<Finding>& findings) const {
    json.allow_only({"page", "box", "type", "reason"});
    const Box box = read_box(json["box"]);
    const bool is_on_all = json["page"].is_text() && json["page"].one_of({"all"}) == 0;
    if (!is_on_all) check_area(json["box"], box, pages_[page_of(json) - 1]);
    const std::size_t before = findings.size();
    const int last = is_on_all ? static_cast<int>(pages_.size()) : page_of(json);
    for (int page = is_on_all ? 1 : last; page <= last; ++page) {
      if (box.shared_area(pages_[page - 1].sheet) <= 0) continue;
      findings.push_back(rectangle_on(page, box));
      findings.back().type = type_of(json);
      findings.back().reason = reason_of(json);
    }
    if (findings.size() == before) json["box"].reject("covers nothing of any page");
  }

  Flag flag(const Setting& json) const {
    json.allow_only({"page", "reason", "box"});
    return {choice_of<FlagReason>(json["reason"], kFlagKinds, &FlagKind::name), page_of(json),
            json["box"] ? std::optional(read_box(json["box"])) : std::nullopt};
  }

 private:
  pii::TypeId type_of(const Setting& json) const {
    return policy_.type_or_personal(text_or(json["type"], kUsualType));
  }

  int page_of(const Setting& json) const {
    const std::size_t page = json["page"].count();
    if (page < 1 || page > pages_.size())
      json["page"].reject(concat("must be from 1 to ", pages_.size()));
    return static_cast<int>(page);
  }

  static void check_area(const Setting& json, const Box& box, const PageOutline& page) {
    if (box.width() <= 0 || box.height() <= 0 || box.shared_area(page.sheet) <= 0)
      json.reject(concat("covers nothing of its page, which is ", page.sheet.right, " by ",
                         page.sheet.bottom, " from the top left"));
  }

  const pii::Policy& policy_;
  std::vector<PageOutline> pages_;
};

}  // namespace

void write_findings_file(const std::string& name, const FileFindings& findings,
                         const PageStore& pages, const pii::Policy& policy, bool is_one_line,
                         const std::function<void(std::string_view)>& write) {
  const auto layout =
      is_one_line ? JsonWriter::Layout::one_line : JsonWriter::Layout::line_for_each_item;
  JsonWriter json(write);
  json.open_object(layout).members({{"format", kFindingsFormat},
                                    {"version", kVersion},
                                    {"file", name},
                                    {"sha256", findings.sha256},
                                    {"terms", Json::array()},
                                    {"rectangles", Json::array()}});
  json.key("findings").open_list(layout);
  for (const Finding& finding : findings.findings) json.value(json_of_finding(finding, policy));
  json.close().key("flags").open_list(layout);
  for (const Flag& flag : findings.flags) {
    Json entry = {{"page", flag.page}, {"reason", name_of(flag.reason)}};
    if (flag.box) entry["box"] = json_of(*flag.box);
    json.value(entry);
  }
  json.close().key("pages").open_list(layout);
  for (std::size_t i = 0; i < pages.size(); ++i) json.raw_value(pages.json(i));
  json.close().close();
}

void use_findings_of(const sources::File& file, const std::function<void(std::string_view)>& use) {
  if (!file.findings.empty())
    return with_context("cannot use its findings", [&] { use(file.findings); });
  with_context(concat("cannot use the findings ", file.findings_file), [&] {
    use(own_findings(
        Bytes::of_file(file.findings_file, ErrorCode::usage, limits::kFileBytes).view(), file));
  });
}

void check_findings_file(const Setting& file, const std::string& sha256, std::size_t version) {
  if (!file["format"].is_text() || file["format"].text() != kFindingsFormat)
    fail(ErrorCode::usage,
         "it is not a findings file of `hushpage scan`, whose name ends in .findings.json");
  const std::size_t own = file["version"].count();
  if (own != version && (own < 1 || own > 2 || file["sha256"].text() == sha256))
    fail(ErrorCode::usage, "it is of version ", own,
         ", and for this kind of file hushpage reads version ", version);
  if (file["sha256"].text() != sha256)
    fail(ErrorCode::usage, "they are of another file, or this one has changed. Scan it again.");
  if (!file["findings"]) file["findings"].reject("");
}

Finding read_judgement(const Setting& json, const pii::Policy& policy) {
  Finding finding{.type = policy.type_or_personal(text_or(json["type"], kUsualType)),
                  .rule = Rule::reviewer,
                  .text = text_or(json["text"], "")};
  if (json["rule"]) finding.rule = choice_of<Rule>(json["rule"], sources::kRuleNames);
  finding.identity = text_or(json["identity"], skeleton_of(finding.text));
  // The file does not say which values spread, but those of these rules always do.
  finding.is_sure =
      finding.rule == Rule::pattern || finding.rule == Rule::policy || finding.rule == Rule::term;
  if (json["score"]) finding.score = json["score"].fraction();
  if (json["accept"]) finding.is_accepted = json["accept"].flag();
  if (json["flag"]) finding.flag = choice_of<FlagReason>(json["flag"], kFlagKinds, &FlagKind::name);
  finding.reason = reason_of(json);
  finding.is_reviewed = json["reviewed"] ? json["reviewed"].flag() : finding.rule == Rule::reviewer;
  return finding;
}

void add_remarks(const Finding& finding, Json& json) {
  if (finding.flag) json["flag"] = name_of(*finding.flag);
  if (!finding.about.empty()) json["about"] = finding.about;
}

std::vector<sources::Withheld> read_withheld(const Setting& list, std::size_t pages) {
  std::vector<sources::Withheld> all;
  for (const Setting& item : list.items()) {
    item.allow_only({"page", "reason"});
    const std::size_t page = item["page"] ? item["page"].count() : 0;
    if (item["page"] && (page < 1 || page > pages))
      item["page"].reject("is not a page of the file");
    all.push_back({static_cast<int>(page), reason_of(item)});
  }
  return all;
}

Term read_term(const Setting& json) {
  if (!json.is_text()) json.allow_only({"text", "type"});
  Term term{(json.is_text() ? json : json["text"]).text(), text_or(json["type"], kUsualType)};
  if (!has_letter_or_digit(term.text)) json.reject("must have a letter or a digit");
  return term;
}

FileFindings read_findings_file(std::string_view json, const std::string& sha256,
                                const pii::Policy& policy, PageStore& pages) {
  std::vector<PageOutline> outlines;
  // Another version's pages may differ, and then the version is the cause to name.
  std::optional<Error> fault;
  const auto take_page = [&](const Setting& page) {
    try {
      const PageRecord record = read_record(page);
      if (static_cast<std::size_t>(record.page.report.number) != outlines.size() + 1)
        page["page"].reject("is out of order");
      outlines.push_back({{0, 0, record.page.width, record.page.height}, record.words.size()});
      pages.add(record);
    } catch (const Error& error) {
      if (!fault) fault = error;
    }
  };
  const Setting file = Setting::parse(without_byte_order_mark(json), "pages", take_page);
  check_findings_file(file, sha256, kVersion);
  if (fault) fail(fault->code(), fault->what());
  file.allow_only({"format", "version", "file", "sha256", "terms", "rectangles", "findings",
                   "flags", "pages", "withheld", "notes"});

  const FindingsReader reader(policy, std::move(outlines));
  FileFindings result{file["sha256"].text()};
  for (const Setting& item : file["findings"].items())
    result.findings.push_back(reader.finding(item));
  for (const Setting& item : file["rectangles"].items())
    reader.add_rectangle(item, result.findings);
  result.withheld = read_withheld(file["withheld"], pages.size());
  for (const Setting& item : file["flags"].items()) result.flags.push_back(reader.flag(item));
  for (const Setting& item : file["terms"].items()) result.terms.push_back(read_term(item));
  return result;
}

}  // namespace hushpage::pages
