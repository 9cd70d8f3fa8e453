#include "sources/pages/signatures.h"

#include "pii/recognizers/labels.h"

namespace hushpage::pages {
namespace {

using evidence::Evidence;
using evidence::PageWord;

// A closing above it, or a caption such as "Signed" on any side.
bool is_announced(const Box& scrawl, const Evidence& evidence) {
  std::string text;
  for (const PageWord& word : evidence.words) {
    if (word.box.shared_area(scrawl.padded(12 * word.size, 3 * word.size)) > 0)
      text.append(word.text).append(" ");
  }
  return pii::announces_signature(text);
}

// A line may be drawn, dotted or typed.
bool stands_on_line(const Box& scrawl, const Evidence& evidence) {
  if (scrawl.height() > evidence.frame.height / 10) return false;  // A chart stands on its axis.
  const auto is_under = [&](const Box& line) {
    return line.width() > line.height() && line.overlap_across(scrawl) > scrawl.width() / 2 &&
           line.bottom > scrawl.centre().y && line.top < scrawl.bottom + scrawl.height();
  };
  return std::ranges::any_of(evidence.rules, is_under) ||
         std::ranges::any_of(evidence.words, [&](const PageWord& word) {
           return word.text.find_first_not_of("_.-") == std::string::npos && is_under(word.box);
         });
}

// A date or an amount that someone has filled in is searched as text.
bool is_legible_number(const Box& scrawl, const Evidence& evidence) {
  double length = 0;
  for (const PageWord& word : evidence.words) {
    if (scrawl.contains(word.box.centre()) && word.is_plausible() &&
        word.text.find_first_not_of("0123456789.,/-$") == std::string::npos)
      length += word.box.width();
  }
  return length > scrawl.width() / 2;
}

}  // namespace

std::vector<Box> signatures_on(const Evidence& evidence) {
  std::vector<Box> signatures;
  for (const auto& [box, is_flourished] : evidence.scrawls) {
    if ((is_flourished || stands_on_line(box, evidence) || is_announced(box, evidence)) &&
        !is_legible_number(box, evidence))
      signatures.push_back(box);
  }
  return signatures;
}

}  // namespace hushpage::pages
