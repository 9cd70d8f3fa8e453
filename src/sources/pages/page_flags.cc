#include "sources/pages/page_flags.h"

#include "base/fail.h"
#include "pii/recognizers/labels.h"
#include "sources/pages/signatures.h"
#include "text/unicode.h"

namespace hushpage::pages {
namespace {

using evidence::Blot;
using evidence::Evidence;
using evidence::PageWord;

constexpr double kLongestUnreadWriting = 8;  // In its own heights.

class FlagCollector {
 public:
  FlagCollector(const PageRecord& record, const Evidence& evidence, const pii::Policy& policy)
      : record_(record), evidence_(evidence), policy_(policy) {}

  // The number that is printed beside a barcode repeats its content, so it goes too.
  void cover_barcode(const evidence::Barcode& code) {
    Finding finding = finding_of(policy_.find_type(kBarcodeType), Rule::barcode);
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
    explained_.push_back(box);
    add(std::move(finding));
  }

  void cover_face(const Quad& head) {
    Finding finding = finding_of(policy_.find_type(kFaceType), Rule::face);
    finding.regions = {head};
    heads_.push_back(bounds_of(evidence_.frame.from_page(head)));
    add(std::move(finding));
  }

  void cover_signature(const Box& box) {
    Finding finding = finding_of(policy_.find_type(kSignatureType), Rule::signature);
    finding.regions = {with_margin(box, 0.05)};
    for (std::size_t id = 0; id < evidence_.words.size(); ++id) {
      const PageWord& word = evidence_.words[id];
      if (word.origin == evidence::Origin::ocr && box.contains(word.box.centre()))
        finding.words.push_back(id);
    }
    explained_.push_back(box);
    add(std::move(finding));
  }

  void cover_blot(const Blot& blot) {
    if (is_explained(blot.box)) return;
    if (blot.kind == Blot::Kind::postal_code) return cover_barcode({with_margin(blot.box, 0.15)});
    if (blot.kind == Blot::Kind::picture) return flag(FlagReason::picture, blot.outline);
    // Eyes and a mouth pass for writing.
    if (std::ranges::any_of(heads_, [&](const Box& head) {
          return head.contains(blot.box.centre()) && head.width() > blot.box.width();
        }))
      return;
    unread_.push_back(&blot);
    const Box place = bounds_of(blot.outline);
    if (std::ranges::any_of(record_.words, [&](const PlacedWord& word) {
          return word.is_from_model && bounds_of(word.ink()).contains(place.centre());
        })) {
      shows_unread_ = true;
      return;
    }
    Finding finding = finding_of(policy_.find_type(kUnreadType), Rule::unread);
    finding.regions = {with_margin(blot.box, 0.15)};
    finding.words = digits_beside(blot.box);
    add(std::move(finding));
  }

  // A word or two under a bar need nobody's look.
  void flag_unread_writing() {
    double length = 0;
    for (const Blot* blot : unread_) length += blot->box.width() / blot->box.height();
    if (length <= kLongestUnreadWriting && !shows_unread_ &&
        !policy_.keeps(policy_.find_type(kUnreadType)))
      return;
    for (const Blot* blot : unread_) flag(FlagReason::unread_writing, blot->outline);
  }

  void cover_if_garbled(const PageField& field) {
    constexpr float kGarbled = 0.75F;
    constexpr std::size_t kLongestValue = 6;
    const pii::Heading heading = pii::read_heading(field.label);
    if (!heading || heading.reach > pii::Reach::role) return;
    if (heading.reach == pii::Reach::role && field.words.size() > kLongestValue) return;
    if (std::ranges::none_of(field.words, [&](std::size_t id) {
          return evidence_.words[id].confidence < kGarbled &&
                 has_letter_or_digit(evidence_.words[id].text);
        }))
      return;
    Finding finding = finding_of(heading.type, Rule::garbled);
    finding.words = field.words;
    for (const std::size_t id : field.words)
      finding.text += (finding.text.empty() ? "" : " ") + evidence_.words[id].text;
    finding.identity = skeleton_of(finding.text);
    add(std::move(finding));
  }

