#pragma once

// Folded text cut into words, numbers and marks, for the rules that go by structure.

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "document/passage.h"
#include "pii/claim.h"
#include "pii/folded_text.h"
#include "pii/lexicon/word_class.h"

namespace hushpage::pii {

/// From here on, scripts are written without spaces, so each character is a word.
inline constexpr int kFirstIdeograph = 0x2E80;

enum class Kind : std::uint8_t {
  word,
  number,
  mark,
  placeholder,  ///< Of an earlier redaction.
  cell_end,
  row_end,
};

/// The white space before a token.
enum class Gap : std::uint8_t { none, space, wide, line, paragraph };

enum class Letters : std::uint8_t { lower, capital, upper, mixed, caseless };

/// Where a label counts, most widely first.
enum class Reach : std::uint8_t {
  anywhere,  ///< "passport K4471920"
  heading,   ///< Only before a colon, or over a column.
  role,      ///< The same, and then only for what looks like a name: "Tenant:"
  vague,     ///< Only right before a value that is plainly a code: "Locker no. 44718"
  hint,      ///< It makes a value likely, but not sure: "call"
};

struct Token {
  std::uint32_t begin = 0, end = 0;
  Kind kind = Kind::row_end;
  Gap gap = Gap::paragraph;
  Letters letters = Letters::caseless;
  char mark = 0;  ///< If it is an ASCII mark.
  bool is_camel_case = false;
  bool is_ideograph = false;
  bool is_after_field_edge = false;  ///< A field starts or ends just before it.

  // What the lexicon knows of it alone, of the longest phrase it begins, and of the longest label.
  std::uint8_t phrase_length = 0, label_length = 0;
  Reach reach = Reach::anywhere;
  TypeId label = TypeId::none;
  WordClasses classes = 0, phrase_classes = 0;
  std::uint64_t spelling = 0;  ///< The hash of its Spelling, if it is a word.

  std::size_t size() const { return end - begin; }
  bool is(WordClasses any_class) const { return (classes & any_class) != 0; }
  bool is_word() const { return kind == Kind::word; }
  bool is_number() const { return kind == Kind::number; }
  bool is_alphanumeric() const { return kind <= Kind::number; }
  bool is_boundary() const { return kind >= Kind::cell_end; }
  bool is_one_of(std::string_view marks) const {
    return mark != 0 && marks.find(mark) != std::string_view::npos;
  }
  bool is_capitalised() const {
    return is_word() && (letters == Letters::capital || letters == Letters::upper);
  }
  bool is_lower() const { return is_word() && letters == Letters::lower; }
  bool is_caseless() const { return is_word() && letters == Letters::caseless; }
  bool starts_line() const { return gap >= Gap::line; }
  /// At most one space lies before it.
  bool is_close() const { return gap <= Gap::space; }
  /// The words before it are the last of their line or cell.
  bool ends_line() const { return is_boundary() || !is_close(); }
  /// No word follows on from the words before it.
  bool ends_phrase() const { return !is_alphanumeric() || !is_close(); }
};

/// Tokens from `first` to before `end`.
struct Stretch {
  std::size_t first = 0, end = 0;
  bool empty() const { return end <= first; }
  bool operator==(const Stretch&) const = default;
};

class Tokens {
 public:
  /// `is_type` tells a placeholder's name, in lower case, from other text in brackets.
  explicit Tokens(std::string_view original, bool is_table = false,
                  const std::function<bool(std::string_view)>& is_type = {});

  std::size_t size() const { return size_; }
  /// Outside the text, on either side, there are row ends.
  const Token& operator[](std::size_t i) const { return i < size_ ? tokens_[i] : kOutside; }
  Token& edit(std::size_t i) { return tokens_[i]; }
  /// Marks the edges of a passage's fields, and notes the tokens of each.
  void mark_fields(std::span<const Passage::Field> fields);
  /// By its index among those.
  Stretch field(std::size_t index) const { return fields_[index]; }

  const FoldedText& text() const { return text_; }
  std::string_view lower(std::size_t i) const {
    return {text_.lower().data() + (*this)[i].begin, (*this)[i].size()};
  }
  std::string_view cased(std::size_t i) const {
    return {text_.cased().data() + (*this)[i].begin, (*this)[i].size()};
  }
  Range place(Stretch tokens) const {
    return {(*this)[tokens.first].begin, (*this)[tokens.end - 1].end};
  }
  /// Their place in the text as it was before folding.
  Range original(Stretch tokens) const { return text_.to_original(place(tokens)); }
  /// The tokens that overlap a range of the folded text.
  Stretch covering(Range folded) const;
  Claim claim(Stretch tokens, TypeId type, Basis basis) const {
    return {place(tokens), type, basis};
  }

  /// The end of the word or phrase of a class that starts here; 0 if there is none.
  std::size_t phrase_end(std::size_t i, WordClasses any_class) const {
    const Token& token = (*this)[i];
    if ((token.phrase_classes & any_class) != 0) return i + token.phrase_length;
    return token.is(any_class) ? i + 1 : 0;
  }
  /// Whether such a word or phrase ends just before token `end`.
  bool follows(std::size_t end, WordClasses any_class) const;
  /// Letters and digits with nothing between them, as in "K4471920", are one chunk.
  bool continues_chunk(std::size_t i) const {
    const auto joins = [](const Token& token) {
      return token.is_alphanumeric() && !token.is_caseless();
    };
    return (*this)[i].gap == Gap::none && joins((*this)[i]) && joins((*this)[i - 1]);
  }
  std::size_t chunk_end(std::size_t i) const;
  bool starts_sentence(std::size_t i) const;
  /// The second half of a word that a hyphen and a line end have split.
  bool continues_split_word(std::size_t i) const;
  bool is_year(std::size_t i) const;
  std::size_t count_digits(Stretch tokens) const;
  /// Without marks at either end.
  Stretch trimmed(Stretch tokens) const;

  /// Cuts a stretch at cell ends, placeholders and the edges of fields, and before each token that
  /// `starts_part` names. Gives `visit` each part.
  template <typename Test, typename Visit>
  void for_each_part(Stretch whole, const Test& starts_part, const Visit& visit) const {
    for (Stretch part{whole.first, whole.first}; part.first < whole.end; part.first = part.end) {
      part.end = part.first + 1;
      if (tokens_[part.first].kind > Kind::mark) continue;
      while (part.end < whole.end && tokens_[part.end].kind <= Kind::mark &&
             !tokens_[part.end].is_after_field_edge && !starts_part(part.end))
        ++part.end;
      visit(part);
    }
  }

 private:
  static const Token kOutside;

  FoldedText text_;
  std::vector<Token> tokens_;
  std::size_t size_ = 0;  // Of tokens_, which would cost a division at every access.
  std::vector<Stretch> fields_;
};

}  // namespace hushpage::pii
