#pragma once

#include "evidence/evidence.h"

namespace hushpage::reconciling {

/// Writing that the evidence could not read. A model's word that no word of the page bears out must
/// have some of it at its own place, and uses that up.
class UnreadInk {
 public:
  explicit UnreadInk(const evidence::Evidence& page);

  /// Takes room for so many letters within `place`. False, and takes none, if there is not enough.
  bool take(const Box& place, std::size_t letters);

 private:
  struct Patch {
    Box box;
    double letters = 0;
  };
  std::vector<Patch> patches_;
};

}  // namespace hushpage::reconciling
