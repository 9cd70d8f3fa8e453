#include "sources/mail/mime.h"

#include <functional>
#include <string>
#include <string_view>

namespace hushpage::mail {

void start_gmime() { [[maybe_unused]] static const bool is_ready = (g_mime_init(), true); }

Owned<GMimeStream> stream_of(std::string_view bytes) {
  start_gmime();
  return Owned<GMimeStream>(g_mime_stream_mem_new_with_buffer(bytes.data(), bytes.size()));
}

Owned<GMimeMessage> parse_message(std::string_view bytes) {
  const Owned<GMimeStream> stream = stream_of(bytes);
  const Owned<GMimeParser> parser(g_mime_parser_new_with_stream(stream.get()));
  return Owned<GMimeMessage>(g_mime_parser_construct_message(parser.get(), nullptr));
}

std::string bytes_of(const std::function<void(GMimeStream*)>& write) {
  const Owned<GMimeStream> stream(g_mime_stream_mem_new());
  write(stream.get());
  const GByteArray* bytes = g_mime_stream_mem_get_byte_array(GMIME_STREAM_MEM(stream.get()));
  return {bytes->data, bytes->data + bytes->len};
}

std::string bytes_of(GMimeObject* object) {
  return bytes_of(
      [&](GMimeStream* stream) { g_mime_object_write_to_stream(object, nullptr, stream); });
}

}  // namespace hushpage::mail
