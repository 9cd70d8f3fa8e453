// Outlook's messages, by [MS-OXMSG]. Only the properties named here are read, so nothing else of
// the file, such as its free sectors, can reach a result.

#include <gsf/gsf-infile-impl.h>
#include <gsf/gsf-infile-msole.h>
#include <gsf/gsf-infile.h>
#include <gsf/gsf-input-memory.h>
#include <gsf/gsf-utils.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/fail.h"
#include "base/limits.h"
#include "sources/mail/body_text.h"
#include "sources/mail/mail.h"
#include "sources/mail/media_types.h"
#include "sources/mail/mime.h"
#include "sources/mail/rtf.h"

namespace hushpage::mail {
namespace {

enum class Property : std::uint16_t {
  subject = 0x0037,
  submit_time = 0x0039,
  author_name = 0x0042,
  author_address = 0x0065,
  transport_headers = 0x007D,
  recipient_type = 0x0C15,
  sender_name = 0x0C1A,
  sender_address = 0x0C1F,
  delivery_time = 0x0E06,
  body = 0x1000,
  rtf = 0x1009,
  html = 0x1013,
  message_id = 0x1035,
  references = 0x1039,
  in_reply_to = 0x1042,
  display_name = 0x3001,
  address = 0x3003,
  attachment_data = 0x3701,
  short_file_name = 0x3704,
  file_name = 0x3707,
  content_id = 0x3712,
  smtp_address = 0x39FE,
  internet_code_page = 0x3FDE,
  code_page = 0x3FFD,
  sender_smtp_address = 0x5D01,
  author_smtp_address = 0x5D02,
};

// Null if there is none. libgsf's usual function would take a damaged one for that, too.
Owned<GsfInput> child_of(GsfInput* parent, const std::string& name) {
  GsfInfile* folder = GSF_INFILE(parent);
  GError* error = nullptr;
  Owned<GsfInput> child(G_TYPE_INSTANCE_GET_CLASS(folder, GSF_INFILE_TYPE, GsfInfileClass)
                            ->child_by_name(folder, name.c_str(), &error));
  if (error == nullptr) return child;
  g_error_free(error);
  fail(ErrorCode::input, "it is an Outlook message that is damaged");
}

// A message, a recipient or an attachment.
class Storage {
 public:
  /// Its table of numbers starts after `head_bytes`.
  Storage(Owned<GsfInput> input, std::size_t head_bytes, std::uint32_t code_page)
      : input_(std::move(input)) {
    if (!input_ || !GSF_IS_INFILE(input_.get()))
      fail(ErrorCode::input, "it is an Outlook message that is damaged");
    numbers_ = read("__properties_version1.0");
    numbers_.erase(0, head_bytes);
    for (const Property page : {Property::internet_code_page, Property::code_page}) {
      if (const auto own = static_cast<std::uint32_t>(number(page)); own != 0) code_page = own;
    }
    code_page_ = code_page;
  }

  std::uint32_t code_page() const { return code_page_; }

  Owned<GsfInput> child(const std::string& name) const { return child_of(input_.get(), name); }

  std::vector<std::string> names_with(std::string_view start) const {
    std::vector<std::string> names;
    GsfInfile* folder = GSF_INFILE(input_.get());
    const int count = gsf_infile_num_children(folder);
    if (count > static_cast<int>(limits::kMailParts))
      fail_past_limit("a mail has more parts than the limit of ", limits::kMailParts);
    for (int i = 0; i < count; ++i) {
      if (std::string name = text_of(gsf_infile_name_by_index(folder, i)); name.starts_with(start))
        names.push_back(std::move(name));
    }
    std::ranges::sort(names);
    return names;
  }

  static std::string name_of(Property property, unsigned type) {
    std::array<char, 32> name{};
    std::snprintf(name.data(), name.size(), "__substg1.0_%04X%04X", static_cast<unsigned>(property),
                  type);
    return name.data();
  }

