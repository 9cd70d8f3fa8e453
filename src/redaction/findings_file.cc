#include "redaction/findings_file.h"

#include <nlohmann/json.hpp>

#include "base/fail.h"
#include "text/unicode.h"

namespace hushpage::redaction {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t kVersion = 1;
constexpr const char* kUsualType = "personal";

std::string dump(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json json_of_finding(const pages::PageFinding& finding) {
  Json json = {{"accept", finding.is_accepted},
               {"page", finding.page},
               {"type", finding.type},
               {"text", finding.text},
               {"identity", finding.identity},
               {"rule", finding.rule},
               {"score", std::round(finding.score * 1000.0) / 1000}};
  if (!finding.words.empty()) json["words"] = finding.words;
  for (const Quad& region : finding.regions) json["regions"].push_back(pages::json_of(region));
  return json;
}

struct PageOutline {
  Box sheet;
  std::size_t words = 0;
};

class Reader {
 public:
  explicit Reader(std::vector<PageOutline> pages) : pages_(std::move(pages)) {}

  pages::PageFinding finding(const Setting& json) const {
    json.allow_only(
        {"accept", "page", "type", "text", "identity", "rule", "score", "words", "regions"});
    pages::PageFinding finding{page_of(json), type_of(json), text_or(json["text"], ""), "",
                               json["rule"] ? rule_of(json["rule"]) : "reviewer"};
    finding.identity = text_or(json["identity"], skeleton_of(finding.text));
    finding.is_sure =
        finding.rule == "pattern" || finding.rule == "label" || finding.rule == "policy";
    if (json["score"]) finding.score = json["score"].fraction();
    if (json["accept"]) finding.is_accepted = json["accept"].flag();
    const PageOutline& page = pages_[finding.page - 1];
    for (const Setting& word : json["words"].items()) {
      if (word.count() >= page.words) word.reject("is not a word of that page");
      finding.words.push_back(word.count());
    }
    for (const Setting& region : json["regions"].items()) {
      const std::vector<double> n = pages::read_lengths(region, 8);
      finding.regions.push_back({{{n[0], n[1]}, {n[2], n[3]}, {n[4], n[5]}, {n[6], n[7]}}});
      check_area(region, bounds_of(finding.regions.back()), page);
    }
    if (finding.words.empty() && finding.regions.empty()) json.reject("must have words or regions");
    return finding;
  }

  pages::PageFinding rectangle(const Setting& json) const {
    json.allow_only({"page", "box", "type"});
    const int page = page_of(json);
    const Box box = pages::read_box(json["box"]);
    check_area(json["box"], box, pages_[page - 1]);
    return {page, type_of(json), "", "", "rectangle", 1, {}, {corners_of(box)}};
  }

  pages::Flag flag(const Setting& json) const {
    json.allow_only({"page", "reason", "box"});
    json["reason"].one_of(
        {"unread_writing", "picture", "poor_ocr", "language", "covered_text", "barcode_search"});
    return {json["reason"].text(), page_of(json),
            json["box"] ? std::optional(pages::read_box(json["box"])) : std::nullopt};
  }

  static pages::Term term(const Setting& json) {
    if (!json.is_text()) json.allow_only({"text", "type"});
    pages::Term term{(json.is_text() ? json : json["text"]).text(), type_of(json)};
    if (!has_letter_or_digit(term.text)) json.reject("must have a letter or a digit");
    return term;
  }

 private:
  static std::string text_or(const Setting& json, const std::string& usual) {
    return json ? json.text() : usual;
  }
  static std::string type_of(const Setting& json) { return text_or(json["type"], kUsualType); }
  // The report repeats it, so it cannot be free text.
  static std::string rule_of(const Setting& json) {
    json.one_of({"guess", "detector", "repeat", "pattern", "label", "policy", "garbled", "unread",
                 "barcode", "reviewer"});
    return json.text();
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

  std::vector<PageOutline> pages_;
};

}  // namespace

void write_findings_file(const std::string& name, const pages::FileFindings& findings,
                         const pages::PageStore& pages, bool is_one_line,
                         const std::function<void(std::string_view)>& write) {
  const std::string line = is_one_line ? " " : "\n ";
  const auto write_list = [&](const char* key, std::size_t count, const auto& item) {
    write(concat(",", line, '"', key, "\": ["));
    for (std::size_t i = 0; i < count; ++i) write(concat(i > 0 ? "," : "", line, " ", item(i)));
    write(count > 0 ? line + "]" : "]");
  };
  write(concat(R"({"format": ")", kFindingsFormat, R"(", "version": )", kVersion, ",", line,
               R"("file": )", dump(name), ",", line, R"("sha256": )", dump(findings.sha256), ",",
               line, R"("terms": [],)", line, R"("rectangles": [])"));
  write_list("findings", findings.findings.size(),
             [&](std::size_t i) { return dump(json_of_finding(findings.findings[i])); });
  write_list("flags", findings.flags.size(), [&](std::size_t i) {
    const pages::Flag& flag = findings.flags[i];
    Json json = {{"page", flag.page}, {"reason", flag.reason}};
    if (flag.box) json["box"] = pages::json_of(*flag.box);
    return dump(json);
  });
  write_list("pages", pages.size(), [&](std::size_t i) { return pages.json(i); });
  write("}\n");
}

pages::FileFindings read_findings_file(std::string_view json, pages::PageStore& pages) {
  std::vector<PageOutline> outlines;
  // Another version's pages may differ, and then the version is the cause to name.
  std::optional<Error> fault;
  const auto take_page = [&](const Setting& page) {
    try {
      const pages::PageRecord record = pages::read_record(page);
      if (static_cast<std::size_t>(record.page.report.number) != outlines.size() + 1)
        page["page"].reject("is out of order");
      outlines.push_back({{0, 0, record.page.width, record.page.height}, record.words.size()});
      pages.add(record);
    } catch (const Error& error) {
      if (!fault) fault = error;
    }
  };
  const Setting file = Setting::parse(without_byte_order_mark(json), "pages", take_page);
  if (!file["format"].is_text() || file["format"].text() != kFindingsFormat)
    fail(ErrorCode::usage, "it is not a findings file of `hushpage scan`");
  if (file["version"].count() != kVersion)
    fail(ErrorCode::usage, "it is of version ", file["version"].count(),
         ", and this hushpage reads version ", kVersion);
  if (fault) fail(fault->code(), fault->what());
  file.allow_only(
      {"format", "version", "file", "sha256", "terms", "rectangles", "findings", "flags", "pages"});
  if (!file["findings"]) file["findings"].reject("");

  const Reader reader(std::move(outlines));
  pages::FileFindings result{file["sha256"].text()};
  for (const Setting& item : file["findings"].items())
    result.findings.push_back(reader.finding(item));
  for (const Setting& item : file["rectangles"].items())
    result.findings.push_back(reader.rectangle(item));
  for (const Setting& item : file["flags"].items()) result.flags.push_back(reader.flag(item));
  for (const Setting& item : file["terms"].items()) result.terms.push_back(Reader::term(item));
  return result;
}

}  // namespace hushpage::redaction
