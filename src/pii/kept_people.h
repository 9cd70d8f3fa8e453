#pragma once

// The people whose data stays, such as the one who has asked for it.

#include <span>
#include <string>
#include <vector>

#include "pii/people.h"

namespace hushpage::pii {

/// What a mention is to the kept people.
enum class Kinship { other, doubtful, kept };

class KeptPeople {
 public:
  /// It may have a title, which tells "Ms Velt" from "Mr Velt".
  void add_name(const std::string& name);
  /// An address, a number or the like.
  void add_value(const std::string& value);
  /// A name that stays only as it is written. Its shorter forms go, but to nobody else.
  void add_namesake(const std::string& name);

  bool empty() const { return names_.empty() && values_.empty(); }
  bool has_names() const { return !names_.empty() || !namesakes_.empty(); }
  std::span<const PersonName> names() const { return names_; }

  /// `identity` is the one that `people` gives the mention. If it is a kept person's or a guess,
  /// it is replaced by the mention's own.
  Kinship judge(const PersonName& mention, const People& people, bool is_from_ocr,
                std::string& identity) const;
  /// Whether a value that is no name is theirs.
  bool has_value(std::string_view value, TypeId type, bool is_from_ocr) const;

 private:
  std::vector<PersonName> names_, namesakes_;
  std::vector<std::string> values_;  // Their skeletons.
};

}  // namespace hushpage::pii
