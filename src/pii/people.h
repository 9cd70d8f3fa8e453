#pragma once

#include <list>
#include <memory>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "pii/tokens.h"

namespace hushpage::pii {

/// The names found so far. It finds their parts again, and says which forms are one person's.
class People {
 public:
  People() = default;
  /// Starts with the names of `base`, which is not copied.
  explicit People(std::shared_ptr<const People> base) : base_(std::move(base)) {}
  People(People&&) = default;
  People& operator=(People&&) = default;

  /// `words` as words_of_name gives them.
  void add(const std::vector<std::string>& words);
  void find(const Tokens& tokens, std::vector<Claim>& claims) const;

  /// The words of the fullest name that this form can only be short for, or else its own. With two
  /// Adeyemis, "Adeyemi" alone is neither: a guess could give one's deeds to the other.
  std::string identity_of(const std::vector<std::string>& words) const;

 private:
  using Name = std::vector<std::string>;
  using Bearers = std::vector<const Name*>;
  std::size_t known_end(const Tokens& tokens, std::size_t i) const;
  Stretch whole_mention(const Tokens& tokens, Stretch name) const;
  bool are_one_name(const Name& words) const;
  bool is_spelt(const std::string& name) const;
  const Bearers* bearers_of(std::uint64_t word) const;
  const Bearers* fewest_bearers(const Name& words) const;

  std::shared_ptr<const People> base_;
  std::list<Name> names_;
  std::unordered_set<std::string> spelt_;
  std::unordered_map<std::uint64_t, Bearers> bearers_;  // By a word's Spelling; the base's too.
};

}  // namespace hushpage::pii
