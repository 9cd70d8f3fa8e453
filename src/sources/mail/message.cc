#include "sources/mail/message.h"

#include <re2/re2.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <iterator>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/digest.h"
#include "base/fail.h"
#include "formats/prose.h"
#include "sources/compound/file_name.h"
#include "sources/compound/format.h"
#include "sources/compound/picture.h"
#include "sources/html/web_page.h"
#include "sources/mail/body_text.h"
#include "sources/mail/mail.h"
#include "sources/mail/media_types.h"
#include "text/unicode.h"

namespace hushpage::mail {
namespace {

using sources::Editor;
using sources::File;
using sources::Run;

// No mail can be sent to this domain (RFC 2606).
constexpr std::string_view kNowhere = "@redacted.invalid";

Mail read_mail(const File& file, sources::Omissions& omissions) {
  const Bytes bytes = file.input.whole();
  return bytes.view().starts_with("\xD0\xCF") ? read_msg(bytes.view(), omissions)
                                              : read_eml(bytes.view(), omissions);
}

// The same for the same id in every file and run, so threads survive.
std::string new_id_for(const std::string& id) {
  static const RE2 kOurs(concat("[0-9a-f]{32}", kNowhere));
  return RE2::FullMatch(id, kOurs) ? id : concat(sha256(id).substr(0, 32), kNowhere);
}

// A placeholder's brackets are not allowed in an address.
std::string well_formed(std::string address) {
  static const RE2 kAddress(R"([^\s\[\]()<>,;:"@\\]+@[^\s\[\]()<>,;:"@\\]+)");
  if (RE2::FullMatch(address, kAddress)) return address;
  static const RE2 kOther(R"([^\w*+-]+)");
  RE2::GlobalReplace(&address, kOther, "");
  return concat(address.empty() ? "unknown" : address, kNowhere);
}

std::string file_name_of(const MailPart& part) {
  const std::string stem = !part.name.empty()              ? part.name
                           : part.type == "message/rfc822" ? "message"
                                                           : "attachment";
  const bool has_own = part.type != "message/rfc822" && std::filesystem::path(stem).has_extension();
  return has_own || stem.ends_with(".eml") ? stem : stem + extension_of_type(part.type);
}

void edit_headers(Mail& mail, Editor& editor) {
  sources::Texts texts(editor);
  for (std::size_t i = 0; i < kAddressHeaders.size(); ++i) {
    texts.locate({concat("header ", kAddressHeaders.at(i))});
    for (auto& [name, address] : mail.addresses.at(i)) {
      if (address.ends_with(kNowhere)) address.resize(address.size() - kNowhere.size());
      if (!name.empty()) texts.add_line({{concat(kAddressHeaders.at(i), ": ")}, Run::at(name)});
      texts.add_value({Run::at(address)}, "email");
    }
  }
  texts.locate({"header Date"});
  texts.add_line({{"Date: "}, {mail.date, [&](const std::string&) { mail.date.clear(); }}});
  texts.locate({"header Subject"});
  texts.add_line({{"Subject: "}, Run::at(mail.subject)});
  texts.flush();
  for (std::vector<Address>& list : mail.addresses) {
    for (Address& one : list) one.address = well_formed(one.address);
  }
  for (std::vector<std::string>* ids : {&mail.id, &mail.in_reply_to, &mail.references}) {
    for (std::string& id : *ids) id = new_id_for(id);
  }
}

class Rewriting {
 public:
  Rewriting(Mail& mail, Editor& editor) : editor_(editor) {
    sources::Texts texts(editor);
    texts.locate({"name of an attachment"});
    for_each_leaf(mail.content, [&](MailPart& part) {
      if (!part.id.empty())
        part.id =
            ids_.try_emplace(part.id, concat("part", ids_.size() + 1, kNowhere)).first->second;
      if (part.is_body) return;
      part.name = old_names_[&part] = file_name_of(part);
      add_file_name(part.name, texts);
    });
    texts.flush();
  }

  void rewrite(MailPart& part) {
    if (part.is_multipart()) {
      part.id.clear();
      for (MailPart& held : part.parts) rewrite(held);
    } else if (part.is_body && part.fault.empty()) {
      rewrite_body(part);
    } else {
      rewrite_file(part);
    }
  }

 private:
  void rewrite_body(MailPart& part) {
    const std::string text = replace_all(part.content, "\r\n", "\n");
    if (part.type == "text/html") {
      part.content = rewrite_html_body(
          text, [&](const std::string& id) { return ids_.contains(id) ? ids_.at(id) : ""; },
          editor_);
      return;
    }
    std::string plain = without_encoded_blocks(text, editor_.omissions);
    part.content = editor_.rewrite({"its text", [&] { return plain; }, TextFormat::text})
                       .value_or(sources::NewFile())
                       .content;
  }

