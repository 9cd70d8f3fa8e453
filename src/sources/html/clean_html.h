#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sources/compound/format.h"

namespace hushpage::sources {

/// A page written anew from allowed tags and attributes. Its text keeps its bytes.
struct CleanHtml {
  struct Options {
    bool keeps_links = false;
    bool keeps_charset = false;
  };
  /// From `clean` on, the two texts run alike. Both count code points.
  struct Shift {
    std::size_t clean, original;
  };

  /// The place in the original of a place in `html`; for an end, of the character before it.
  std::size_t to_original(std::size_t place, bool is_end) const;

  std::string html;
  /// The `data:` and `cid:` addresses of its pictures. The tag of each starts `<img src="#N"`.
  std::vector<std::string> pictures;
  std::vector<Shift> shifts;
};

CleanHtml clean_html(std::string_view html, const CleanHtml::Options& options,
                     Omissions& omissions);

}  // namespace hushpage::sources
