#pragma once

#include <string>
#include <string_view>

#include <vector>

#include "base/hash_table.h"
#include "pii/tokens.h"

namespace hushpage::pii {

/// The words, phrases and labels of all languages together, since a text may mix them.
class Lexicon {
 public:
  void add_word(std::string_view phrase, WordClass word_class);
  void add_label(std::string_view phrase, TypeId type, Reach reach);

  /// Fills in each token's classes and label.
  void annotate(Tokens& tokens) const;

 private:
  struct Entry {
    std::uint32_t classes = 0;
    TypeId label = TypeId::none;
    Reach reach = Reach::anywhere;
    bool has_spaces = false;
    bool goes_on = false;  // It begins a longer phrase.
  };
  Entry& entry_of(std::string_view phrase);
  void annotate(Tokens& tokens, std::size_t first) const;
  bool has_street_ending(std::string_view word) const;

  // By Spelling. Every prefix has an entry, so a search ends at the first that is missing.
  HashTable<Entry> entries_;
  std::vector<std::string> street_endings_;
};

/// "{home,work} phone" gives "home phone" and "work phone".
std::vector<std::string> expand_braces(std::string_view pattern);

}  // namespace hushpage::pii
