// The readers of text files and their decoders, without a search.

#include <algorithm>

#include "fuzz/exercise_parsers.h"
#include "sources/text/rewriter.h"
#include "sources/text/text_file.h"
#include "text/unicode.h"

namespace hushpage {
namespace {

void check_piece(const sources::Piece& piece) {
  const Passage& passage = piece.passage;
  require(valid_utf8(passage.text) == passage.text, "a passage is UTF-8");
  require(piece.raw_places.empty() ? passage.text.size() == piece.raw.size()
                                   : piece.raw_places.size() == passage.text.size() + 1,
          "each byte has a place");
  require(std::ranges::all_of(piece.raw_places, [&](auto at) { return at <= piece.raw.size(); }),
          "each place lies in the file");
  std::size_t start = 0;
  for (const Passage::Field& field : passage.fields) {
    require(start <= field.place.begin && field.place.begin <= field.place.end &&
                field.place.end <= passage.text.size(),
            "fields are in order, and lie in their passage");
    start = field.place.begin;
  }
}

// Every run of digits and capital Z, as a search might find them.
std::vector<sources::Edit> edits_of(std::string_view text) {
  constexpr std::string_view kFound = "0123456789Z";
  std::vector<sources::Edit> edits;
  for (std::size_t at = text.find_first_of(kFound); at != std::string_view::npos;) {
    const std::size_t end = std::min(text.find_first_not_of(kFound, at), text.size());
    edits.push_back({{at, end}, "[X]"});
    at = text.find_first_of(kFound, end);
  }
  return edits;
}

struct Reading {
  std::string text, copy, rewritten;
  std::size_t values = 0;
};

Reading read(std::string_view bytes, TextFormat format) {
  const sources::TextFile file(sources::Input::of_memory(bytes), "", {format, "UTF-8"});
  Reading reading;
  sources::Rewriter copier;
  sources::Rewriter rewriter;
  const auto reader = file.pieces();
  for (sources::Piece piece; reader->read(piece);) {
    check_piece(piece);
    reading.text += piece.passage.text;
    reading.copy += copier.rewrite(piece, {});
    reading.rewritten += rewriter.rewrite(piece, edits_of(piece.passage.text));
    reading.values += piece.values.size();
  }
  return reading;
}

void exercise_format(std::string_view bytes, TextFormat format) {
  const Reading reading = read(bytes, format);
  require(reading.copy == bytes, "without edits, every byte comes back");
  require(valid_utf8(reading.rewritten) == reading.rewritten, "no edit cuts a character");
  if (format == TextFormat::json || format == TextFormat::csv) {
    std::size_t values = 0;
    allow_refusal([&] { values = read(reading.rewritten, format).values; });
    // Another separator may win in a result, since they are found by counting.
    require(
        format == TextFormat::csv ? values > 0 || reading.values == 0 : values == reading.values,
        "the result keeps its structure");
  }
  // Only the name of a tag or an attribute is not searched, and this word is neither.
  constexpr std::string_view kWord = " ZZ , ";
  if (bytes.find(kWord) == std::string_view::npos) return;
  require(reading.text.find("ZZ") != std::string::npos, "no text is left out of the search");
  require(reading.rewritten.find(kWord) == std::string::npos, "no edit is lost");
}

}  // namespace

void exercise_decoders(std::string_view bytes) {
  for (const TextFormat format :
       {TextFormat::markdown, TextFormat::csv, TextFormat::json, TextFormat::xml, TextFormat::html})
    allow_refusal([&] { exercise_format(bytes, format); });
}

}  // namespace hushpage
