#include "sources/documents.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/base64.h"
#include "base/observe.h"
#include "codecs/image_file.h"
#include "sandbox/scope.h"
#include "sources/compound/nesting.h"
#include "sources/pages/paged_file.h"
#include "sources/sandboxed/compound.h"
#include "sources/sandboxed/pages.h"
#include "sources/text/text_document.h"

namespace hushpage::sources {
namespace {

class Reading final : public DocumentReader {
 public:
  Reading(const File& file, PictureMode pictures, const ReadPages& read_pages,
          const Observer& observer)
      : nesting_(file), pictures_(pictures), read_pages_(read_pages), observer_(observer) {}

  std::vector<Page> pages_of(const File& file) {
    stop_if_cancelled(observer_);
    const Adapter& adapter = adapter_for(file);
    if (&adapter == &pages::kAdapter) return read_pages_(file, *this);
    return read_in_worker(adapter.compound != nullptr ? *adapter.compound : kTextDocumentFormat,
                          file, *this);
  }

  // A nested file's pages are not the document's, so its blocks lose their places.
  std::vector<Block> blocks_of(const NestedFile& nested) override {
    std::vector<Block> blocks;
    const std::size_t named = omissions.left_out.size();
    ++depth_;
    const auto fault = fault_in([&] {
      for (Page& page : pages_of(nesting_.open(nested, depth_))) {
        const bool has_failed = page.report.status == PageStatus::failed;
        if (page.report.status != PageStatus::complete)
          omissions.left_out.emplace_back(
              concat(has_failed ? "" : "part of ", "page ", page.report.number),
              page.report.problem);
        if (has_failed) blocks.push_back({.text = "\uFFFD"});  // As for any text that is unread.
        std::ranges::move(page.blocks, std::back_inserter(blocks));
      }
    });
    --depth_;
    for (auto& [name, cause] : std::span(omissions.left_out).subspan(named))
      name.insert(0, nested.format ? "" : nested.name + "/");
    if (fault) omissions.left_out.emplace_back(nested.name, *fault);
    for_each_block(blocks, [](Block& block) {
      block.regions.clear();
      for (Field& field : block.fields) field.region.reset();
    });
    return blocks;
  }

  // One that cannot be decoded, such as a metafile, stays a placeholder.
  Block picture(std::string description, const std::function<std::string()>& content) override {
    Block block{BlockKind::picture, std::move(description)};
    if (pictures_ == PictureMode::placeholder || !content) return block;
    fault_in([&] {
      const Bytes file(content());
      if (!image_kind_of(file.view())) return;
      const sandbox::Scope time(sandbox::Scope::Pages{1});
      const Image image = open_pages_in_worker(file, "")->render(0).pixels;
      block.picture = {"data:image/png;base64," + encode_base64(encode_png(image)), image.width,
                       image.height};
    });
    return block;
  }

 private:
  Nesting nesting_;
  PictureMode pictures_;
  const ReadPages& read_pages_;
  const Observer& observer_;
  std::size_t depth_ = 0;
};

}  // namespace

ReadDocument read_document(const File& file, PictureMode pictures, const ReadPages& read_pages,
                           const Observer& observer) {
  Reading reading(file, pictures, read_pages, observer);
  return {reading.pages_of(file), std::move(reading.omissions)};
}

}  // namespace hushpage::sources
