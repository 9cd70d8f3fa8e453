#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/hash_table.h"
#include "pii/tokens.h"

namespace hushpage::pii {

/// The words, phrases and labels of each language. A text may quote a foreign address or form, so
/// any language's words can announce a value. But only English and the text's own language can
/// speak against a name: "Ma" is a word in French, and a surname elsewhere.
class Lexicon {
 public:
  /// What is added from now on belongs to this language, given by its ISO 639-2/T code.
  void start_language(const std::string& language) { languages_.push_back(language); }
  void add_word(std::string_view phrase, WordClass word_class);
  void add_label(std::string_view phrase, TypeId type, Reach reach);
  /// Call it once, after the last word.
  void finish();

  /// Fills in each token's classes and label.
  void annotate(Tokens& tokens) const;

 private:
  struct Entry {
    std::vector<WordClasses> by_language;
    WordClasses everywhere = 0;     // In a text of any language.
    WordClasses in_lower_case = 0;  // The same, for a word that cannot be a name.
    WordClasses somewhere = 0;      // In a text of at least one language.
    TypeId label = TypeId::none;
    Reach reach = Reach::anywhere;
    bool has_spaces = false;
  };
  struct Prefix {
    std::uint32_t entry = 0;  // From 1.

    // A bit for each byte that can follow it, modulo 32. This spares most look-ups of two words.
    std::uint32_t next_bytes = 0;
  };
  class TextLanguage;

  Entry& entry_of(std::string_view phrase);
  static WordClasses classes_of(const Entry& entry, const Token& first, std::size_t bytes,
                                TextLanguage& language);
  void look_up(Tokens& tokens, std::size_t first, TextLanguage& language) const;
  void note_ending(Tokens& tokens, std::size_t i) const;

  std::vector<std::string> languages_;
  std::vector<Entry> entries_;
  // By Spelling. Every prefix is there, so a search ends at the first that is missing.
  HashTable<Prefix> prefixes_;
  std::vector<std::string> street_endings_, id_endings_;
};

/// "{home,work} phone" gives "home phone" and "work phone".
std::vector<std::string> expand_braces(std::string_view pattern);

}  // namespace hushpage::pii
