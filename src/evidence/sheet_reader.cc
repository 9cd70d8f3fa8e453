#include "evidence/sheet_reader.h"

#include <re2/re2.h>

#include "evidence/scrawls.h"
#include "image/warp.h"
#include "text/unicode.h"

namespace hushpage::evidence {
namespace {

using ocr::Segmentation;

constexpr std::size_t kTrialLines = 4;
constexpr std::size_t kRetriedLines = 60;
constexpr double kCertain = 0.8;

std::vector<Box> widest_lines(const std::vector<Box>& marks, double letter, std::size_t most) {
  std::vector<Box> lines = shapes_of(marks, letter, 1).lines;
  std::ranges::stable_sort(lines, std::greater(), &Box::width);
  lines.resize(std::min(lines.size(), most));
  return lines;
}

Box around(const std::vector<Box>& boxes) {
  Box all = boxes.front();
  for (const Box& box : boxes) all = all.joined(box);
  return all;
}

// An address or a long number, of which Tesseract is unsure since no dictionary holds it.
bool is_code(const Reading& reading) {
  static const RE2 code(R"([A-Z]*\d[\d/-]{7,}[.,]?|[\w.+-]+@[\w.-]+,?)");
  return reading.words.size() == 1 && RE2::FullMatch(reading.words[0].text, code);
}

Reading read_turned(const Sheet& sheet, const Box& line, double turn, const Recogniser& by,
                    const Observer& observer) {
  Affine onto;
  const GreyImage crop = sheet.cut_out(line, onto);
  const Frame frame(extent_of(crop).right, extent_of(crop).bottom, turn);
  return {by.engine->read(warp(crop, frame.from_page, frame.width, frame.height),
                          Segmentation::line, sheet.letter, observer),
          onto.then(frame.from_page).inverse()};
}

// Stacks of marks that lie on their sides, such as a number that is stamped along the margin.
std::vector<Box> turned_lines(const std::vector<Box>& marks, double letter) {
  constexpr std::size_t kMost = 12;
  std::vector<Box> alone;
  for (const Box& group : group_marks(marks, letter / 2, 0)) {
    if (group.width() > 0.8 * letter && group.width() < 5 * letter && group.height() > 0.1 * letter)
      alone.push_back(group);
  }
  std::vector<Box> lines = group_marks(alone, 0, 1.2 * letter);
  std::erase_if(lines, [&](const Box& line) {
    std::ptrdiff_t lying = 0;
    double filled = 0;
    for (const Box& mark : alone) {
      if (!line.contains(mark.centre())) continue;
      const bool is_whole = mark.width() > 0.6 * line.width();
      lying +=
          is_whole && (mark.width() > mark.height() || mark.height() > 2 * mark.width()) ? 1 : -1;
      filled += mark.height();
    }
    return lying <= 0 || line.height() < 3 * line.width() || line.width() > 5 * letter ||
           filled < 0.6 * line.height();
  });
  std::ranges::stable_sort(lines, std::greater(), &Box::height);
  lines.resize(std::min(lines.size(), kMost));
  return lines;
}

double length_of_letters(const std::vector<Box>& marks, double letter) {
  double length = 0;
  for (const Box& mark : marks)
    length += mark.height() > 0.7 * letter && mark.height() < 4 * letter ? mark.width() : 0;
  return length;
}

}  // namespace

double try_lines(const Sheet& sheet, const Recogniser& recogniser, bool is_upside_down,
                 const Observer& observer) {
  // From top to bottom, since a few neighbours may all be of one odd kind.
  std::vector<Box> lines = widest_lines(sheet.ink.marks, sheet.letter, 4 * kTrialLines);
  std::erase_if(lines, [widest = lines.empty() ? 0 : lines[0].width()](const Box& line) {
    return line.width() < widest / 4;
  });
  std::ranges::stable_sort(lines, {}, &Box::top);
  std::vector<RecognisedWord> words;
  const std::size_t count = std::min(kTrialLines, lines.size());
  for (std::size_t i = 0; i < count; ++i) {
    Box line = lines[(2 * i + 1) * lines.size() / (2 * count)];
    line.right = std::min(line.right, line.left + 14 * line.height());
    std::ranges::move(
        read_turned(sheet, line, is_upside_down ? 180 : 0, recogniser, observer).words,
        std::back_inserter(words));
  }
  return confidence_of(words);
}

SheetReader::SheetReader(Sheet sheet, Recogniser recogniser, const Observer& observer)
    : sheet_(std::move(sheet)), recogniser_(std::move(recogniser)), observer_(&observer) {
  read_turned_lines();
  if (shapes_of(sheet_.ink.marks, sheet_.letter, 1).lines.empty()) return;
  whole_ = read_part(around(sheet_.ink.marks), recogniser_, Segmentation::page);
  Transcription sure(sheet_);
  sure.add(whole_, {0.6, 0.7});
  share_read_ = 1 - length_of_letters(sure.unread(), sheet_.letter) /
                        std::max(length_of_letters(sheet_.ink.marks, sheet_.letter), 1.0);
}

std::string SheetReader::text() const {
  std::string text;
  for (const Word& word : whole_.words) text.append(word.text).append(" ");
  return text;
}

Reading SheetReader::read_part(const Box& part, const Recogniser& by,
                               Segmentation segmentation) const {
  Affine onto;
  const GreyImage crop = sheet_.cut_out(part, onto);
  return {by.engine->read(crop, segmentation, sheet_.letter, *observer_), onto.inverse()};
}

// Before the rest, which would take each of their letters for a word.
void SheetReader::read_turned_lines() {
  for (const Box& line : turned_lines(sheet_.ink.marks, sheet_.letter)) {
    Reading best = read_turned(sheet_, line, 90, recogniser_, *observer_);
    if (Reading up = read_turned(sheet_, line, -90, recogniser_, *observer_);
        confidence_of(up.words) > confidence_of(best.words))
      best = std::move(up);
    std::size_t letters = 0;
    for (const Word& word : best.words) letters += count_code_points(skeleton_of(word.text));
    if (letters < 4 || (confidence_of(best.words) < 0.6 && !is_code(best))) continue;
    const Box all = best.to_sheet.inverse().bounds(line);
    const Affine to_frame = best.to_sheet.then(sheet_.to_frame);
    for (const Word& word : best.words) {
      // Each reaches the line's edges, since all its ink is now taken as read.
      const Box ink{&word == &best.words.front() ? all.left : word.left, all.top,
                    &word == &best.words.back() ? all.right : word.right, all.bottom};
      turned_words_.push_back({plain_letters(word.text),
                               to_frame.then(sheet_.frame.from_page.inverse())(corners_of(ink)),
                               to_frame.bounds(ink), ink.height() * to_frame.magnification() / 0.8,
                               Origin::ocr, word.confidence});
    }
    erase_box(line.padded(1, 1), sheet_.ink);
  }
}

// A page's layout analysis passes over lone cells, and a doubtful word often reads better alone.
void SheetReader::read_again(const Recogniser& other, Transcription& transcription) const {
  std::vector<Reading> codes;
  for (const Box& line :
       widest_lines(sheet_.writing_among(transcription.unread()), sheet_.letter, kRetriedLines)) {
    Reading again = read_part(line, recogniser_, Segmentation::line);
    if (confidence_of(again.words) < 0.6 && other.engine != recogniser_.engine &&
        line.width() > 3 * line.height()) {
      Reading foreign = read_part(line, other, Segmentation::line);
      if (confidence_of(foreign.words) >= kCertain || is_code(foreign)) again = std::move(foreign);
    }
    transcription.add(again, {line.width() > 2 * line.height() ? 0.6 : kCertain, 0.5});
    if (is_code(again)) codes.push_back(std::move(again));
  }
  for (const Reading& code : codes) transcription.add(code, {});
}

void SheetReader::finish(const Recogniser& other, double em, Evidence& evidence) const {
  Transcription transcription(sheet_);
  transcription.add(whole_, {0.5, 0.5});
  read_again(other, transcription);
  transcription.add(whole_, {0.5, 0});
  std::vector<PageWord> words = transcription.words();

  evidence.frame = sheet_.frame;
  evidence.ocr_engine = recogniser_.engine->name();
  evidence.ocr_languages = recogniser_.languages;
  evidence.scrawls = scrawls_on(sheet_, words, em);
  std::ranges::move(words, std::back_inserter(evidence.words));
  std::ranges::copy(turned_words_, std::back_inserter(evidence.words));
  sheet_.describe(shapes_of(sheet_.writing_among(transcription.unread()), sheet_.letter, 2),
                  evidence);
}

}  // namespace hushpage::evidence
