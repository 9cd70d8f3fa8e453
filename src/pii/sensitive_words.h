#pragma once

#include <map>
#include <set>
#include <string>

#include "pii/phrase_set.h"

namespace hushpage::pii {

/// The lists of rules/sensitive.json: health, pay and the other special categories, and the words
/// that tell whose such a fact is.
class SensitiveWords {
 public:
  enum class NamePart { none, given, family };
  /// What the heading of a column or of a form's box says.
  struct Label {
    TypeId type = TypeId::none;
    /// It is of somebody else than its row is about, as "Approved by" is.
    bool is_of_another = false;
    /// It is of the very person whom its row or form is about, as "Name" and "Tenant" are.
    bool is_of_subject = false;
    NamePart part = NamePart::none;
  };
  /// Reads each heading once. The texts must outlive it.
  class Labels {
   public:
    const Label& operator[](std::string_view heading);

   private:
    std::map<std::string_view, Label> known_;
  };

  static const SensitiveWords& built_in();

  const std::vector<TypeId>& types() const { return types_; }
  /// In the tokens' folded text. Of pay it is the amount after such a word.
  std::vector<Claim> find(const Tokens& tokens) const;
  bool is_pronoun(std::string_view lower) const { return pronouns_.contains(lower); }
  TypeId pay() const { return pay_; }

 private:
  SensitiveWords();
  Label read_label(std::string_view heading) const;

  std::vector<TypeId> types_;
  TypeId pay_ = TypeId::none;
  PhraseSet words_, headings_, others_, subjects_, given_names_, family_names_;
  std::set<std::string, std::less<>> pronouns_;
};

}  // namespace hushpage::pii
