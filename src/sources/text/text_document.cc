#include "sources/text/text_document.h"

#include <md4c-html.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/fail.h"
#include "base/limits.h"
#include "sources/csv/csv_cells.h"
#include "sources/html/web_page.h"
#include "sources/tables/table_blocks.h"
#include "sources/text/text_file.h"
#include "text/unicode.h"

namespace hushpage::sources {
namespace {

std::vector<Block> paragraphs_of(std::string_view text) {
  std::vector<Block> blocks;
  bool follows_gap = true;
  for (std::size_t at = 0, end = 0; at < text.size(); at = end + 1) {
    end = std::min(text.find_first_of("\r\n", at), text.size());
    const std::string_view line = trim(Range{at, end}.in(text));
    if (text.substr(end).starts_with("\r\n")) ++end;
    if (!line.empty() && follows_gap) blocks.emplace_back();
    if (!line.empty()) blocks.back().text.append(follows_gap ? "" : "\n").append(line);
    follows_gap = line.empty();
  }
  return blocks;
}

// GitHub takes "|-|-|" for a table's rule, but md4c before 0.5 wants three dashes in each column.
std::string with_long_rules(std::string_view markdown) {
  std::string text;
  bool is_code = false, has_rule = false;
  for (std::size_t at = 0, end = 0; at < markdown.size(); at = end) {
    end = std::min(markdown.find('\n', at), markdown.size() - 1) + 1;
    const std::string_view line = Range{at, end}.in(markdown);
    if (trim(line).starts_with("```") || trim(line).starts_with("~~~")) is_code = !is_code;
    const bool is_rule = !is_code && line.find_first_not_of("|-: \r\n") == std::string_view::npos &&
                         line.find('|') != std::string_view::npos && !line.starts_with("    ");
    // Below the rule, such a line is a row of empty values.
    const bool is_second = is_rule && !std::exchange(has_rule, true);
    has_rule = has_rule && line.find('|') != std::string_view::npos;
    text += is_second ? replace_all(line, "-", "---") : std::string(line);
  }
  return text;
}

std::string html_of_markdown(std::string_view markdown) {
  const std::string text = with_long_rules(markdown);
  std::string html;
  const auto append = [](const MD_CHAR* part, MD_SIZE size, void* target) {
    static_cast<std::string*>(target)->append(part, size);
  };
  if (md_html(text.data(), static_cast<MD_SIZE>(text.size()), append, &html,
              MD_FLAG_TABLES | MD_FLAG_STRIKETHROUGH | MD_FLAG_TASKLISTS, 0) != 0)
    throw std::bad_alloc();
  return html;
}

std::vector<Block> tables_of_csv(const TextFile& file) {
  TableBlocks tables;
  std::size_t number = 0;
  for_each_csv_row(file.decoder(), [&](std::vector<std::string> texts) {
    for (std::size_t column = 0; column < texts.size(); ++column)
      tables.add({std::move(texts[column]), number, column});
    ++number;
  });
  return std::move(tables).finish();
}

std::vector<Block> blocks_of_text(const File& file, DocumentReader& reader) {
  const TextFile text_file(file.input, file.name, file.text);
  const std::string whole = read_whole_text(file.input, text_file.encoding);
  const std::string_view text = without_byte_order_mark(whole);
  switch (text_file.format) {
    case TextFormat::text: return paragraphs_of(text);
    case TextFormat::csv: return tables_of_csv(text_file);
    case TextFormat::markdown: return blocks_of_html(html_of_markdown(text), {}, reader);
    case TextFormat::html: return blocks_of_html(text, {}, reader);
    default: return {{BlockKind::code, std::string(trim(text))}};
  }
}

std::vector<Page> read(const File& file, DocumentReader& reader) {
  return {{.blocks = blocks_of_text(file, reader)}};
}

}  // namespace

const CompoundFormat kTextDocumentFormat = {nullptr, nullptr, read};

std::string read_whole_text(const Input& input, const std::string& encoding) {
  if (input.size > limits::kMarkupBytes)
    fail(ErrorCode::input, "it is larger than the limit of ", limits::kMarkupBytes >> 20U, " MiB");
  std::string text;
  for (Decoder decoder(input, encoding); decoder.append_to(text);) {
  }
  return text;
}

}  // namespace hushpage::sources
