#pragma once

#include <memory>

#include "document/passage.h"
#include "pii/people.h"
#include "pii/phrase_set.h"

namespace hushpage::pii {

/// The sure values that a run has found, or that a vault has kept from earlier runs. They go
/// wherever else they stand.
class Memory {
 public:
  /// Starts with what `base` holds, at no cost: many runs may share one.
  static Memory upon(const std::shared_ptr<const Memory>& base);

  void remember(const Tokens& tokens, Stretch value, TypeId type, const IsCommonWord& is_common);
  /// Claims the known values, apart from those that lie within `found`, which is in order.
  void find_repeats(const Passage& passage, const Tokens& tokens, std::span<const Claim> found,
                    Claims& claims) const;

  People people;

 private:
  void remember_unspaced(const Tokens& tokens, Stretch name);
  void find_values(const Passage& passage, const Tokens& tokens, std::vector<Claim>& repeats) const;

  std::shared_ptr<const Memory> base_;
  PhraseSet values_;
  /// By Spelling. These recur by chance, so they count only where they fill a field.
  HashTable<TypeId> short_values_;
};

}  // namespace hushpage::pii
