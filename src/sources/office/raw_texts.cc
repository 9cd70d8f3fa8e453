#include "sources/office/raw_texts.h"

#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "codecs/zip.h"
#include "sources/compound/texts.h"
#include "sources/markup/attributes.h"
#include "sources/office/xml.h"
#include "sources/tables/key_path.h"
#include "text/unicode.h"

namespace hushpage::office {
namespace {

using sources::is_one_of;
using sources::Tag;

// Text that runs on, or the value of one attribute.
struct RawText {
  std::vector<Range> runs;
  std::string_view element, attribute;
};

bool is_xml(const std::string& name) {
  return is_one_of(std::filesystem::path(name).extension().native(), " .xml .rels .vml ");
}

void for_each_raw_text(std::string_view xml, const std::function<void(const RawText&)>& use) {
  RawText line;
  const auto end_line = [&] {
    if (!line.runs.empty()) use(line);
    line.runs.clear();
  };
  std::string_view last;
  for (std::size_t start = 0, at = xml.find('<'); at != std::string_view::npos;) {
    const Tag tag = sources::tag_at(xml, at);
    if (tag.kind == Tag::Kind::none) return end_line();
    if (at > start && !last.empty()) {
      if (last != "t") end_line();
      line.element = last;
      line.runs.push_back({start, at});
      if (last != "t") end_line();
    }
    const std::string_view name = sources::local_name(tag.inside.in(xml));
    if (is_one_of(name, " p si is text rph tab br cr nobreakhyphen fallback rt ")) end_line();
    for (const Tag::Attribute& attribute : tag.attributes)
      use({{attribute.value}, name, sources::local_name(attribute.name.in(xml))});
    last = tag.kind == Tag::Kind::start && !tag.closes_itself ? name : "";
    at = xml.find('<', start = tag.end);
  }
  end_line();
}

std::string decoded(std::string_view text) {
  sources::MappedText storage;
  return std::string(unescape({text}, sources::kReferences, storage).text);
}

// A name that formulas refer to stays a placeholder, since its original might not be a valid name.
bool is_restored(const RawText& text) {
  if (text.attribute.empty())
    return !is_one_of(text.element, " f definedname instrtext formula formula1 formula2 ");
  return is_one_of(text.attribute,
                   " descr title alt string prompt prompttitle error errortitle ") ||
         (text.attribute == "name" && is_one_of(text.element, " tablecolumn section csld "));
}

std::string restored(const std::string& xml, sources::Editor& editor) {
  std::map<std::size_t, std::pair<std::size_t, std::string>> changes;  // By their starts.
  sources::Texts texts(editor);
  for_each_raw_text(xml, [&](const RawText& text) {
    if (!is_restored(text)) return;
    sources::Runs runs;
    for (const Range run : text.runs) {
      runs.push_back({decoded(run.in(xml)), [&changes, run](const std::string& edited) {
                        changes[run.begin].first = run.end;
                        append_escaped(edited, changes[run.begin].second);
                      }});
    }
    texts.add_value(std::move(runs));
  });
  texts.flush();
  std::string result;
  std::size_t at = 0;
  for (const auto& [start, change] : changes)
    result.append(Range{std::exchange(at, change.first), start}.in(xml)).append(change.second);
  return result.append(xml, at);
}

}  // namespace

void audit_package(const sources::File& file, const sources::Write& use) {
  constexpr std::size_t kBatchBytes = std::size_t{64} << 10;
  const codecs::ZipReader archive(file.input.whole());
  std::string texts;
  for (std::size_t index = 0; index < archive.entries().size(); ++index) {
    const std::string& name = archive.entries()[index].name;
    texts.append(name).append(1, kRowEnd);
    if (!is_xml(name)) continue;
    const std::string xml = archive.read(index);
    for_each_raw_text(xml, [&](const RawText& text) {
      // The address of a cell or a range can read like a passport's number.
      if (is_one_of(text.attribute, " r ref sqref ")) return;
      for (const Range run : text.runs) texts += decoded(run.in(xml));
      texts += kRowEnd;
      if (texts.size() > kBatchBytes) use(std::exchange(texts, {}));
    });
  }
  use(texts);
}

void restore_package(const sources::File& file, sources::Editor& editor,
                     const sources::Write& write) {
  const codecs::ZipReader archive(file.input.whole());
  codecs::ZipWriter result;
  std::set<std::string> names;
  for (std::size_t index = 0; index < archive.entries().size(); ++index) {
    const std::string& name = archive.entries()[index].name;
    if (name.ends_with('/') || !names.insert(name).second) continue;
    const std::string content = archive.read(index);
    const bool is_utf8 = is_xml(name) && valid_utf8(content) == content;
    result.add(name, is_utf8 ? restored(content, editor) : content);
  }
  write(result.finish());
}

}  // namespace hushpage::office
