#include <algorithm>
#include <cmath>
#include <map>

#include "base/fail.h"
#include "formats/doctags.h"
#include "formats/doctags_scanner.h"
#include "formats/labels.h"
#include "formats/otsl.h"
#include "formats/prose.h"
#include "text/unicode.h"

namespace hushpage {
namespace doctags {
namespace {

std::string element(std::string_view name, std::string_view content) {
  return concat("<", name, ">", content, "</", name, ">");
}

// A name from a JSON file need not be one that DocTags can spell.
std::string optional_tag(const std::string& name) {
  const std::string text = "<" + name + ">";
  const auto tag = tag_at(text);
  return tag && tag->size == text.size() && !tag->closes && !tag->is_known() ? text : "";
}

class Writer {
 public:
  explicit Writer(const Document& document) {
    for (const Page& page : document.pages) pages_[page.report.number] = &page;
  }

  std::string write(const std::vector<Block>& blocks, std::string_view after_each = "\n") const {
    std::string out;
    for (const Block& block : blocks) {
      if (block.kind != BlockKind::group) out.append(write(block)).append(after_each);
      if (block.kind != BlockKind::list && block.kind != BlockKind::list_item &&
          block.kind != BlockKind::inline_run) {
        out += write(block.children, after_each);
      }
    }
    return out;
  }

 private:
  std::string write(const Block& block) const {
    const std::string box = block.regions.empty() ? "" : write(block.regions.front());
    const std::string text = protect_text(trim(plain_text_of(block)));
    const std::string notes = write(block.captions, "") + write(block.footnotes, "");
    switch (block.kind) {
      case BlockKind::heading:
        return element(concat("section_header_level_", std::min(block.level, 6)), box + text);
      case BlockKind::code:
        return element("code",
                       concat(box, "<_", docling_language(block.language), "_>", text, notes));
      case BlockKind::list: {
        const bool is_numbered = !block.children.empty() && block.children.front().is_numbered;
        return element(is_numbered ? "ordered_list" : "unordered_list", write(block.children));
      }
      case BlockKind::list_item: return write_item(block, box + text);
      case BlockKind::inline_run: return element("inline", write(block.children));
      case BlockKind::table: return element("otsl", box + write_otsl(block.table) + notes);
      case BlockKind::picture: {
        const std::string& smiles = block.picture.smiles;
        return element(
                   block.table.rows > 0 ? "chart" : "picture",
                   concat(box, optional_tag(block.picture.classification), write_otsl(block.table),
                          smiles.empty() ? "" : element("smiles", protect_text(smiles)), notes)) +
               (text.empty() ? "" : "\n" + element("text", text));
      }
      case BlockKind::key_values:
        return element("key_value_region", box + write(block.fields)) + notes;
      default: return element(label_of(block.kind), box + text);
    }
  }

  // As docling does, what an item holds follows it in an item of its own.
  std::string write_item(const Block& item, const std::string& content) const {
    std::string out = content.empty() ? "" : element("list_item", content);
    for (const Block& child : item.children) {
      const bool nests = child.kind == BlockKind::list || child.kind == BlockKind::inline_run;
      out += out.empty() ? "" : "\n";
      out += nests ? element("list_item", write(child)) : write({child}, "");
    }
    return out;
  }

  std::string write(const std::vector<Field>& fields) const {
    std::string out;
    for (const Field& field : fields) {
      std::string content = (field.region ? write(*field.region) : "") + protect_text(field.text);
      for (const int link : field.links) content += concat("<link_", link, ">");
      out += element(concat(field.is_key ? "key_" : "value_", field.id), content);
    }
    return out;
  }

  std::string write(const Region& region) const {
    const auto found = pages_.find(region.page);
    if (found == pages_.end() || found->second->width <= 0 || found->second->height <= 0) return "";
    const auto location = [](double edge, double size) {
      return concat("<loc_", std::lround(std::clamp(edge / size, 0.0, 1.0) * kGrid), ">");
    };
    const Page& page = *found->second;
    return location(region.box.left, page.width) + location(region.box.top, page.height) +
           location(region.box.right, page.width) + location(region.box.bottom, page.height);
  }

  std::map<int, const Page*> pages_;
};

}  // namespace
}  // namespace doctags

std::string write_doctags(const Document& document) {
  const bool is_raw = std::ranges::any_of(
      document.pages, [](const Page& page) { return page.raw_doctags.has_value(); });
  const doctags::Writer writer(document);
  std::string out;
  for (const Page& page : document.pages) {
    if (&page != &document.pages.front()) out += is_raw ? "\n<page_break>\n" : "<page_break>\n";
    out += is_raw ? page.raw_doctags.value_or("") : writer.write(page.blocks);
  }
  return is_raw ? out : doctags::element("doctag", out);
}

}  // namespace hushpage
