#include "evidence/transcription.h"

#include <unicode/uchar.h>

#include <optional>

#include "text/bidi.h"
#include "text/code_points.h"
#include "text/unicode.h"

namespace hushpage::evidence {
namespace {

// In the sheet's pixels.
struct Claim {
  const RecognisedWord* word;
  Box box;
  Box band;
  std::vector<std::size_t> marks;
};

double length_of(const Word& word) { return static_cast<double>(count_code_points(word.text)); }

bool has_tall_letter(std::string_view text) {
  return std::ranges::any_of(text, [](char c) {
    return is_ascii_upper(c) || is_ascii_digit(c) ||
           std::string_view("bdfhkl").find(c) != std::string_view::npos;
  });
}

// From the height of the capitals, digits and ascenders near a word, since a line may hold a
// small label and a large value.
double em_near(std::span<const RecognisedWord> line, const RecognisedWord& word) {
  std::vector<double> tall;
  std::vector<double> all;
  for (const RecognisedWord& other : line) {
    const double gap = std::max(other.left - word.right, word.left - other.right);
    if (gap > 8 * (word.bottom - word.top) + 1 && has_letter_or_digit(word.text)) continue;
    const double ascent = other.baseline - other.top;
    all.push_back(ascent / (has_right_to_left(other.text) ? 0.65 : 0.56));
    if (has_tall_letter(other.text)) tall.push_back(ascent / 0.72);
  }
  return std::max(median_of(tall.empty() ? all : tall), 4.0);
}

// Tesseract's Persian has hardly seen digits, and makes up a few for a row of many.
bool is_doubtful_number(const Word& word) {
  return word.confidence < 0.8 && has_letter_or_digit(word.text) &&
         std::ranges::any_of(to_utf32(word.text), [](char32_t character) {
           return character > 0x7F && u_isdigit(static_cast<UChar32>(character)) != 0;
         });
}

void claim_line(std::span<const RecognisedWord> line, const Affine& to_sheet, MinConfidence least,
                std::vector<Claim>& claims) {
  const bool is_believed = confidence_of(line) >= least.of_line;
  for (const RecognisedWord& word : line) {
    if (word.confidence < least.of_word || is_doubtful_number(word) ||
        (!is_believed && (word.confidence < 0.8 || length_of(word) < 3)))
      continue;
    const double em = em_near(line, word);
    claims.push_back({&word, to_sheet.bounds({word.left, word.top, word.right, word.bottom}),
                      to_sheet.bounds({word.left, word.baseline - 0.8 * em, word.right,
                                       word.baseline + 0.2 * em})});
  }
}

// Tesseract's boxes overlap, and leave out a mark at a word's end.
Claim* owner_of(const Box& mark, std::vector<Claim>& claims) {
  Claim* owner = nullptr;
  double best = 0;
  for (Claim& claim : claims) {
    const double em = claim.band.height();
    const Box reach = claim.band.padded(0.2 * em, 0.3 * em);
    if (!reach.contains(mark.centre()) || mark.height() > 2 * em) continue;
    const double inside = std::min(claim.box.overlap_across(mark) / mark.width(), 1.0);
    const double score = 1000 + inside - std::abs(mark.centre().y - claim.band.centre().y) / em -
                         claim.box.width() / (1000 * em);
    if (score > best) {
      best = score;
      owner = &claim;
    }
  }
  return owner;
}

// A line under them joins words into one mark. Each takes its own part, and the rest stays unread.
void cut_at_ends(const Claim& claim, std::vector<Box>& marks) {
  const double em = claim.band.height();
  if (claim.word->confidence < 0.6 || length_of(*claim.word) < 2) return;
  for (std::size_t i = 0, count = marks.size(); i < count; ++i) {
    const Box mark = marks[i];
    if (mark.shared_area(claim.band) <= 0 || mark.height() > 2 * em ||
        std::abs(mark.centre().y - claim.band.centre().y) > 0.6 * em)
      continue;
    if (mark.left < claim.box.left - em) {
      marks[i].left = claim.box.left - em / 8;
      marks.push_back({mark.left, mark.top, marks[i].left, mark.bottom});
    }
    if (mark.right > claim.box.right + em) {
      marks[i].right = claim.box.right + em / 8;
      marks.push_back({marks[i].right, mark.top, mark.right, mark.bottom});
    }
  }
}

// Beside a picture, OCR's line may be so high that it takes in the caption above a word.
void fit_to_letters(Claim& claim, const std::vector<Box>& marks) {
  if (length_of(*claim.word) < 2 || has_right_to_left(claim.word->text)) return;
  Box tallest;
  for (const Box& mark : marks) {
    if (mark.height() > tallest.height() && claim.box.contains(mark.centre())) tallest = mark;
  }
  const double em = tallest.height() / (has_tall_letter(claim.word->text) ? 0.72 : 0.52);
  if (em == 0 || claim.band.height() < 1.15 * em || claim.box.height() < 1.6 * tallest.height())
    return;
  claim.band = {claim.band.left, tallest.bottom - 0.8 * em, claim.band.right,
                tallest.bottom + 0.2 * em};
}

// A small caption lies where a large word's accents would. Those are fewer.
void give_back_other_lines(Claim& claim, const std::vector<Box>& marks, std::vector<Box>& unread) {
  constexpr std::ptrdiff_t kMostAccents = 3;
  if (claim.marks.empty() || has_right_to_left(claim.word->text)) return;
  const Box& tallest =
      marks[std::ranges::max(claim.marks, {}, [&](std::size_t i) { return marks[i].height(); })];
  const auto is_apart = [&](std::size_t i) {
    return marks[i].overlap_down(tallest) < 0 && marks[i].height() > 0.22 * tallest.height();
  };
  if (std::ranges::count_if(claim.marks, is_apart) <= kMostAccents) return;
  for (const std::size_t i : claim.marks) {
    if (is_apart(i)) unread.push_back(marks[i]);
  }
  std::erase_if(claim.marks, is_apart);
}

// Whether a word is in its place already, and not just a piece of it.
bool is_known(const Word& word, const Box& box, const std::vector<PageWord>& words) {
  return std::ranges::any_of(words, [&](const PageWord& known) {
    const double shared = known.box.shared_area(box);
    if (shared <= 0 ||
        (word.text.size() > known.text.size() && word.text.find(known.text) != std::string::npos))
      return false;
    // The box of a lone letter may lie half beside it.
    return shared > box.area() / 2 || (known.text == word.text && length_of(word) == 1);
  });
}

// A rule's end or a speck reads as punctuation, and a row of strange digits as one character.
bool stands_for(const RecognisedWord& word, const Box& ink, double em, double letter) {
  const bool is_mark = !has_letter_or_digit(word.text);
  const bool is_speck =
      length_of(word) <= 2 && (std::max(ink.width(), ink.height()) < 0.6 * letter ||
                               (word.confidence < 0.45 && ink.width() < 2 * letter));
  const bool is_bar =
      length_of(word) == 1 && ink.height() > 2.4 * letter && ink.width() < ink.height() / 5;
  if (is_bar) return false;
  // A row of dashes reads as letters, or as the Chinese for "one".
  if (!is_mark && ink.height() < 0.45 * letter &&
      (word.confidence < 0.8 || word.text.starts_with("一")))
    return false;
  return !is_speck && !(is_mark && word.confidence < 0.6) &&
         ink.width() <= em * ((word.confidence > 0.9 ? 1.5 : 0.9) * length_of(word) + 1);
}

// A piece of a picture is thicker than any letter of its size.
bool is_blob(const Word& word, const Box& ink, const Sheet& sheet) {
  return length_of(word) <= 2 && ink.height() > 1.5 * sheet.letter &&
         stroke_of(sheet.ink.writing, ink) > 0.24 * ink.height();
}

// Tesseract has no bullet, and takes a sans-serif "I" for a bar, which would hang below the line.
std::string spelling_of(const Word& word, const Box& ink, const Box& band, const GreyImage& image) {
  const double em = band.height();
  const double rise = band.bottom - 0.2 * em - ink.bottom;
  if (length_of(word) == 1 && ink.height() > 0.18 * em && ink.height() < 0.6 * em &&
      std::abs(ink.width() - ink.height()) < 0.2 * ink.height() && rise > 0.06 * em &&
      share_of_ink(image, ink) > 0.7)
    return "\u2022";
  if (word.text != "|") return plain_letters(word.text);
  return std::abs(rise) < 0.08 * em && ink.height() < 0.85 * em ? "I" : "";
}

}  // namespace

// A word is only as sure as its least sure character, so a long one is not weighed by its length.
double confidence_of(std::span<const RecognisedWord> words) {
  double sum = 0;
  double weights = 0;
  for (const Word& word : words) {
    const double weight = std::min(length_of(word), 6.0);
    sum += word.confidence * weight;
    weights += weight;
  }
  return sum / std::max(weights, 1.0);
}

void Transcription::add(const Reading& reading, MinConfidence least) {
  const std::vector<RecognisedWord>& words = reading.words;
  std::vector<Claim> claims;
  for (auto first = words.begin(); first != words.end();) {
    const auto end = std::find_if(first + 1, words.end(),
                                  [](const RecognisedWord& word) { return word.starts_line; });
    claim_line({first, end}, reading.to_sheet, least, claims);
    first = end;
  }
  std::erase_if(claims, [&](const Claim& claim) {
    return is_known(*claim.word, sheet_.to_frame.bounds(claim.band), words_);
  });
  if (claims.empty()) return;
  for (Claim& claim : claims) fit_to_letters(claim, unread_);
  for (const Claim& claim : claims) cut_at_ends(claim, unread_);
  std::vector<Box> unread;
  for (std::size_t i = 0; i < unread_.size(); ++i) {
    Claim* owner = owner_of(unread_[i], claims);
    owner != nullptr ? owner->marks.push_back(i) : unread.push_back(unread_[i]);
  }
  for (Claim& claim : claims) {
    give_back_other_lines(claim, unread_, unread);
    const double em = claim.band.height();
    // Letters that touch a signature or a stamp are part of its mark.
    Box ink{claim.box.left, std::max(claim.box.top, claim.band.top), claim.box.right,
            std::min(claim.box.bottom, claim.band.bottom)};
    std::optional<Box> marked;
    for (const std::size_t mark : claim.marks)
      marked = marked.value_or(unread_[mark]).joined(unread_[mark]);
    if (marked)
      ink = marked->width() > 0.3 * em * length_of(*claim.word) ? *marked : ink.joined(*marked);
    const bool is_bullet =
        spelling_of(*claim.word, ink, claim.band, sheet_.ink.writing) == "\u2022";
    if ((marked || (claim.word->confidence >= 0.6 && !is_read(ink))) && ink.height() > 0 &&
        (is_bullet ||
         (stands_for(*claim.word, ink, em, sheet_.letter) && !is_blob(*claim.word, ink, sheet_)))) {
      keep(*claim.word, ink, claim.band);
    } else {
      for (const std::size_t mark : claim.marks) unread.push_back(unread_[mark]);
    }
  }
  unread_ = std::move(unread);
}

bool Transcription::is_read(const Box& ink) const {
  const Box box = sheet_.to_frame.bounds(ink);
  return std::ranges::any_of(
      words_, [&](const PageWord& word) { return word.box.shared_area(box) > box.area() / 5; });
}

void Transcription::keep(const RecognisedWord& word, const Box& ink, const Box& band) {
  std::string text = spelling_of(word, ink, band, sheet_.ink.writing);
  if (text.empty()) return;
  const Box box = sheet_.to_frame.bounds({ink.left, band.top, ink.right, band.bottom});
  // A first reading may have seen only a slice of the line.
  for (std::size_t i = words_.size(); i-- > 0;) {
    if (words_[i].box.shared_area(box) <= 0.7 * words_[i].box.area()) continue;
    words_.erase(words_.begin() + static_cast<std::ptrdiff_t>(i));
    strokes_.erase(strokes_.begin() + static_cast<std::ptrdiff_t>(i));
  }
  words_.push_back({std::move(text), sheet_.on_page(ink), box, box.height(), Origin::ocr,
                    static_cast<float>(word.confidence)});
  strokes_.push_back(stroke_of(sheet_.ink.writing, ink) / band.height());
}

std::vector<PageWord> Transcription::words() const {
  std::vector<PageWord> words = words_;
  const double usual = median_of(strokes_);
  for (std::size_t i = 0; i < words.size(); ++i) words[i].is_bold = strokes_[i] > 1.25 * usual;
  return words;
}

}  // namespace hushpage::evidence
