#pragma once

#include <span>
#include <string>
#include <vector>

#include "pii/finder.h"

namespace hushpage::pii {

/// The languages that the body of a passage is reliably in, once its findings are gone, as ISO
/// 639-2/T codes. Words of another script than Latin whose language is unclear give "und".
std::vector<std::string> kept_languages(const Passage& passage, const Tokens& tokens,
                                        std::span<const Finding> findings);

}  // namespace hushpage::pii
