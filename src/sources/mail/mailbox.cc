#include "sources/mail/mailbox.h"

#include <re2/re2.h>

#include <algorithm>
#include <functional>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/fail.h"
#include "text/unicode.h"

namespace hushpage::mail {
namespace {

using sources::File;
using sources::NestedFile;

// Not every program escapes a "From " in a body, so a header must follow.
bool starts_message(std::string_view text) {
  static const RE2 kStart(
      R"(\AFrom \S*[^\n]*(?:\d\d:\d\d|\d{4})[^\n]*\n|\AFrom [^\n]*\n[!-9;-~]+:)", RE2::Latin1);
  constexpr std::size_t kReach = 2048;
  return RE2::PartialMatch(std::string(text.substr(0, kReach)), kStart);
}

std::string with_escapes(std::string message, const char* from, const char* to) {
  if (message.find("From ") != std::string::npos)
    RE2::GlobalReplace(&message, RE2(from, RE2::Latin1), to);
  return message;
}

// GMime's own parser stops at the first message that it cannot read.
void for_each_message(const File& file, const std::function<void(const NestedFile&)>& use) {
  const Bytes bytes = file.input.whole();
  const std::string_view box = without_byte_order_mark(bytes.view());
  std::size_t number = 0;
  for (std::size_t start = 0, end = 0; start < box.size(); start = end) {
    end = box.find("\nFrom ", start);
    while (end != std::string_view::npos && !starts_message(box.substr(end + 1)))
      end = box.find("\nFrom ", end + 1);
    end = std::min(end, box.size() - 1) + 1;
    std::string_view message = Range{start, end}.in(box);
    if (message.starts_with("From "))
      message.remove_prefix(std::min(message.find('\n'), message.size() - 1) + 1);
    if (message.ends_with("\n\n") || message.ends_with("\n\r\n"))
      message.remove_suffix(message.ends_with("\r\n") ? 2 : 1);
    if (trim(message).empty()) continue;
    use({concat("message ", ++number, ".eml"),
         [&] { return with_escapes(std::string(message), "(?m)^>(>*From )", "\\1"); }});
    constexpr std::size_t kMessagesPerRelease = 256;
    if (number % kMessagesPerRelease == 0) bytes.release_pages();
  }
}

void rebuild_mailbox(const File& file, sources::Editor& editor, const sources::Write& write) {
  for_each_message(file, [&](const NestedFile& message) {
    const std::optional<sources::NewFile> done = editor.rewrite(message);
    if (!done) return;
    const std::string text =
        with_escapes(replace_all(done->content, "\r\n", "\n"), "(?m)^(>*From )", ">\\1");
    write(concat("From MAILER-DAEMON Thu Jan  1 00:00:00 1970\n", text,
                 text.ends_with('\n') ? "\n" : "\n\n"));
  });
}

std::vector<Page> read_mailbox(const File& file, sources::DocumentReader& reader) {
  Page page;
  for_each_message(file, [&](const NestedFile& message) {
    std::ranges::move(reader.blocks_of(message), std::back_inserter(page.blocks));
  });
  return {std::move(page)};
}

}  // namespace

const sources::CompoundFormat kMailboxFormat = {rebuild_mailbox, rebuild_mailbox, read_mailbox};

}  // namespace hushpage::mail
