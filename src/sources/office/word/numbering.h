#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "sources/office/word/styles.h"

namespace hushpage::office {

/// Counts a Word file's numbered paragraphs.
class Numbering {
 public:
  struct Item {
    std::size_t level = 0;
    std::string marker;  ///< Such as "2.1" or "(b)". Empty for a bullet.
  };

  Numbering(Element part, const WordStyles& styles);

  /// For each paragraph in turn. Nothing if it is of no list.
  std::optional<Item> next(const Element& paragraph);

 private:
  static constexpr std::size_t kLevels = 9;
  using Counts = std::array<std::optional<long>, kLevels>;

  const Element& definition_of(const Element& list) const;

  const WordStyles& styles_;
  std::map<std::string, Element> lists_, definitions_;
  std::map<const Element*, Counts> counts_;  // By definition: its lists go on from each other.
  std::set<std::pair<std::string, std::size_t>> begun_;
};

}  // namespace hushpage::office
