#pragma once

// HTML, as a file of its own and as the body of a mail.

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "sources/compound/format.h"

namespace hushpage::sources {

extern const CompoundFormat kWebPageFormat;

/// Writes a mail's HTML anew, in UTF-8. `new_id` gives what a picture's `cid:` address becomes, or
/// "" if the mail has no such part.
std::string rewrite_html_body(std::string_view html,
                              const std::function<std::string(const std::string&)>& new_id,
                              Editor& editor);

/// `part_with` is optional, and gives the picture of a `cid:` address.
std::vector<Block> blocks_of_html(std::string_view html,
                                  const std::function<std::string(const std::string&)>& part_with,
                                  DocumentReader& reader);

}  // namespace hushpage::sources
