#pragma once

#include <functional>
#include <list>

#include <memory>
#include <string>

#include <vector>

#include "base/hash_table.h"
#include "pii/claim.h"
#include "pii/person_name.h"

namespace hushpage::pii {

/// Whether a word, given in lower case, is an everyday one.
using IsCommonWord = std::function<bool(std::string_view)>;

/// The names found so far. It finds their parts again, and says which forms are one person's.
class People {
 public:
  People() = default;
  /// Starts with the names of `base`, which is not copied.
  explicit People(std::shared_ptr<const People> base) : base_(std::move(base)) {}
  People(People&&) = default;
  People& operator=(People&&) = default;

  void add(const PersonName& name, const IsCommonWord& is_common);
  /// Initials that a text has given for a name, as in "Callum Reddy (CR)".
  void add_initials(std::string_view initials, const PersonName& name);
  /// Claims each mention of a known word, and names that are run together, such as "helenokafor".
  /// It passes over the words of `found`, which is in order, unless a name goes on past them.
  void find(const Tokens& tokens, std::span<const Claim> found, Claims& claims) const;

  /// The same for the forms of one person's name. A part of a name belongs to the one fuller name
  /// that it can be short for. With two Adeyemis, "Adeyemi" alone is neither: a guess could give
  /// one's deeds to the other.
  std::string identity_of(const PersonName& name) const;
  bool knows(const PersonName& name) const;
  /// The titles that have stood before that whole name: kMaleTitle, kFemaleTitle, both or none.
  WordClasses titles_of(const PersonName& name) const;
  /// Whether its surname has been seen with a man's title and with a woman's.
  bool has_both_titles(const PersonName& name) const;

 private:
  using Bearers = std::vector<const PersonName*>;
  struct Word {
    Bearers bearers;
    bool is_common = false;
  };
  /// A form without spaces. Its name is null if two people share it.
  struct ShortForm {
    const PersonName* name = nullptr;
    bool is_initials = false;
  };

  void add_short_form(std::uint64_t form, const PersonName& name, bool is_initials);
  const PersonName* find_name(std::uint64_t spelling) const;
  const Word* find_word(std::uint64_t spelling) const;
  const ShortForm* find_short_form(std::uint64_t spelling) const;
  WordClasses titles_of(std::uint64_t spelling) const;
  Bearers fuller_names(const PersonName& name) const;
  std::size_t known_end(const Tokens& tokens, std::size_t i) const;
  bool is_run_together(const Tokens& tokens, std::size_t i) const;
  bool can_stand_alone(const Tokens& tokens, std::size_t i) const;
  /// It takes no word from the byte `limit` on.
  Stretch whole_mention(const Tokens& tokens, Stretch name, std::size_t limit) const;

  // The tables are by Spelling.
  std::shared_ptr<const People> base_;
  std::list<PersonName> names_;
  HashTable<const PersonName*> by_spelling_;
  std::list<Word> word_list_;  // Each with the base's bearers too.
  HashTable<Word*> words_;
  HashTable<ShortForm> short_forms_;
  HashTable<WordClasses> titles_;  // Those seen before a name, and before its last word.
};

}  // namespace hushpage::pii
