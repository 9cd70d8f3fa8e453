#pragma once

#include <string>

#include "pii/phrase_set.h"

namespace hushpage::pii {

/// The lists of rules/sensitive.json: health, pay and the other special categories.
class SensitiveWords {
 public:
  static const SensitiveWords& built_in();

  const std::vector<TypeId>& types() const { return types_; }
  /// In the tokens' folded text. Of pay it is the amount after such a word.
  std::vector<Claim> find(const Tokens& tokens) const;
  /// Of a column or a form's box; TypeId::none if it announces none of them.
  TypeId type_under(const std::string& heading) const;
  /// Whether a heading is of somebody else than its row is about, as "Approved by" is.
  bool is_of_another(const std::string& heading) const;

 private:
  SensitiveWords();

  std::vector<TypeId> types_;
  TypeId pay_ = TypeId::none;
  PhraseSet words_, headings_, others_;
};

}  // namespace hushpage::pii
