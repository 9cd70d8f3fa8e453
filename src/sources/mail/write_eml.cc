#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "base/fail.h"
#include "sources/mail/mail.h"
#include "sources/mail/mime.h"

namespace hushpage::mail {
namespace {

std::string on_one_line(std::string text) {
  std::ranges::replace_if(
      text, [](char byte) { return static_cast<unsigned char>(byte) < ' '; }, ' ');
  return text;
}

bool is_plain(std::string_view text) {
  constexpr std::size_t kLongestLine = 998;
  std::size_t length = 0;
  return text.find("=_") == std::string_view::npos && std::ranges::all_of(text, [&](char byte) {
           length = byte == '\n' ? 0 : length + 1;
           return length <= kLongestLine &&
                  (byte == '\n' || byte == '\t' || (byte >= ' ' && byte <= '~'));
         });
}

class PartWriter {
 public:
  Owned<GMimeObject> write(const MailPart& part) {
    const std::string major = part.type.substr(0, part.type.find('/'));
    const std::string minor = part.type.substr(major.size() + 1);
    Owned<GMimeObject> object = part.is_multipart()  ? multipart_of(part, minor)
                                : major == "message" ? message_of(part)
                                                     : nullptr;
    if (!object)
      object =
          file_of(part, major == "message" ? "text" : major, major == "message" ? "plain" : minor);
    if (!part.id.empty()) g_mime_object_set_content_id(object.get(), part.id.c_str());
    if (part.is_body || part.is_multipart()) return object;
    g_mime_object_set_disposition(object.get(), part.is_inline ? "inline" : "attachment");
    if (!part.name.empty())
      g_mime_object_set_content_disposition_parameter(object.get(), "filename",
                                                      on_one_line(part.name).c_str());
    return object;
  }

 private:
  // Neither base64 nor quoted-printable can hold "=_", so only a nested message can have a
  // boundary.
  Owned<GMimeObject> multipart_of(const MailPart& part, const std::string& kind) {
    Owned<GMimeObject> object(GMIME_OBJECT(g_mime_multipart_new_with_subtype(kind.c_str())));
    GMimeMultipart* multipart = GMIME_MULTIPART(object.get());
    std::string boundary;
    for (bool is_taken = true; is_taken;) {
      boundary = concat("=_", ++boundaries_, "_=");
      is_taken = false;
      for_each_leaf(part, [&](const MailPart& leaf) {
        is_taken = is_taken || (leaf.type == "message/rfc822" &&
                                leaf.content.find(boundary) != std::string::npos);
      });
    }
    g_mime_multipart_set_boundary(multipart, boundary.c_str());
    for (const MailPart& held : part.parts) g_mime_multipart_add(multipart, write(held).get());
    return object;
  }

  static Owned<GMimeObject> message_of(const MailPart& part) {
    const Owned<GMimeMessage> message = parse_message(part.content);
    return Owned<GMimeObject>(
        message ? GMIME_OBJECT(g_mime_message_part_new_with_message("rfc822", message.get()))
                : nullptr);
  }

  static Owned<GMimeObject> file_of(const MailPart& part, const std::string& major,
                                    const std::string& minor) {
    Owned<GMimeObject> object(
        GMIME_OBJECT(g_mime_part_new_with_type(major.c_str(), minor.c_str())));
    const Owned<GMimeDataWrapper> content(g_mime_data_wrapper_new_with_stream(
        stream_of(part.content).get(), GMIME_CONTENT_ENCODING_DEFAULT));
    g_mime_part_set_content(GMIME_PART(object.get()), content.get());
    g_mime_part_set_content_encoding(GMIME_PART(object.get()),
                                     !part.is_body ? GMIME_CONTENT_ENCODING_BASE64
                                     : is_plain(part.content)
                                         ? GMIME_CONTENT_ENCODING_7BIT
                                         : GMIME_CONTENT_ENCODING_QUOTEDPRINTABLE);
    if (major == "text" && valid_utf8(part.content) == part.content)
      g_mime_object_set_content_type_parameter(object.get(), "charset", "utf-8");
    return object;
  }

  int boundaries_ = 0;
};

}  // namespace

std::string write_eml(const Mail& mail) {
  constexpr std::array kTypes = {GMIME_ADDRESS_TYPE_FROM, GMIME_ADDRESS_TYPE_SENDER,
                                 GMIME_ADDRESS_TYPE_TO,   GMIME_ADDRESS_TYPE_CC,
                                 GMIME_ADDRESS_TYPE_BCC,  GMIME_ADDRESS_TYPE_REPLY_TO};
  static_assert(kTypes.size() == kAddressHeaders.size());
  start_gmime();
  const Owned<GMimeMessage> message(g_mime_message_new(FALSE));
  for (std::size_t i = 0; i < kTypes.size(); ++i) {
    // GMime writes the header again for each change of its list.
    const Owned<InternetAddressList> list(internet_address_list_new());
    for (const auto& [name, address] : mail.addresses.at(i)) {
      const Owned<InternetAddress> one(
          internet_address_mailbox_new(on_one_line(name).c_str(), on_one_line(address).c_str()));
      internet_address_set_charset(one.get(), "utf-8");
      internet_address_list_add(list.get(), one.get());
    }
    if (!mail.addresses.at(i).empty())
      internet_address_list_append(g_mime_message_get_addresses(message.get(), kTypes.at(i)),
                                   list.get());
  }
  const auto set = [&](const char* name, const std::string& value) {
    if (!value.empty())
      g_mime_object_set_header(GMIME_OBJECT(message.get()), name, on_one_line(value).c_str(),
                               "utf-8");
  };
  const auto set_ids = [&](const char* name, const std::vector<std::string>& ids) {
    std::string list;
    for (const std::string& id : ids) list.append(list.empty() ? "<" : " <").append(id).append(">");
    set(name, list);
  };
  set("Subject", mail.subject);
  set("Date", mail.date);
  set_ids("Message-ID", mail.id);
  set_ids("In-Reply-To", mail.in_reply_to);
  set_ids("References", mail.references);
  set("MIME-Version", "1.0");
  g_mime_message_set_mime_part(message.get(), PartWriter().write(mail.content).get());
  return bytes_of(GMIME_OBJECT(message.get()));
}

}  // namespace hushpage::mail
