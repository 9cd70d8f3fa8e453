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

  std::string html;
  /// The `data:` and `cid:` addresses of its pictures. The tag of each starts `<img src="#N"`.
  std::vector<std::string> pictures;
  std::vector<Shift> shifts;
};

CleanHtml clean_html(std::string_view html, const CleanHtml::Options& options,
                     Omissions& omissions);

}  // namespace hushpage::sources
