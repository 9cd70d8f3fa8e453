#pragma once

#include "document/document.h"
#include "sources/office/xml.h"

namespace hushpage::office {

/// A chart's part as a picture, with its title and the values that it has cached.
Block chart_of(const Element& part);

}  // namespace hushpage::office
