#include "sources/pages/page_flags.h"

#include "base/fail.h"
#include "pii/recognizers/labels.h"
#include "text/language.h"
#include "text/unicode.h"

namespace hushpage::pages {
namespace {

using evidence::Blot;
using evidence::Evidence;
using evidence::PageWord;

class FlagCollector {
 public:
  FlagCollector(const PageRecord& record, const Evidence& evidence, const pii::Policy& policy)
      : record_(record), evidence_(evidence), policy_(policy) {}

  // The line that is printed beside a code says the same.
  void cover_barcode(const evidence::Barcode& code) {
    PageFinding finding = finding_of(kBarcodeType, "barcode");
    finding.regions = {code.outline};
    finding.identity = code.skeleton;
    const Box box = bounds_of(evidence_.frame.from_page(code.outline));
    for (std::size_t id = 0; id < evidence_.words.size(); ++id) {
      const PageWord& word = evidence_.words[id];
      const std::string letters = skeleton_of(word.text);
      if (word.box.shared_area(box.padded(word.size, word.size)) > 0 &&
          std::ranges::any_of(letters, is_ascii_digit) &&
          code.skeleton.find(letters) != std::string::npos)
        finding.words.push_back(id);
    }
    codes_.push_back(box);
    add(std::move(finding));
  }

  void cover_blot(const Blot& blot) {
    if (std::ranges::any_of(codes_, [&](const Box& code) {
          return code.shared_area(blot.box) > 0.7 * blot.box.area();
        }))
      return;
    if (blot.kind == Blot::Kind::picture) return flag("picture", blot.outline);
    flag("unread_writing", blot.outline);
    const Box place = bounds_of(blot.outline);
    if (std::ranges::any_of(record_.words, [&](const PlacedWord& word) {
          return word.is_from_model && bounds_of(word.ink()).contains(place.centre());
        }))
      return;
    PageFinding finding = finding_of(kUnreadType, "unread");
    const double margin = 0.15 * std::min(blot.box.height(), blot.box.width());
    finding.regions = {
        evidence_.frame.from_page.inverse()(corners_of(blot.box.padded(margin, margin)))};
    add(std::move(finding));
  }

  void cover_if_garbled(const PageField& field) {
    constexpr float kGarbled = 0.75F;
    constexpr std::size_t kLongestValue = 6;
    const pii::Heading heading = pii::read_heading(field.label);
    if (!heading) return;
    if (heading.reach == pii::Reach::role && field.words.size() > kLongestValue) return;
    if (std::ranges::none_of(field.words, [&](std::size_t id) {
          return evidence_.words[id].confidence < kGarbled &&
                 has_letter_or_digit(evidence_.words[id].text);
        }))
      return;
    PageFinding finding = finding_of(policy_[heading.type].type, "garbled");
    finding.words = field.words;
    for (const std::size_t id : field.words)
      finding.text += (finding.text.empty() ? "" : " ") + evidence_.words[id].text;
    finding.identity = skeleton_of(finding.text);
    add(std::move(finding));
  }

  // A name that is misread may be missed, however well the rest was read.
  void flag_poor_reading() {
    constexpr std::size_t kShortestName = 4;
    std::size_t read = 0;
    std::size_t doubtful = 0;
    for (const PageWord& word : evidence_.words) {
      read += word.origin == evidence::Origin::ocr ? 1 : 0;
      doubtful += word.is_sound() ? 0 : 1;
      if (!word.is_plausible() && count_code_points(skeleton_of(word.text)) >= kShortestName)
        flag("poor_ocr", word.outline);
    }
    if (doubtful > 2 && doubtful * 8 > read) flag("poor_ocr", std::nullopt);
  }

  void flag(const char* reason, std::optional<Quad> place) {
    result_.flags.push_back({reason, record_.page.report.number,
                             place ? std::optional(bounds_of(*place)) : std::nullopt});
  }

  PageFlags finish() && { return std::move(result_); }

 private:
  PageFinding finding_of(std::string type, const char* rule) const {
    return {record_.page.report.number, std::move(type), "", "", rule};
  }

  void add(PageFinding finding) {
    if (!policy_.keeps(policy_.find_type(finding.type)))
      result_.findings.push_back(std::move(finding));
  }

  const PageRecord& record_;
  const Evidence& evidence_;
  const pii::Policy& policy_;
  std::vector<Box> codes_;
  PageFlags result_;
};

// Each script on the page counts, since a letter in one may name people in another.
bool is_known_language(const Evidence& evidence, const pii::Finder& finder) {
  constexpr std::ptrdiff_t kFewestWords = 2;
  const std::ptrdiff_t foreign = std::ranges::count_if(evidence.words, [](const PageWord& word) {
    const std::string script = word.is_plausible() ? script_of(word.text) : "";
    return !script.empty() && script != "Latn" && script != "Zyyy" && word.text.size() > 4;
  });
  if (foreign >= kFewestWords) return finder.knows_language("und");
  // A list of names has no language.
  std::string prose;
  for (const PageWord& word : evidence.words) {
    if (is_ascii_lower(word.text[0]) && word.text.find('@') == std::string::npos)
      prose.append(word.text).append(" ");
  }
  const std::string language = language_of(prose);
  return language.empty() || finder.knows_language(language);
}

}  // namespace

PageFlags flags_of(const PageRecord& record, const Evidence& evidence,
                   const evidence::Barcodes& barcodes, const std::vector<PageField>& fields,
                   const pii::Finder& finder) {
  FlagCollector collector(record, evidence, finder.policy());
  for (const evidence::Barcode& code : barcodes.found) collector.cover_barcode(code);
  if (!barcodes.is_complete && !finder.policy().keeps(finder.policy().find_type(kBarcodeType)))
    collector.flag("barcode_search", std::nullopt);
  for (const Blot& blot : evidence.unread) collector.cover_blot(blot);
  for (const PageField& field : fields) collector.cover_if_garbled(field);
  collector.flag_poor_reading();
  for (const evidence::Hidden& hidden : evidence.hidden) {
    if (hidden.is_boxed) collector.flag("covered_text", hidden.outline);
  }
  if (!is_known_language(evidence, finder)) collector.flag("language", std::nullopt);
  return std::move(collector).finish();
}

}  // namespace hushpage::pages
