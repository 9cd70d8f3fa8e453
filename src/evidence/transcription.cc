#include "evidence/transcription.h"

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

void claim_line(std::span<const RecognisedWord> line, const Affine& to_sheet,
                double least_confidence, std::vector<Claim>& claims) {
  const bool is_believed = confidence_of(line) >= least_confidence;
  for (const RecognisedWord& word : line) {
    if (!is_believed && (word.confidence < 0.8 || length_of(word) < 3)) continue;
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
bool stands_for(const RecognisedWord& word, const Box& ink, double em) {
  const bool is_noise = !has_letter_or_digit(word.text) && word.confidence < 0.6;
  return !is_noise && ink.width() <= em * (0.9 * length_of(word) + 1);
}

}  // namespace

double confidence_of(std::span<const RecognisedWord> words) {
  double sum = 0;
  double length = 0;
  for (const Word& word : words) {
    sum += word.confidence * length_of(word);
    length += length_of(word);
  }
  return sum / std::max(length, 1.0);
}

void Transcription::add(const std::vector<RecognisedWord>& words, const Affine& to_sheet,
                        double least_confidence) {
  std::vector<Claim> claims;
  for (auto first = words.begin(); first != words.end();) {
    const auto end = std::find_if(first + 1, words.end(),
                                  [](const RecognisedWord& word) { return word.starts_line; });
    claim_line({first, end}, to_sheet, least_confidence, claims);
    first = end;
  }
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
    if ((!marked && claim.word->confidence < 0.6) || ink.height() <= 0 ||
        !stands_for(*claim.word, ink, em)) {
      for (const std::size_t mark : claim.marks) unread.push_back(unread_[mark]);
      continue;
    }
    const Box box =
        sheet_.to_frame.bounds({ink.left, claim.band.top, ink.right, claim.band.bottom});
    words_.push_back({plain_letters(claim.word->text), sheet_.on_page(ink), box, box.height(),
                      Origin::ocr, static_cast<float>(claim.word->confidence)});
  }
  unread_ = std::move(unread);
}

}  // namespace hushpage::evidence
