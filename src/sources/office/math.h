#pragma once

#include <string>

#include "sources/office/xml.h"

namespace hushpage::office {

/// An equation (`m:oMath`) as LaTeX.
std::string latex_of(const Element& equation);

}  // namespace hushpage::office
