#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "hushpage/export.h"

namespace HUSHPAGE_PUBLIC hushpage {

/// Puts the originals back into one answer to what Redactor::mask gave, as it arrives. However it
/// is cut into parts, the result is the same. An answer that starts as JSON does stays JSON.
class Restorer {
 public:
  explicit Restorer(std::string_view mapping);
  ~Restorer();
  Restorer(Restorer&&) noexcept;
  Restorer& operator=(Restorer&&) noexcept;

  /// Takes UTF-8, which may be cut within a character, and gives the text that is certain by now.
  /// After the last part, that is all.
  std::string add(std::string_view part, bool is_last);
  /// The placeholders so far that the mapping lacks, such as "[PERSON_9]". They stay in the text.
  std::vector<std::string> unknown() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// A sentence that names some of them.
std::string describe_unknown(const std::vector<std::string>& placeholders);

}  // namespace hushpage
