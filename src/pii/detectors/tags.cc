#include "pii/detectors/tags.h"

#include <unicode/uchar.h>

#include "pii/rules.h"

namespace hushpage::pii {

std::vector<Tag> read_tags(std::span<const std::string> names) {
  std::vector<Tag> tags;
  for (const std::string_view name : names) {
    const bool has_prefix = name.size() > 2 && name[1] == '-';
    tags.push_back(
        name == "O" ? Tag()
                    : Tag{Rules::built_in().type_of_detector_label(name.substr(has_prefix ? 2 : 0)),
                          has_prefix && (name[0] == 'B' || name[0] == 'U' || name[0] == 'S')});
  }
  return tags;
}

bool is_word_character(int value) {
  return (U_GET_GC_MASK(value) & (U_GC_L_MASK | U_GC_M_MASK | U_GC_N_MASK)) != 0;
}

}  // namespace hushpage::pii
