#include "formats/check_report.h"

#include <nlohmann/json.hpp>

#include "formats/labels.h"
#include "text/unicode.h"

namespace hushpage {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array kCorrections = {"changed",      "added",         "removed",      "restored",
                                     "table_reread", "table_rebuilt", "page_replaced"};
constexpr std::array kAreas = {"writing", "picture", "invisible_text", "covered_text"};

double rounded(double value) { return std::round(value * 10) / 10; }

Json json_of(const Box& box) {
  return {rounded(box.left), rounded(box.top), rounded(box.right), rounded(box.bottom)};
}

Json json_of(const std::vector<Area>& areas) {
  Json list = Json::array();
  for (const Area& area : areas)
    list.push_back(
        {{"kind", kAreas.at(static_cast<std::size_t>(area.kind))}, {"box", json_of(area.box)}});
  return list;
}

Json json_of(const Page& page) {
  const PageCheck& check = page.check;
  Json corrections = Json::array();
  for (const Correction& correction : check.corrections) {
    corrections.push_back({{"kind", kCorrections.at(static_cast<std::size_t>(correction.kind))},
                           {"box", json_of(correction.box)},
                           {"before", correction.before},
                           {"after", correction.after}});
  }
  Json blocks = Json::array();
  for (const auto& [kind, reader, reason, box] : check.blocks)
    blocks.push_back(
        {{"kind", kind}, {"box", json_of(box)}, {"reader", reader}, {"reason", reason}});
  return {{"page", page.report.number},
          {"size", {rounded(page.width), rounded(page.height)}},
          {"status", name_of(page.report.status)},
          {"problem", valid_utf8(page.report.problem)},
          {"notes", page.report.notes},
          {"reader", valid_utf8(check.reader)},
          {"stop", name_of(check.stop)},
          {"checked", check.is_checked},
          {"evidence",
           {{"text_layer_words", check.layer_words},
            {"ocr_words", check.ocr_words},
            {"ocr_engine", check.ocr_engine},
            {"ocr_languages", check.ocr_languages},
            {"angle", rounded(check.angle)}}},
          {"extra_passes", check.extra_passes},
          {"blocks", blocks},
          {"corrections", corrections},
          {"unread", json_of(check.unread)},
          {"hidden", json_of(check.hidden)}};
}

}  // namespace

std::string write_check_report(const Document& document) {
  Json pages = Json::array();
  for (const Page& page : document.pages) pages.push_back(json_of(page));
  return pages.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace hushpage
