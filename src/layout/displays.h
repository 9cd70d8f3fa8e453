#pragma once

// Formulas and code, which stand on lines of their own.

#include "layout/type_style.h"

namespace hushpage::layout {

/// How many of the bands, from the first, make one formula; 0 if none starts there.
std::size_t formula_at(const Evidence& page, std::span<const Band> bands);
/// Its characters as they are printed, since only a model can tell its structure.
Block formula_of(const Evidence& page, const Fragments& fragments);

/// The same for code.
std::size_t code_at(const Evidence& page, std::span<const Band> bands, const TypeStyle& body);
Block code_of(const Evidence& page, const Fragments& fragments);

}  // namespace hushpage::layout
