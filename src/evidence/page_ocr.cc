#include "evidence/page_ocr.h"

#include <re2/re2.h>

#include "base/limits.h"
#include "evidence/skew.h"

#include "image/warp.h"
#include "text/language.h"

namespace hushpage::evidence {
namespace {

constexpr std::size_t kTrialLines = 4;
constexpr std::size_t kRetriedLines = 60;
constexpr double kCertain = 0.8;

// Tesseract does best on letters of 16 to 48 pixels.
double zoom_for(const GreyImage& image, double letter) {
  const double wanted = letter < 15 ? std::min(20 / letter, 4.0) : letter > 48 ? 32 / letter : 1;
  return std::min(wanted,
                  std::max(std::sqrt(limits::kRenderPixels / extent_of(image).area()), 1.0));
}

std::vector<Box> widest_lines(const std::vector<Box>& marks, double letter, std::size_t most) {
  std::vector<Box> lines = shapes_of(marks, letter, 1).lines;
  std::ranges::stable_sort(lines, std::greater(), &Box::width);
  lines.resize(std::min(lines.size(), most));
  return lines;
}

// The part of the sheet that is worth Tesseract's time.
Box written_part(const Sheet& sheet) {
  Box all = sheet.ink.marks.front();
  for (const Box& mark : sheet.ink.marks) all = all.joined(mark);
  return all;
}

// An address or a long number, of which Tesseract is unsure since no dictionary holds it.
bool is_code(const Reading& reading) {
  static const RE2 code(R"([A-Z]*\d[\d/-]{7,}[.,]?|[\w.+-]+@[\w.-]+,?)");
  return reading.words.size() == 1 && RE2::FullMatch(reading.words[0].text, code);
}

}  // namespace

const Tesseract& PageOcr::engine(const std::string& languages) const {
  const std::lock_guard lock(mutex_);
  return engines_.try_emplace(languages, languages).first->second;
}

std::vector<std::string> PageOcr::candidates(const Known& known) const {
  if (!languages_.empty()) return {languages_};
  if (!known.is_left_to_right && Tesseract::installed_languages().contains("fas"))
    return {"eng", "fas"};
  return {"eng"};
}

// Reading a few lines each way is quicker than Tesseract's own detection, and needs less text.
PageOcr::Trial PageOcr::best_trial(const Sheet& sheet, const Known& known,
                                   const Observer& observer) const {
  const bool may_turn = !known.text_angle;
  if (!may_turn && candidates(known).size() == 1) return {candidates(known).front()};
  std::vector<GreyImage> lines;
  for (Box line : widest_lines(sheet.ink.marks, sheet.letter, kTrialLines)) {
    Affine onto;
    line.right = std::min(line.right, line.left + 14 * line.height());
    lines.push_back(sheet.cut_out(line, onto));
  }
  Trial best{candidates(known).front()};
  for (const double turn : {0.0, 180.0}) {
    for (const std::string& languages : candidates(known)) {
      if (best.confidence >= kCertain || (turn != 0 && !may_turn)) return best;
      std::vector<RecognisedWord> words;
      for (const GreyImage& line : lines) {
        const Box size = extent_of(line);
        const GreyImage turned =
            warp(line, Frame(size.right, size.bottom, turn).from_page, size.right, size.bottom);
        std::ranges::move(engine(languages).read(turned, Segmentation::line, observer),
                          std::back_inserter(words));
      }
      const double confidence = confidence_of(words);
      if (confidence > best.confidence + (turn == 0 ? 0.03 : 0.1) &&
          (turn == 0 || confidence > 0.55))
        best = {languages, turn, confidence};
    }
  }
  return best;
}

Reading PageOcr::read_part(const Sheet& sheet, const Box& part, const std::string& languages,
                           Segmentation segmentation, const Observer& observer) const {
  Affine onto;
  const GreyImage crop = sheet.cut_out(part, onto);
  return {engine(languages).read(crop, segmentation, observer), onto.inverse()};
}

void PageOcr::transcribe(const Sheet& sheet, std::string languages, const Known& known,
                         const Observer& observer, Evidence& evidence) const {
  Reading page = read_part(sheet, written_part(sheet), languages, Segmentation::page, observer);
  const std::string other =
      languages == "eng" ? candidates(known).back() : candidates(known).front();
  if (languages_.empty() && languages == "eng") {
    // A few misread words can look like any language.
    constexpr std::size_t kFewestBytesForLanguage = 120;
    std::string text;
    for (const Word& word : page.words) text.append(word.text).append(" ");
    if (const std::string found = language_of(text);
        text.size() >= kFewestBytesForLanguage && found != languages &&
        Tesseract::installed_languages().contains(found)) {
      languages = found;
      page = read_part(sheet, written_part(sheet), languages, Segmentation::page, observer);
    }
  }
  Transcription transcription(sheet);
  transcription.add(page, {0.5, 0.5});

  // Its layout analysis passes over lone cells, and a doubtful word often reads better alone.
  std::vector<Reading> codes;
  for (const Box& line : widest_lines(transcription.unread(), sheet.letter, kRetriedLines)) {
    Reading again = read_part(sheet, line, languages, Segmentation::line, observer);
    if (confidence_of(again.words) < 0.6 && other != languages &&
        line.width() > 3 * line.height()) {
      Reading foreign = read_part(sheet, line, other, Segmentation::line, observer);
      if (confidence_of(foreign.words) >= kCertain || is_code(foreign)) again = std::move(foreign);
    }
    transcription.add(again, {line.width() > 2 * line.height() ? 0.6 : kCertain, 0.5});
    if (is_code(again)) codes.push_back(std::move(again));
  }
  for (const Reading& code : codes) transcription.add(code, {});
  transcription.add(page, {0.5, 0});

  std::ranges::move(transcription.words(), std::back_inserter(evidence.words));
  evidence.ocr_languages = languages;
  sheet.describe(shapes_of(transcription.unread(), sheet.letter, 2), evidence);
}

void PageOcr::read(const GreyImage& levelled, double letter, const Known& known,
                   const Observer& observer, Evidence& evidence) const {
  const std::optional<double>& text_angle = known.text_angle;
  const auto sheet_at = [&](double angle) {
    return Sheet(levelled, letter, {0, 0, evidence.width, evidence.height},
                 std::remainder(angle, 360), zoom_for(levelled, letter));
  };
  Sheet sheet = sheet_at(text_angle ? *text_angle : line_angle(marks_of(levelled), letter));
  Trial trial = best_trial(sheet, known, observer);
  if (!text_angle && trial.confidence < 0.55) {
    Sheet across = sheet_at(std::abs(sheet.frame.angle) < 45 ? 90 : 0);
    const Trial other = best_trial(across, known, observer);
    if (other.confidence >= 0.55 || across.frame.angle == 0) {
      trial = other;
      sheet = std::move(across);
    } else if (sheet.frame.angle != 0) {
      sheet = sheet_at(0);  // Nothing says that it is askew.
    }
  }
  if (trial.turn != 0) sheet = sheet_at(sheet.frame.angle + trial.turn);
  evidence.frame = sheet.frame;
  if (shapes_of(sheet.ink.marks, sheet.letter, 1).lines.empty())
    return sheet.describe(shapes_of(sheet.ink.marks, sheet.letter, 2), evidence);
  transcribe(sheet, trial.languages, known, observer, evidence);
}

}  // namespace hushpage::evidence
