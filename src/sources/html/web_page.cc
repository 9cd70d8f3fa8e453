#include "sources/html/web_page.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/base64.h"
#include "base/fail.h"
#include "formats/html_blocks.h"
#include "sources/compound/picture.h"
#include "sources/html/clean_html.h"
#include "sources/text/encoding.h"
#include "sources/text/text_document.h"
#include "text/unicode.h"

namespace hushpage::sources {
namespace {

using Lookup = std::function<std::string(const std::string&)>;

bool is_data(const std::string& address) { return address[3] != ':'; }

std::string content_of(const std::string& data_address) {
  std::string encoded = data_address.substr(data_address.find(',') + 1);
  std::erase_if(encoded, [](char byte) { return static_cast<unsigned char>(byte) <= ' '; });
  return decode_base64(encoded);
}

std::string with_pictures(std::string_view html, const std::vector<std::string>& addresses) {
  constexpr std::string_view kOpening = "<img src=\"";
  std::string whole;
  for (const std::string& address : addresses) {
    const std::size_t start = html.find(kOpening);
    if (start == std::string_view::npos) break;
    whole.append(html.substr(0, start)).append(kOpening).append(address);
    html.remove_prefix(std::min(html.find('"', start + kOpening.size()), html.size()));
  }
  return whole.append(html);
}

std::string rewrite(CleanHtml clean, const Lookup& new_id, Editor& editor) {
  std::string html = std::move(clean.html);
  const std::vector<std::string> pictures = std::move(clean.pictures);
  NestedFile body{"its text", [&] { return html; }, TextFormat::html};
  if (!new_id) body.to_original = {std::move(clean.shifts)};
  const std::optional<NewFile> text = editor.rewrite(body);

  std::vector<std::string> addresses;
  for (const std::string& address : pictures) {
    if (!is_data(address)) {
      const std::string id = new_id ? new_id(address.substr(4)) : "";
      addresses.push_back(id.empty() ? "" : "cid:" + id);
      continue;
    }
    const NewFile picture = rewrite_picture(
        concat("picture ", addresses.size() + 1), [&] { return content_of(address); }, {}, editor);
    addresses.push_back(concat("data:", picture_type_of(picture.extension), ";base64,",
                               encode_base64(picture.content)));
  }
  return text ? with_pictures(text->content, addresses) : "";
}

void rebuild(const File& file, Editor& editor, const Write& write) {
  if (!file.text.fields.empty())
    fail(ErrorCode::input,
         "only CSV and JSON have fields. Leave out --field, or name the --format");
  const std::string encoding = choose_encoding(file.input, file.text.encoding);
  const std::string html = rewrite(
      clean_html(read_whole_text(file.input, encoding), {.keeps_charset = true}, editor.omissions),
      {}, editor);
  write(Transcoder(kUtf8, encoding).convert(html, true));
}

std::vector<Page> read(const File& file, DocumentReader& reader) {
  const std::string html =
      read_whole_text(file.input, choose_encoding(file.input, file.text.encoding));
  return {{.blocks = blocks_of_html(without_byte_order_mark(html), {}, reader)}};
}

}  // namespace

// It is restored as any text file is.
const CompoundFormat kWebPageFormat = {rebuild, nullptr, read, nullptr, true};

std::string rewrite_html_body(std::string_view html, const Lookup& new_id, Editor& editor) {
  return rewrite(clean_html(html, {}, editor.omissions), new_id, editor);
}

std::vector<Block> blocks_of_html(std::string_view html, const Lookup& part_with,
                                  DocumentReader& reader) {
  const CleanHtml clean = clean_html(html, {.keeps_links = true}, reader.omissions);
  return parse_web_page(clean.html, [&](std::string description, const std::string& source) {
    return reader.picture(std::move(description), [&]() -> std::string {
      if (source.empty()) return "";
      const std::string& address = clean.pictures.at(std::stoul(source.substr(1)));
      if (is_data(address)) return content_of(address);
      return part_with ? part_with(address.substr(4)) : "";
    });
  });
}

}  // namespace hushpage::sources