  void rewrite_file(MailPart& part) {
    const std::string name = part.is_body ? "its text" : old_names_.at(&part);
    const auto content = [&] { return part.content; };
    std::optional<sources::NewFile> done;
    if (!part.fault.empty()) {
      editor_.omissions.left_out.emplace_back(name, part.fault);
    } else if (!part.id.empty() && part.type.starts_with("image/")) {
      done = rewrite_picture(name, content, {}, editor_);
    } else {
      done = editor_.rewrite({name, content});
    }
    if (!done) {
      part = {.type = "text/plain",
              .is_body = true,
              .content = concat("[Left out, since it could not be searched: ",
                                part.is_body ? "a text" : part.name, "]\n")};
      return;
    }
    part.name = sources::plain_file_name(part.name, done->extension);
    part.type = type_of_extension(done->extension);
    part.content = std::move(done->content);
  }

  Editor& editor_;
  std::map<std::string, std::string> ids_;
  std::map<const MailPart*, std::string> old_names_;
};

void rebuild_message(const File& file, Editor& editor, const sources::Write& write) {
  Mail mail = read_mail(file, editor.omissions);
  edit_headers(mail, editor);
  Rewriting(mail, editor).rewrite(mail.content);
  if (!editor.writes()) return;
  const std::string eml = write_eml(mail);
  const std::string head = file.input.read(0, 1024);
  const bool has_line_feeds = !head.starts_with("\xD0\xCF") && head.find('\r') == std::string::npos;
  write(has_line_feeds ? eml : replace_all(eml, "\n", "\r\n"));
}

void audit(const File& file, const sources::Write& use) {
  const Bytes bytes = file.input.whole();
  // All but the lines of base64, whose content is read as nested files.
  std::string text;
  for (std::size_t at = 0, end = 0; at < bytes.size(); at = end + 1) {
    end = std::min(bytes.view().find('\n', at), bytes.size());
    const std::string_view line = Range{at, end}.in(bytes.view());
    if (line.find_first_of(" \t:") != std::string_view::npos && !line.ends_with('=') &&
        !line.ends_with("=\r"))
      text.append(line).append(1, kRowEnd);
  }
  use(valid_utf8(text));
}

class Reading {
 public:
  Reading(const Mail& mail, sources::DocumentReader& reader) : mail_(mail), reader_(reader) {}

  std::vector<Block> blocks() && {
    if (!mail_.subject.empty()) blocks_.push_back({BlockKind::title, mail_.subject});
    std::vector<std::string> lines;
    for (std::size_t i = 0; i < kAddressHeaders.size(); ++i) {
      std::vector<std::string> people;
      for (const auto& [name, address] : mail_.addresses.at(i))
        people.push_back(name.empty() || address.empty() ? name + address
                                                         : concat(name, " <", address, '>'));
      if (!people.empty()) lines.push_back(concat(kAddressHeaders.at(i), ": ", join(people, ", ")));
    }
    if (!mail_.date.empty()) lines.push_back("Date: " + mail_.date);
    if (!lines.empty()) blocks_.push_back({BlockKind::text, join(lines, "\n")});
    add_bodies(mail_.content);
    for_each_leaf(mail_.content, [&](const MailPart& part) {
      if (!part.fault.empty())
        reader_.omissions.left_out.emplace_back(file_name_of(part), part.fault);
      if (part.fault.empty() && !part.is_body && !is_shown(part))
        add_attachment({file_name_of(part), [&] { return part.content; }}, reader_, blocks_);
    });
    return std::move(blocks_);
  }

 private:
  bool is_shown(const MailPart& part) const {
    return !part.id.empty() && part.type.starts_with("image/") &&
           html_.find("cid:" + part.id) != std::string::npos;
  }

  // Of alternatives, the last is the richest.
  void add_bodies(const MailPart& part) {
    std::vector<Block> own;
    if (part.type == "multipart/alternative") {
      const std::size_t before = blocks_.size();
      for (auto one = part.parts.rbegin(); one != part.parts.rend() && blocks_.size() == before;
           ++one)
        add_bodies(*one);
    } else if (part.is_multipart()) {
      for (const MailPart& held : part.parts) add_bodies(held);
    } else if (part.is_body && part.fault.empty() && part.type == "text/html") {
      html_ += part.content;
      own = blocks_of_html(part.content, std::bind_front(&Reading::content_with, this), reader_);
    } else if (part.is_body && part.fault.empty()) {
      own = reader_.blocks_of({"its text", [&] { return part.content; }, TextFormat::text});
    }
    std::ranges::move(own, std::back_inserter(blocks_));
  }

  std::string content_with(const std::string& id) const {
    std::string content;
    for_each_leaf(mail_.content, [&](const MailPart& part) {
      if (part.id == id) content = part.content;
    });
    return content;
  }

  const Mail& mail_;
  sources::DocumentReader& reader_;
  std::vector<Block> blocks_;
  std::string html_;
};

std::vector<Page> read_message(const File& file, sources::DocumentReader& reader) {
  sources::Omissions uncounted;
  const Mail mail = read_mail(file, uncounted);
  return {{.blocks = Reading(mail, reader).blocks()}};
}

}  // namespace

const sources::CompoundFormat kMessageFormat = {rebuild_message, rebuild_message, read_message,
                                                audit};

}  // namespace hushpage::mail
