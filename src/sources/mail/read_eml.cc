#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/fail.h"
#include "base/limits.h"
#include "sources/compound/format.h"
#include "sources/mail/body_text.h"
#include "sources/mail/mail.h"
#include "sources/mail/mime.h"
#include "sources/tables/key_path.h"

namespace hushpage::mail {
namespace {

using sources::is_one_of;

void add_addresses(InternetAddressList* list, std::vector<Address>& addresses) {
  for (int i = 0; i < internet_address_list_length(list); ++i) {
    InternetAddress* one = internet_address_list_get_address(list, i);
    if (INTERNET_ADDRESS_IS_GROUP(one)) {
      add_addresses(internet_address_group_get_members(INTERNET_ADDRESS_GROUP(one)), addresses);
    } else {
      addresses.push_back(
          {text_of(internet_address_get_name(one)),
           text_of(internet_address_mailbox_get_addr(INTERNET_ADDRESS_MAILBOX(one)))});
    }
  }
}

// A header may have a name and no address, which is then no list to GMime.
void add_addresses(GMimeHeader* header, std::vector<Address>& addresses) {
  const std::string shown = text_of(g_mime_header_get_value(header));
  const Owned<InternetAddressList> list(
      internet_address_list_parse(nullptr, g_mime_header_get_raw_value(header)));
  if (list && shown.find('@') != std::string::npos) return add_addresses(list.get(), addresses);
  if (has_letter(shown) && !trim(shown).ends_with(';'))
    addresses.push_back({std::string(trim(shown))});
}

std::vector<std::string> ids_in(std::string_view text) {
  std::vector<std::string> ids;
  for (std::size_t at = text.find('<'), end = 0; at != std::string_view::npos;
       at = text.find('<', end)) {
    end = std::min(text.find('>', at), text.size());
    ids.emplace_back(Range{at + 1, end}.in(text));
  }
  if (ids.empty() && !trim(text).empty()) ids.emplace_back(trim(text));
  return ids;
}

void add_header(GMimeHeader* header, Mail& mail, sources::Omissions& omissions) {
  const std::string name = lower_case(text_of(g_mime_header_get_name(header)));
  const std::string value = text_of(g_mime_header_get_value(header));
  for (std::size_t i = 0; i < kAddressHeaders.size(); ++i) {
    if (name == lower_case(kAddressHeaders.at(i)))
      return add_addresses(header, mail.addresses.at(i));
  }
  if (name == "subject") {
    mail.subject = value;
  } else if (name == "date") {
    GDateTime* date = g_mime_utils_header_decode_date(value.c_str());
    mail.date = date == nullptr ? value : take_text(g_mime_utils_header_format_date(date));
    if (date != nullptr) g_date_time_unref(date);
  } else if (is_one_of(name, " message-id in-reply-to references ")) {
    (name == "message-id"   ? mail.id
     : name == "references" ? mail.references
                            : mail.in_reply_to) = ids_in(value);
  } else if (name != "mime-version") {
    omissions.count(Hidden::mail_header);
  }
}

// Before GMime builds them all. A rule of dashes is no boundary, but other lines may look like one.
void refuse_countless_parts(std::string_view bytes) {
  std::size_t count = 0;
  for (std::size_t at = bytes.find("\n--"); at != std::string_view::npos;
       at = bytes.find("\n--", at + 1)) {
    const std::string_view line = bytes.substr(at + 1, bytes.find('\n', at + 1) - at);
    if (line.find_first_not_of("- \r\n") != std::string_view::npos &&
        ++count > 10 * limits::kMailParts)
      fail_past_limit("a mail has more parts than the limit of ", limits::kMailParts);
  }
}

class PartReader {
 public:
  explicit PartReader(sources::Omissions& omissions) : omissions_(omissions) {}

