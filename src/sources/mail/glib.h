#pragma once

// Owners for what GMime and libgsf hand out.

#include <glib-object.h>

#include <memory>
#include <string>

#include "text/unicode.h"

namespace hushpage::mail {

struct Unref {
  void operator()(gpointer object) const { g_object_unref(object); }
};

template <typename Object>
using Owned = std::unique_ptr<Object, Unref>;

/// Null gives "".
inline std::string text_of(const char* text) { return text == nullptr ? "" : valid_utf8(text); }

/// The same, and it is freed.
inline std::string take_text(char* text) {
  const std::unique_ptr<char, decltype(&g_free)> owner(text, g_free);
  return text_of(text);
}

}  // namespace hushpage::mail
