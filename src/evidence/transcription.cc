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
    if (std::ranges::any_of(other.text, [](char c) {
          return is_ascii_upper(c) || is_ascii_digit(c) ||
                 std::string_view("bdfhkl").find(c) != std::string_view::npos;
        }))
      tall.push_back(ascent / 0.72);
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

// A rule's end or a speck reads as punctuation, and a row of strange digits as one character.
bool stands_for(const RecognisedWord& word, const Box& ink, double em, double letter) {
  const bool is_mark = !has_letter_or_digit(word.text);
  const bool is_speck = length_of(word) <= 2 && std::max(ink.width(), ink.height()) < 0.6 * letter;
  return !is_speck && !(is_mark && word.confidence < 0.6) &&
         ink.width() <= em * (0.9 * length_of(word) + 1);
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
    const Box box = sheet_.to_frame.bounds(claim.band);
    // The box of a lone letter may lie half beside it.
    return std::ranges::any_of(words_, [&](const PageWord& known) {
      return known.box.shared_area(box) >
             (known.text == claim.word->text && length_of(*claim.word) == 1 ? 0 : box.area() / 2);
    });
  });
  std::vector<Box> unread;
  for (std::size_t i = 0; i < unread_.size(); ++i) {
    Claim* owner = owner_of(unread_[i], claims);
    owner != nullptr ? owner->marks.push_back(i) : unread.push_back(unread_[i]);
  }
  for (const Claim& claim : claims) {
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
    if ((marked || claim.word->confidence >= 0.6) && ink.height() > 0 &&
        (is_bullet || stands_for(*claim.word, ink, em, sheet_.letter))) {
      keep(*claim.word, ink, claim.band);
    } else {
      for (const std::size_t mark : claim.marks) unread.push_back(unread_[mark]);
    }
  }
  unread_ = std::move(unread);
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