  std::string bytes(Property property) const { return read(name_of(property, 0x0102)); }

  /// The first that it has.
  std::string text(std::initializer_list<Property> properties) const {
    for (const Property property : properties) {
      const std::string wide = read(name_of(property, 0x001F));
      std::string text = wide.empty() ? decode_text(read(name_of(property, 0x001E)),
                                                    charset_of_code_page(code_page_))
                                      : decode_text(wide, "UTF-16LE");
      if (!text.empty()) return text;
    }
    return "";
  }

  /// Each entry has a type, an id, four bytes of flags and eight of value.
  std::uint64_t number(Property property) const {
    const auto value_at = [&](std::size_t at, std::size_t size) {
      std::uint64_t value = 0;
      while (size > 0) value = value << 8U | static_cast<unsigned char>(numbers_[at + --size]);
      return value;
    };
    for (std::size_t at = 0; at + 16 <= numbers_.size(); at += 16) {
      if (value_at(at + 2, 2) == static_cast<std::uint64_t>(property)) return value_at(at + 8, 8);
    }
    return 0;
  }

 private:
  std::string read(const std::string& name) const {
    const Owned<GsfInput> stream = child(name);
    const gsf_off_t size = stream ? gsf_input_size(stream.get()) : 0;
    std::string content(std::max<gsf_off_t>(size, 0), '\0');
    if (size > 0 && gsf_input_read(stream.get(), content.size(),
                                   reinterpret_cast<guint8*>(content.data())) == nullptr)
      fail(ErrorCode::input, "it is an Outlook message that is damaged");
    return content;
  }

