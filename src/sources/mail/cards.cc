#include "sources/mail/cards.h"

#include <re2/re2.h>

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/digest.h"
#include "base/fail.h"
#include "sources/compound/texts.h"
#include "sources/mail/body_text.h"
#include "sources/mail/mime.h"
#include "sources/tables/key_path.h"
#include "sources/text/encoding.h"
#include "sources/text/text_document.h"
#include "text/unicode.h"

namespace hushpage::mail {
namespace {

using sources::is_one_of;

constexpr std::string_view kCodes =
    " begin end version method calscale dtstart dtend dtstamp due duration rrule rdate exdate"
    " recurrence-id sequence status transp class priority action trigger tzid tzoffsetfrom"
    " tzoffsetto tzname ";
constexpr std::string_view kProse =
    " summary description location comment note title role org categories ";
// With what the rules call them.
constexpr std::pair<std::string_view, const char*> kLabelled[] = {
    {" fn n nickname ", "full name"},
    {" tel ", "phone"},
    {" email organizer attendee ", "email"},
    {" adr label ", "address"},
    {" bday ", "date of birth"}};

struct CardProperty {
  std::string name;
  std::vector<std::pair<std::string, std::string>> parameters;
  std::string value;
  const char* label = "";
};

std::string unfolded(const sources::File& file) {
  static const RE2 kFold(R"(\r?\n[ \t])", RE2::Latin1);
  // A fold may cut a character in two.
  std::string bytes(file.input.whole().view());
  // In quoted-printable, a line that ends in "=" goes on.
  static const RE2 kSoftBreak(R"((?i)(QUOTED-PRINTABLE[^\n]*)=\r?\n)", RE2::Latin1);
  constexpr int kMostBreaks = 64;
  for (int i = 0; i < kMostBreaks && RE2::GlobalReplace(&bytes, kSoftBreak, "\\1") > 0; ++i) {
  }
  RE2::GlobalReplace(&bytes, kFold, "");
  return std::string(without_byte_order_mark(decode_text(bytes, "")));
}

std::string unescaped(std::string_view value) {
  std::string text;
  for (std::size_t at = 0; at < value.size(); ++at) {
    const bool is_escape = value[at] == '\\' && at + 1 < value.size();
    text += is_escape && (value[++at] | 0x20) == 'n' ? '\n' : value[at];
  }
  return text;
}

std::string decode_quoted_printable(std::string_view text, const std::string& charset) {
  const Owned<GMimeDataWrapper> wrapper(g_mime_data_wrapper_new_with_stream(
      stream_of(text).get(), GMIME_CONTENT_ENCODING_QUOTEDPRINTABLE));
  const std::string bytes = bytes_of(
      [&](GMimeStream* stream) { g_mime_data_wrapper_write_to_stream(wrapper.get(), stream); });
  return replace_all(decode_text(bytes, charset), "\r", "");
}

// Nothing if it is not allowed.
std::optional<CardProperty> property_of(std::string_view line, sources::Omissions& omissions) {
  static const RE2 kName(R"((?:[\w-]+\.)?([\w-]+))");
  static const RE2 kParameter(R"re(;([\w-]+)(?:="([^"]*)"|=([^;:]*))?)re");
  re2::StringPiece rest(line.data(), line.size());
  CardProperty property;
  if (!RE2::Consume(&rest, kName, &property.name)) return std::nullopt;
  std::string encoding;
  std::string charset;
  for (std::string key, quoted, bare; RE2::Consume(&rest, kParameter, &key, &quoted, &bare);) {
    if (is_one_of(key, " encoding quoted-printable base64 ")) encoding = bare.empty() ? key : bare;
    if (is_one_of(key, " charset ")) charset = quoted + bare;
    if (is_one_of(key, " cn tzid value type role partstat rsvp "))
      property.parameters.emplace_back(key, quoted + bare);
  }
  for (const auto& [names, label] : kLabelled) {
    if (is_one_of(property.name, names)) property.label = label;
  }
  const bool is_allowed = *property.label != '\0' || is_one_of(property.name, kProse) ||
                          is_one_of(property.name, kCodes) || is_one_of(property.name, " uid ");
  if (is_one_of(property.name, " photo attach ") ||
      (is_allowed && is_one_of(encoding, " b base64 "))) {
    omissions.left_out.emplace_back(property.name,
                                    "what a card or an invitation encodes is not searched");
  } else if (is_allowed && rest.starts_with(":")) {
    property.value = unescaped({rest.data() + 1, rest.size() - 1});
    if (is_one_of(encoding, " quoted-printable "))
      property.value = decode_quoted_printable(property.value, charset);
    return property;
  } else if (!is_one_of(property.name, " prodid ")) {
    omissions.count(Hidden::metadata);
  }
  return std::nullopt;
}

std::vector<CardProperty> properties_of(const sources::File& file, sources::Omissions& omissions) {
  const std::string text = unfolded(file);
  std::vector<CardProperty> properties;
  for (std::size_t at = 0, end = 0; at < text.size(); at = end + 1) {
    end = std::min(text.find('\n', at), text.size());
    if (auto property = property_of(trim(Range{at, end}.in(text)), omissions))
      properties.push_back(std::move(*property));
  }
  return properties;
}

void add_texts(CardProperty& property, sources::Texts& texts) {
  using sources::Run;
  for (auto& [key, value] : property.parameters)
    is_one_of(key, " cn ") ? texts.add_line({{"Attendee: "}, Run::at(value)})
                           : texts.add_setting(Run::at(value));
  std::string& value = property.value;
  if (is_one_of(property.name, " uid ")) {
    value = sha256(value).substr(0, 32);
  } else if (is_one_of(property.name, kCodes)) {
    texts.add_setting(Run::at(value));
  } else if (is_one_of(property.name, " n adr ")) {
    // Their parts, such as a street and a town, are one value to the rules.
    const bool is_name = is_one_of(property.name, " n ");
    std::string parts = replace_all(value, ";", " ");
    if (const std::size_t end = value.find(';'); is_name && end != std::string::npos)
      parts = concat(trim(parts.substr(end)), ' ', parts.substr(0, end));
    texts.add_value({{std::string(trim(parts)),
                      [&value, is_name](const std::string& edited) {
                        value = is_name ? edited + ";;;;" : ";;" + edited + ";;;;";
                      }}},
                    property.label);
  } else {
    const std::size_t start = lower_case(value).starts_with("mailto:") ? 7 : 0;
    texts.add_value(
        {{value.substr(start),
          [&value, start](const std::string& edited) { value = value.substr(0, start) + edited; }}},
        property.label);
  }
}

std::string line_of(const CardProperty& property) {
  constexpr std::size_t kLongest = 74;
  std::string line = property.name;
  for (const auto& [key, value] : property.parameters) {
    const char* quote = value.find_first_of(";: ") == std::string::npos ? "" : "\"";
    line += concat(';', key, '=', quote, replace_all(value, "\"", "'"), quote);
  }
  std::string value = replace_all(replace_all(property.value, "\\", "\\\\"), "\n", "\\n");
  if (is_one_of(property.name, " summary description location comment note title role fn "))
    value = replace_all(replace_all(value, ",", "\\,"), ";", "\\;");
  line += ":" + value;
  std::string folded;
  for (std::size_t at = 0, end = 0; at < line.size(); at = end) {
    for (end = std::min(at + kLongest, line.size()); is_continuation_byte(line[end]);) --end;
    folded.append(at > 0 ? " " : "").append(line, at, end - at).append("\r\n");
  }
  return is_one_of(property.name, " version ") ? folded + "PRODID:-//hushpage//EN\r\n" : folded;
}

void rebuild_cards(const sources::File& file, sources::Editor& editor,
                   const sources::Write& write) {
  std::vector<CardProperty> properties = properties_of(file, editor.omissions);
  sources::Texts texts(editor);
  for (CardProperty& property : properties) add_texts(property, texts);
  texts.flush();
  for (const CardProperty& property : properties) write(line_of(property));
}

std::vector<Page> read_cards(const sources::File& file, sources::DocumentReader& reader) {
  Page page;
  bool is_in_zone = false;
  for (const CardProperty& property : properties_of(file, reader.omissions)) {
    if (is_one_of(property.value, " vtimezone ")) is_in_zone = is_one_of(property.name, " begin ");
    if (is_in_zone) continue;
    if (is_one_of(property.name, " uid ") ||
        (is_one_of(property.name, kCodes) &&
         !is_one_of(property.name, " dtstart dtend due rrule ")))
      continue;
    std::string text = property.name + ": ";
    for (const auto& [key, value] : property.parameters)
      text += is_one_of(key, " cn ") ? value + " " : "";
    page.blocks.push_back({BlockKind::text, text + property.value});
  }
  return {std::move(page)};
}

}  // namespace

const sources::CompoundFormat kCardsFormat = {rebuild_cards, rebuild_cards, read_cards};

}  // namespace hushpage::mail
