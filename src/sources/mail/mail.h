#pragma once

// A mail as its reader sees it: decoded, and with only the headers that a result may have.

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "sources/compound/format.h"

namespace hushpage::mail {

struct Address {
  std::string name, address;
};

inline constexpr std::array kAddressHeaders = {"From", "Sender", "To", "Cc", "Bcc", "Reply-To"};

struct MailPart {
  bool is_multipart() const { return type.starts_with("multipart/"); }

  std::string type;  ///< In lower case, such as "text/plain".
  /// It is shown as the mail's text, and its content is UTF-8. Anything else is a file.
  bool is_body = false;
  bool is_inline = false;
  std::string name, id;
  std::string content;
  std::string fault;  ///< Why it cannot be read, if it cannot.
  std::vector<MailPart> parts;
};

struct Mail {
  std::array<std::vector<Address>, kAddressHeaders.size()> addresses;
  std::string subject, date;
  /// Ids, without their angle brackets.
  std::vector<std::string> id, in_reply_to, references;
  MailPart content;
};

/// Calls `visit` on each part that holds no others.
template <typename Part, typename Visit>
void for_each_leaf(Part& part, const Visit& visit) {
  if (!part.is_multipart()) return visit(part);
  for (Part& held : part.parts) for_each_leaf(held, visit);
}

// Each counts what it passes over. Failures give the cause alone.
Mail read_eml(std::string_view bytes, sources::Omissions& omissions);
Mail read_msg(std::string_view bytes, sources::Omissions& omissions);

/// In 7 bits and UTF-8, with line feeds.
std::string write_eml(const Mail& mail);

/// Whether a compound file of Microsoft's is an Outlook message.
bool is_outlook_message(std::string_view bytes);

}  // namespace hushpage::mail