  // One badly read word is flagged even on a good page, since it may be a name.
  void flag_poor_reading() {
    constexpr float kGuess = 0.3F;
    constexpr std::size_t kShortestValue = 4;
    std::size_t read = 0;
    std::size_t doubtful = 0;
    for (const PageWord& word : evidence_.words) {
      if (is_explained(word.box.padded(-word.box.width() / 4, -word.box.height() / 4)) ||
          !has_letter_or_digit(word.text))
        continue;
      read += word.origin == evidence::Origin::ocr ? 1 : 0;
      doubtful += word.is_plausible() ? 0 : 1;
      const bool is_guess =
          word.origin == evidence::Origin::ocr ? word.confidence < kGuess : !word.is_plausible();
      if (is_guess && count_code_points(skeleton_of(word.text)) >= kShortestValue)
        flag(FlagReason::poor_ocr, word.outline);
    }
    if (doubtful > 2 && doubtful * 16 > read) flag(FlagReason::poor_ocr, std::nullopt);
  }

  void flag(FlagReason reason, std::optional<Quad> place) {
    result_.flags.push_back({reason, record_.page.report.number,
                             place ? std::optional(bounds_of(*place)) : std::nullopt});
  }

  PageFlags finish() && { return std::move(result_); }

 private:
  bool is_explained(const Box& box) const {
    return std::ranges::any_of(
        explained_, [&](const Box& known) { return known.shared_area(box) > 0.7 * box.area(); });
  }

  // They are the rest of a number that was read only in part, which no rule can know by its form.
  std::vector<std::size_t> digits_beside(const Box& unread) const {
    constexpr std::ptrdiff_t kFewestDigits = 5;
    std::vector<std::size_t> ids;
    for (std::size_t id = 0; id < evidence_.words.size(); ++id) {
      const PageWord& word = evidence_.words[id];
      const Box reach = word.box.padded(word.box.height() / 3, -word.box.height() / 4);
      if (word.origin == evidence::Origin::ocr && reach.shared_area(unread) > 0 &&
          std::ranges::count_if(skeleton_of(word.text), is_ascii_digit) >= kFewestDigits)
        ids.push_back(id);
    }
    return ids;
  }

  // From the frame to the page.
  Quad with_margin(const Box& box, double share) const {
    const double margin = share * std::min(box.height(), box.width());
    return evidence_.frame.from_page.inverse()(corners_of(box.padded(margin, margin)));
  }

  Finding finding_of(pii::TypeId type, Rule rule) const {
    return {.type = type, .rule = rule, .page = record_.page.report.number};
  }

  void add(Finding finding) {
    if (!policy_.keeps(finding.type)) result_.findings.push_back(std::move(finding));
  }

  const PageRecord& record_;
  const Evidence& evidence_;
  const pii::Policy& policy_;
  std::vector<Box> explained_;  // Codes and signatures, in the frame.
  std::vector<Box> heads_;
  std::vector<const Blot*> unread_;
  bool shows_unread_ = false;
  PageFlags result_;
};

}  // namespace

PageFlags flags_of(const PageRecord& record, const Evidence& evidence,
                   const evidence::Barcodes& barcodes, const std::vector<Quad>& faces,
                   const std::vector<PageField>& fields, const pii::Policy& policy) {
  FlagCollector collector(record, evidence, policy);
  for (const evidence::Barcode& code : barcodes.found) collector.cover_barcode(code);
  if (!barcodes.is_complete && !policy.keeps(policy.find_type(kBarcodeType)))
    collector.flag(FlagReason::barcode_search, std::nullopt);
  for (const Quad& face : faces) collector.cover_face(face);
  for (const Box& signature : signatures_on(evidence)) collector.cover_signature(signature);
  for (const Blot& blot : evidence.unread) collector.cover_blot(blot);
  for (const PageField& field : fields) collector.cover_if_garbled(field);
  collector.flag_unread_writing();
  collector.flag_poor_reading();
  for (const evidence::Hidden& hidden : evidence.hidden) {
    if (hidden.is_boxed) collector.flag(FlagReason::covered_text, hidden.outline);
  }
  return std::move(collector).finish();
}

}  // namespace hushpage::pages
