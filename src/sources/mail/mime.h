#pragma once

#include <gmime/gmime.h>

#include <functional>
#include <string>
#include <string_view>

#include "sources/mail/glib.h"

namespace hushpage::mail {

/// Must precede any other use of GMime.
void start_gmime();

/// Null if it is no message.
Owned<GMimeMessage> parse_message(std::string_view bytes);

Owned<GMimeStream> stream_of(std::string_view bytes);

/// What `write` puts into a stream.
std::string bytes_of(const std::function<void(GMimeStream*)>& write);
std::string bytes_of(GMimeObject* object);

}  // namespace hushpage::mail
