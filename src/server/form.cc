#include "server/form.h"

#include <algorithm>
#include <map>

#include "text/unicode.h"

namespace hushpage::server {
namespace {

constexpr std::string_view kLineEnd = "\r\n";

[[noreturn]] void refuse_form() {
  throw Refusal(400, "the body is cut off, or is not the form that it claims to be");
}

std::string in_lower_case(std::string_view text) { return lower_case(valid_utf8(trim(text))); }

// The text before `mark`, or all of it. `text` keeps what follows.
std::string_view take_until(std::string_view& text, std::string_view mark) {
  const std::string_view first = text.substr(0, text.find(mark));
  text.remove_prefix(std::min(text.size(), first.size() + mark.size()));
  return first;
}

// Only a quote counts as escaped, since some clients send a Windows path as it is.
std::string take_value(std::string_view& text) {
  text = trim(text);
  if (!text.starts_with('"')) return std::string(trim(take_until(text, ";")));
  std::size_t end = 1;
  while (end < text.size() && (text[end] != '"' || text[end - 1] == '\\')) ++end;
  std::string value = replace_all(text.substr(1, end - 1), "\\\"", "\"");
  text.remove_prefix(end);
  take_until(text, ";");
  return value;
}

// Of a header's value, such as `form-data; name=files; filename="a.pdf"`.
std::map<std::string, std::string> parameters_of(std::string_view header) {
  std::map<std::string, std::string> parameters;
  for (take_until(header, ";"); !header.empty();) {
    const std::string name = in_lower_case(take_until(header, "="));
    parameters[name] = take_value(header);
  }
  return parameters;
}

void add_part(std::string_view part, Call& call) {
  constexpr std::size_t kLongestHeader = 8192;
  std::map<std::string, std::string> parameters;
  for (std::string_view line; !(line = take_until(part, kLineEnd)).empty();) {
    if (line.size() > kLongestHeader) refuse_form();
    if (in_lower_case(take_until(line, ":")) == "content-disposition")
      parameters = parameters_of(line);
  }
  if (parameters["name"].empty()) refuse_form();
  std::string name = parameters["filename"];
  if (name.empty()) name = parameters["filename*"].substr(parameters["filename*"].rfind('\'') + 1);
  if (name.empty()) return call.fields.add(parameters["name"], std::string(part));
  call.uploads.push_back({parameters["name"], {without_folders(name), std::string(part)}});
}

}  // namespace

bool is_form(std::string_view content_type) {
  return in_lower_case(take_until(content_type, ";")) == "multipart/form-data";
}

void read_form(std::string_view content_type, Call& call) {
  constexpr std::size_t kMostParts = 1000;
  constexpr std::size_t kLongestBoundary = 200;
  const std::string boundary = parameters_of(content_type)["boundary"];
  if (boundary.empty() || boundary.size() > kLongestBoundary) refuse_form();
  const std::string body = std::exchange(call.body, {});
  const std::string mark = "\r\n--" + boundary;
  std::string_view rest = body;
  take_until(rest, std::string_view(mark).substr(kLineEnd.size()));
  for (std::size_t count = 0; !rest.starts_with("--"); ++count) {
    if (count == kMostParts) throw Refusal(413, "a form is limited to 1000 parts");
    if (!trim(take_until(rest, kLineEnd)).empty()) refuse_form();
    const std::string_view part = take_until(rest, mark);
    if (rest.empty()) refuse_form();
    add_part(part, call);
  }
}

}  // namespace hushpage::server