  MailPart read(GMimeObject* object, std::size_t depth = 0) {
    if (++count_ > limits::kMailParts)
      fail_past_limit("a mail has more parts than the limit of ", limits::kMailParts);
    if (depth > limits::kNesting)
      fail_past_limit("its parts are nested deeper than the limit of ", limits::kNesting);
    MailPart part{lower_case(
        take_text(g_mime_content_type_get_mime_type(g_mime_object_get_content_type(object))))};
    part.is_inline = lower_case(text_of(g_mime_object_get_disposition(object))) != "attachment";
    part.id = text_of(g_mime_object_get_content_id(object));
    part.name = text_of(g_mime_object_get_content_disposition_parameter(object, "filename"));
    if (part.name.empty()) part.name = parameter(object, "name");

    if (is_one_of(part.type,
                  " multipart/encrypted application/pkcs7-mime application/x-pkcs7-mime ")) {
      part.type = "application/octet-stream";
      part.fault =
          "it is encrypted or wrapped by S/MIME or PGP. Save it unwrapped from your mail program";
    } else if (GMIME_IS_MULTIPART(object)) {
      read_multipart(GMIME_MULTIPART(object), depth, part);
    } else if (GMIME_IS_MESSAGE_PART(object)) {
      GMimeMessage* message = g_mime_message_part_get_message(GMIME_MESSAGE_PART(object));
      part.type = "message/rfc822";
      if (message != nullptr) part.content = bytes_of(GMIME_OBJECT(message));
    } else if (GMIME_IS_PART(object)) {
      part.fault = sources::fault_in([&] { read_content(object, part); }).value_or("");
    }
    return part;
  }

 private:
  static std::string parameter(GMimeObject* object, const char* name) {
    return text_of(g_mime_object_get_content_type_parameter(object, name));
  }

  void read_multipart(GMimeMultipart* multipart, std::size_t depth, MailPart& part) {
    const int count = g_mime_multipart_get_count(multipart);
    const std::string before = text_of(g_mime_multipart_get_prologue(multipart));
    // Where the boundary is wrong, all stands before the first part, and is still encoded.
    if (count == 0 && has_letter(before))
      part = {.type = "text/plain", .name = "its text", .fault = "its parts' boundary is missing"};
    for (int i = 0; i < count; ++i) {
      MailPart held = read(g_mime_multipart_get_part(multipart, i), depth + 1);
      if (is_one_of(held.type,
                    " application/pgp-signature application/pkcs7-signature "
                    "application/x-pkcs7-signature ")) {
        omissions_.count(Hidden::signature);
      } else {
        part.parts.push_back(std::move(held));
      }
    }
    if (part.is_multipart() && !is_one_of(part.type, " multipart/alternative multipart/related "))
      part.type = "multipart/mixed";
  }

  static void read_content(GMimeObject* object, MailPart& part) {
    const std::string encoding =
        text_of(g_mime_object_get_header(object, "Content-Transfer-Encoding"));
    if (has_letter(encoding) &&
        g_mime_part_get_content_encoding(GMIME_PART(object)) == GMIME_CONTENT_ENCODING_DEFAULT)
      fail(ErrorCode::input, "its transfer encoding is unknown");
    if (GMimeDataWrapper* content = g_mime_part_get_content(GMIME_PART(object)))
      part.content = bytes_of(
          [&](GMimeStream* stream) { g_mime_data_wrapper_write_to_stream(content, stream); });
    if (part.type == "application/ms-tnef" || part.type == "application/vnd.ms-tnef" ||
        lower_case(part.name) == "winmail.dat")
      fail(ErrorCode::input,
           "it is in Outlook's own format, TNEF. Save its attachments from Outlook");
    part.is_body =
        is_one_of(part.type, " text/plain text/html ") && part.is_inline && part.name.empty();
    const std::string charset = parameter(object, "charset");
    if (part.is_body || (part.type.starts_with("text/") && !charset.empty()))
      part.content = decode_text(part.content, charset);
    if (part.is_body && lower_case(parameter(object, "format")) == "flowed")
      part.content = unwrap_flowed(part.content, lower_case(parameter(object, "delsp")) == "yes");
  }

  sources::Omissions& omissions_;
  std::size_t count_ = 0;
};

}  // namespace

Mail read_eml(std::string_view bytes, sources::Omissions& omissions) {
  bytes = without_byte_order_mark(bytes);
  bytes.remove_prefix(std::min(bytes.find_first_not_of(" \t\r\n"), bytes.size()));
  if (bytes.empty()) fail(ErrorCode::input, "it is empty");
  refuse_countless_parts(bytes);
  const Owned<GMimeMessage> message = parse_message(bytes);
  if (!message)
    fail(ErrorCode::input, "it does not start with a mail's headers. If it is text, rename it.");
  Mail mail;
  GMimeHeaderList* headers = g_mime_object_get_header_list(GMIME_OBJECT(message.get()));
  for (int i = 0; i < g_mime_header_list_get_count(headers); ++i)
    add_header(g_mime_header_list_get_header_at(headers, i), mail, omissions);
  GMimeObject* content = g_mime_message_get_mime_part(message.get());
  mail.content =
      content != nullptr ? PartReader(omissions).read(content) : MailPart{"text/plain", true};
  if (!mail.content.fault.empty()) fail(ErrorCode::input, mail.content.fault);
  return mail;
}

}  // namespace hushpage::mail
