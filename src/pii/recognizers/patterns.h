#pragma once

#include <memory>
#include <string>
#include <vector>

#include "pii/recognizers/checks.h"
#include "pii/tokens.h"

namespace hushpage::pii {

/// An entry of rules/patterns.json.
struct PatternRule {
  TypeId type = TypeId::none;
  std::string regex;
  Check check = nullptr;
  std::vector<std::string> near;  ///< Folded, in lower case.
  bool is_guess = false;
  std::string entity;  ///< Presidio's name for it, where the type does not tell.
};

/// Tries all our patterns at once wherever a word starts, so a match that fails its check hides no
/// other.
class PatternSet {
 public:
  explicit PatternSet(std::vector<PatternRule> rules);
  void find(const Tokens& tokens, Claims& claims) const;
  /// Empty if the claim is of no pattern that has one.
  std::string entity_of(const Claim& claim) const;

 private:
  class Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

/// A policy's own RE2 pattern. Its first group, if it has one, is the value.
class UserPattern {
 public:
  UserPattern(const std::string& regex, TypeId type);
  TypeId type() const { return type_; }
  /// Searches the original and the folded text.
  void find(std::string_view original, const FoldedText& folded, std::vector<Claim>& claims) const;

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
  TypeId type_;
};

}  // namespace hushpage::pii
