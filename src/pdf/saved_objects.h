#pragma once

// Compiled as C++17, as qpdf's headers need, so it stands on the standard library alone.

#include <functional>
#include <string>
#include <string_view>

namespace hushpage::pdf {

/// Gives `take` each name and string of a PDF that we wrote, and each other stream but an image's,
/// inflated. qpdf reads it, and shares no code with the writer.
void for_each_object(std::string_view file, const std::function<void(std::string_view)>& take);

/// Tells two PDFs that we wrote apart, in a way that leaves their placeholders legible: gives their
/// names, strings and metadata, and hands `take_stream` each other stream as it is stored. A file
/// that is no PDF goes to `take_stream` whole.
std::string texts_of_saved(std::string_view file,
                           const std::function<void(std::string_view)>& take_stream);

}  // namespace hushpage::pdf