  Owned<GsfInput> input_;
  std::string numbers_;
  std::uint32_t code_page_ = 0;
};

Owned<GsfInput> open_container(std::string_view bytes) {
  [[maybe_unused]] static const bool is_ready = [] {
    // It would print what it finds damaged, which the error says too.
    for (const char* domain : {"libgsf", "libgsf:msole"})
      g_log_set_handler(
          domain, G_LOG_LEVEL_MASK, [](auto...) {}, nullptr);
    gsf_init();
    return true;
  }();
  const Owned<GsfInput> memory(gsf_input_memory_new(reinterpret_cast<const guint8*>(bytes.data()),
                                                    std::ssize(bytes), FALSE));
  return Owned<GsfInput>(GSF_INPUT(gsf_infile_msole_new(memory.get(), nullptr)));
}

// Exchange has addresses of its own, which are a directory's paths.
Address address_of(std::string name, std::string address) {
  if (address.find('@') == std::string::npos) address.clear();
  if (name == address) name.clear();
  return {std::move(name), std::move(address)};
}

std::string date_of(std::uint64_t ticks) {
  constexpr std::int64_t kSecondsBefore1970 = 11'644'473'600;
  GDateTime* date = ticks == 0
                        ? nullptr
                        : g_date_time_new_from_unix_utc(
                              static_cast<std::int64_t>(ticks / 10'000'000) - kSecondsBefore1970);
  if (date == nullptr) return "";
  std::string text = take_text(g_mime_utils_header_format_date(date));
  g_date_time_unref(date);
  return text;
}

MailPart body_of(const Storage& message) {
  std::string plain = message.text({Property::body});
  std::string html = message.text({Property::html});
  if (const std::string bytes = message.bytes(Property::html); !bytes.empty()) {
    const auto page = static_cast<std::uint32_t>(message.number(Property::internet_code_page));
    html = decode_text(bytes, page == 0 ? "" : charset_of_code_page(page));
  }
  if (const std::string packed = message.bytes(Property::rtf); html.empty() && !packed.empty()) {
    RtfText rtf = text_of_rtf(decompress_rtf(packed));
    if (rtf.is_html || plain.empty()) (rtf.is_html ? html : plain) = std::move(rtf.text);
  }
  MailPart both{"multipart/alternative"};
  if (!plain.empty() || html.empty())
    both.parts.push_back({.type = "text/plain", .is_body = true, .content = std::move(plain)});
  if (!html.empty())
    both.parts.push_back({.type = "text/html", .is_body = true, .content = std::move(html)});
  return both.parts.size() == 1 ? both.parts[0] : both;
}

Mail mail_of(const Storage& message, std::size_t depth, sources::Omissions& omissions);

MailPart attachment_of(const Storage& attachment, std::size_t depth,
                       sources::Omissions& omissions) {
  MailPart part{.name = attachment.text(
                    {Property::file_name, Property::short_file_name, Property::display_name}),
                .id = attachment.text({Property::content_id}),
                .content = attachment.bytes(Property::attachment_data)};
  const std::string type = type_of_extension(std::filesystem::path(part.name).extension());
  part.type = type.starts_with("image/") ? type : "application/octet-stream";
  part.is_inline = !part.id.empty() && type.starts_with("image/");
  if (Owned<GsfInput> held =
          attachment.child(Storage::name_of(Property::attachment_data, 0x000D))) {
    const Storage message(std::move(held), 24, attachment.code_page());
    if (!message.child("__properties_version1.0")) {
      part.fault = "an embedded object cannot be searched";
    } else if (depth == limits::kFileDepth) {
      part.fault = concat("it lies deeper than the limit of ", limits::kFileDepth, " files");
    } else {
      part.type = "message/rfc822";
      part.content = write_eml(mail_of(message, depth + 1, omissions));
    }
  } else if (part.content.empty()) {
    part.fault = "the message holds only a link to it";
  }
  return part;
}

Mail mail_of(const Storage& message, std::size_t depth, sources::Omissions& omissions) {
  using enum Property;
  std::string headers = "MIME-Version: 1.0\n";
  for (const auto& [name, property] :
       {std::pair("Message-ID: ", message_id), std::pair("In-Reply-To: ", in_reply_to),
        std::pair("References: ", references)})
    headers += concat(
        name, replace_all(replace_all(message.text({property}), "\r", " "), "\n", " "), '\n');
  Mail mail = read_eml(headers + "\n", omissions);
  mail.subject = message.text({subject});
  mail.date =
      date_of(message.number(message.number(submit_time) != 0 ? submit_time : delivery_time));
  omissions.count(Hidden::metadata, message.text({transport_headers}).empty() ? 0 : 1);

  const auto add = [&](std::size_t header, Address one) {
    if (!one.name.empty() || !one.address.empty())
      mail.addresses.at(header).push_back(std::move(one));
  };
  add(0, message.text({author_name}).empty()
             ? address_of(message.text({sender_name}),
                          message.text({sender_smtp_address, sender_address}))
             : address_of(message.text({author_name}),
                          message.text({author_smtp_address, author_address})));
  for (const std::string& name : message.names_with("__recip_version1.0_")) {
    const Storage one(message.child(name), 8, message.code_page());
    // To, Cc and Bcc are 1 to 3.
    add(1 + std::max<std::size_t>(one.number(recipient_type) & 3U, 1),
        address_of(one.text({display_name}), one.text({smtp_address, address})));
  }

  mail.content = {.type = "multipart/mixed", .parts = {body_of(message)}};
  for (const std::string& name : message.names_with("__attach_version1.0_"))
    mail.content.parts.push_back(
        attachment_of({message.child(name), 8, message.code_page()}, depth, omissions));
  if (mail.content.parts.size() == 1) mail.content = MailPart(mail.content.parts[0]);
  return mail;
}

}  // namespace

bool is_outlook_message(std::string_view bytes) {
  const Owned<GsfInput> container = open_container(bytes);
  return container && child_of(container.get(), "__properties_version1.0");
}

Mail read_msg(std::string_view bytes, sources::Omissions& omissions) {
  start_gmime();
  return mail_of({open_container(bytes), 32, 1252}, 0, omissions);
}

}  // namespace hushpage::mail
