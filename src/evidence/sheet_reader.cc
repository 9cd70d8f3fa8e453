#include "evidence/sheet_reader.h"

#include <re2/re2.h>

#include "evidence/pix.h"
#include "evidence/scrawls.h"
#include "image/warp.h"
#include "text/unicode.h"

namespace hushpage::evidence {
namespace {

using ocr::Segmentation;

constexpr std::size_t kTrialLines = 4;
constexpr std::size_t kRetriedLines = 60;
constexpr std::size_t kFewestLettersToRead = 4;
constexpr double kLeastShare = 0.15;  // With less read, the page lies another way, or has no print.
constexpr double kCertain = 0.8;

std::vector<Box> widest(std::vector<Box> lines, std::size_t most) {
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

// OCR has a character for any blot, and a "1" for any scratch.
bool is_stray_mark(const Reading& reading, const Box& ink) {
  const std::string& text = reading.words[0].text;
  return reading.words.size() == 1 && count_code_points(text) == 1 &&
         (text.size() > 1 || ink.width() < ink.height() / 4 || ink.width() > 1.5 * ink.height());
}

// The dots of a till's or a matrix printer's letters run together into strokes.
GreyImage thickened(const GreyImage& image, double letter) {
  const int blur = std::max(static_cast<int>(letter / 10), 1);
  const PixPointer smooth = own(pixBlockconv(pix_of(image).get(), blur, blur));
  return grey_of(own(pixGammaTRC(nullptr, smooth.get(), 0.6F, 0, 255)));
}

// Print is darker than a watermark, a coloured stamp or a photo's grain.
GreyImage darkest_of(const GreyImage& image, double /*letter*/) {
  return grey_of(own(pixGammaTRC(nullptr, pix_of(image).get(), 1, 10, 85)));
}

// Dirt and the dots of a shaded band are thinner than print, and so paler once blurred.
GreyImage thinned(const GreyImage& image, double letter) {
  const int blur = std::max(static_cast<int>(letter / 20), 1);
  const PixPointer smooth = own(pixBlockconv(pix_of(image).get(), blur, blur));
  return grey_of(own(pixGammaTRC(nullptr, smooth.get(), 1, 20, 150)));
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

Point middle_of(const Word& word, const Reading& reading) {
  return reading.to_sheet(Box{word.left, word.top, word.right, word.bottom}.centre());
}

std::size_t count_letters(const Reading& reading) {
  std::size_t letters = 0;
  for (const Word& word : reading.words) letters += count_code_points(skeleton_of(word.text));
  return letters;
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
  std::vector<Box> lines =
      widest(shapes_of(sheet.ink.marks, sheet.letter, 1).lines, 4 * kTrialLines);
  std::erase_if(lines, [most = lines.empty() ? 0 : lines[0].width()](const Box& line) {
    return line.width() < most / 4;
  });
  std::ranges::stable_sort(lines, {}, &Box::top);
  std::vector<RecognisedWord> words;
  const std::size_t count = std::min(kTrialLines, lines.size());
  for (std::size_t i = 0; i < count && confidence_of(words) < (i < 2 ? kCertain : 0.65); ++i) {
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
  if (recogniser_.is_thorough) read_turned_lines();
  if (shapes_of(sheet_.ink.marks, sheet_.letter, 1).lines.empty()) return;
  whole_ = read_part(around(sheet_.ink.marks), recogniser_, Segmentation::page);
  Transcription sure(sheet_);
  sure.add(whole_, {0.6, 0.7});
  share_read_ = 1 - length_of_letters(sure.unread(), sheet_.letter) /
                        std::max(length_of_letters(sheet_.ink.marks, sheet_.letter), 1.0);
  if (recogniser_.is_thorough && share_read_ > kLeastShare) read_upside_down_lines(sure.unread());
}

std::string SheetReader::text() const {
  std::string text;
  for (const Word& word : whole_.words) text.append(word.text).append(" ");
  return text;
}

Reading SheetReader::read_part(const Box& part, const Recogniser& by, Segmentation segmentation,
                               Retouch retouch) const {
  Affine onto;
  GreyImage crop = sheet_.cut_out(part, onto);
  if (retouch != nullptr) crop = retouch(crop, sheet_.letter);
  return {by.engine->read(crop, segmentation, sheet_.letter, *observer_), onto.inverse()};
}

// Before the rest, which would take each of their letters for a word.
void SheetReader::read_turned_lines() {
  for (const TurnedLine& line : turned_lines(sheet_.ink.marks, sheet_.letter)) {
    Reading best = read_turned(sheet_, line.box, line.angle, recogniser_, *observer_);
    if (confidence_of(best.words) < 0.9) {
      Reading other = read_turned(sheet_, line.box, line.angle - 180, recogniser_, *observer_);
      if (confidence_of(other.words) > confidence_of(best.words)) best = std::move(other);
    }
    if (count_letters(best) < kFewestLettersToRead ||
        (confidence_of(best.words) < 0.6 && !is_code(best)))
      continue;
    // A column of short numbers has the same shape, and PP-OCR reads that sideways too.
    const Reading upright = recogniser_.is_tesseract()
                                ? Reading()
                                : read_part(line.box, recogniser_, Segmentation::block);
    if (upright.words.size() < 2 || confidence_of(upright.words) < kCertain ||
        2 * count_letters(upright) < 3 * upright.words.size())
      take_turned(line, best);
  }
}

// As on a folded card, or a form with a slip to tear off.
void SheetReader::read_upside_down_lines(const std::vector<Box>& unread) {
  constexpr std::size_t kMost = 12;
  for (const Box& box : widest(shapes_of(unread, sheet_.letter, 1).lines, kMost)) {
    std::vector<RecognisedWord> upright;
    std::ranges::copy_if(whole_.words, std::back_inserter(upright),
                         [&](const Word& word) { return box.contains(middle_of(word, whole_)); });
    if (box.width() < 7 * box.height() || confidence_of(upright) > 0.5) continue;
    // A word such as "on" reads well either way up, and so is not among the unread.
    Box whole = box;
    for (const Box& line : shapes_of(sheet_.ink.marks, sheet_.letter, 1).lines) {
      if (line.contains(box.centre()) && line.height() < 1.5 * box.height()) whole = line;
    }
    const Reading turned = read_turned(sheet_, whole, 180, recogniser_, *observer_);
    if (confidence_of(turned.words) < kCertain || count_letters(turned) < 2 * kFewestLettersToRead)
      continue;
    if (confidence_of(read_part(whole, recogniser_, Segmentation::line).words) >
        confidence_of(turned.words) - 0.2)
      continue;
    take_turned(line_within(whole, sheet_.ink.marks, 180), turned);
    std::erase_if(whole_.words,
                  [&](const Word& word) { return whole.contains(middle_of(word, whole_)); });
  }
}

void SheetReader::take_turned(const TurnedLine& line, const Reading& reading) {
  if (line.marks.empty()) return;
  std::vector<Box> level_marks;
  for (const Box& mark : line.marks) {
    level_marks.push_back(reading.to_sheet.inverse().bounds(mark));
    erase_box(mark.padded(1, 1), sheet_.ink);
  }
  const Box all = around(level_marks);
  const Affine to_frame = reading.to_sheet.then(sheet_.to_frame);
  const auto [first, last] = std::ranges::minmax_element(reading.words, {}, &Word::left);
  for (const Word& word : reading.words) {
    // Together they reach the line's edges, since all its ink is now taken as read.
    const Box ink{&word == &*first ? all.left : word.left, all.top,
                  &word == &*last ? all.right : word.right, all.bottom};
    turned_words_.push_back({plain_letters(word.text),
                             to_frame.then(sheet_.frame.from_page.inverse())(corners_of(ink)),
                             to_frame.bounds(ink), ink.height() * to_frame.magnification() / 0.8,
                             Origin::ocr, word.confidence});
  }
}

// A page's layout analysis passes over lone cells, and a doubtful word often reads better alone.
std::vector<Reading> SheetReader::read_again(const std::vector<Box>& marks,
                                             const Recogniser& other) const {
  std::vector<Reading> readings;
  Shapes shapes = shapes_of(sheet_.writing_among(marks), sheet_.letter, 1);
  // Shading or a stamp may join a few lines into one shape.
  std::ranges::copy_if(shapes.drawings, std::back_inserter(shapes.lines), [&](const Box& box) {
    return box.height() < 9 * sheet_.letter && box.width() > 2 * box.height();
  });
  constexpr std::size_t kMostStamps = 3;
  constexpr std::ptrdiff_t kWordsUnderAStamp = 3;
  for (const Box& stamp : widest(shapes.drawings, recogniser_.is_thorough ? kMostStamps : 0)) {
    const auto is_under = [&](const Word& word) { return stamp.contains(middle_of(word, whole_)); };
    const Box strip{0, stamp.top - sheet_.letter, extent_of(sheet_.ink.writing).right,
                    stamp.bottom + sheet_.letter};
    const bool is_photo = std::ranges::any_of(sheet_.ink.pictures, [&](const Box& photo) {
      return photo.shared_area(stamp) > stamp.area() / 2;
    });
    if (stamp.height() > 4 * sheet_.letter &&
        (is_photo || std::ranges::count_if(whole_.words, is_under) >= kWordsUnderAStamp))
      readings.push_back(read_part(strip, recogniser_, Segmentation::block, darkest_of));
  }
  for (const Box& line : widest(std::move(shapes.lines), kRetriedLines)) {
    Reading again = read_part(line, recogniser_, Segmentation::line);
    if (confidence_of(again.words) < 0.6 && line.width() > 3 * line.height() &&
        share_of_ink(sheet_.ink.writing, line) > 0.25) {
      Reading cleaner = read_part(
          line, recogniser_,
          line.height() > 3 * sheet_.letter ? Segmentation::block : Segmentation::line, thinned);
      if (confidence_of(cleaner.words) > confidence_of(again.words)) again = std::move(cleaner);
    }
    if (confidence_of(again.words) < 0.3 && other.engine != recogniser_.engine &&
        line.width() > 3 * line.height()) {
      Reading foreign = read_part(line, other, Segmentation::line);
      if (confidence_of(foreign.words) >= kCertain || is_code(foreign)) again = std::move(foreign);
    }
    // OCR finds a letter in any speck.
    if (line.width() > 2 * line.height() ||
        (confidence_of(again.words) >= 0.8 && !is_stray_mark(again, line)))
      readings.push_back(std::move(again));
  }
  return readings;
}

void SheetReader::finish(const Recogniser& other, double em, Evidence& evidence) const {
  Transcription transcription(sheet_);
  Reading second;
  constexpr double kWorn = 0.62;
  if (share_read_ < kWorn && share_read_ > kLeastShare && recogniser_.is_tesseract() &&
      recogniser_.is_thorough)
    second = read_part(around(sheet_.ink.marks), recogniser_, Segmentation::block, thickened);
  for (const double least : {0.9, 0.8, 0.7}) {
    transcription.add(whole_, {0.5, least});
    transcription.add(second, {0.5, least});
  }
  const std::vector<Reading> lines = read_again(transcription.unread(), other);
  // Each piece of ink goes to the surest word for it.
  for (const double least : {0.85, 0.7, 0.5, 0.3, 0.0}) {
    if (least < 0.7 && share_read_ < kLeastShare / 2) break;  // Its guesses are at a picture.
    transcription.add(second, {0.35, least});
    transcription.add(whole_, {0.35, least});
    for (const Reading& line : lines) transcription.add(line, {0.5, least});
  }
  for (const Reading& line : lines) {
    if (is_code(line)) transcription.add(line, {});
  }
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
