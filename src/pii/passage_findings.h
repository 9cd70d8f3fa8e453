#pragma once

#include <map>
#include <span>
#include <vector>

#include "pii/finding.h"
#include "pii/tokens.h"

namespace hushpage::pii {

/// Looks up a passage's findings by their tokens, and takes new ones between them.
class PassageFindings {
 public:
  using People = std::span<const Finding* const>;

  /// `findings` are in order, and stay as they lie until `finish`.
  PassageFindings(const Passage& passage, const Tokens& tokens, std::vector<Finding>& findings);

  /// Neither lists the new ones.
  std::span<Finding> within(Stretch words) const;
  People people_in(Stretch words) const;
  People people() const { return people_; }
  bool has_several_people() const { return has_several_people_; }
  /// Whether names fill most of the words, titles aside.
  bool is_name(Stretch words) const;

  /// Whether they are in the passage's body, and in no finding, old or new.
  bool is_free(Stretch words) const;
  Finding& add(Stretch words, TypeId type);
  /// Sorts the new ones in.
  void finish() &&;

 private:
  const Passage& passage_;
  const Tokens& tokens_;
  std::vector<Finding>& findings_;
  std::vector<const Finding*> people_;
  bool has_several_people_ = false;
  std::map<std::size_t, Finding> added_;  // By their starts.
};

bool are_all(PassageFindings::People people, const Finding& person);

}  // namespace hushpage::pii
