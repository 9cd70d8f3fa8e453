#include "sources/compound/saved_file.h"

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sources/compound/nesting.h"
#include "sources/compound/stored_passage.h"
#include "sources/pages/paged_file.h"
#include "sources/sandboxed/compound.h"
#include "sources/text/text_file.h"

namespace hushpage::sources {
namespace {

struct SavedPart final : Part {
  const Passage& passage() const override { return text; }

  Passage text;
};

class SavedReader final : public PartReader, private Editor {
 public:
  SavedReader(const File& file, bool reads_tags) : reads_tags_(reads_tags), nesting_(file) {
    keeps_comments = true;
    read(file);
  }

  std::unique_ptr<Part> next() override {
    if (next_ == stored_.size()) return nullptr;
    auto part = std::make_unique<SavedPart>();
    part->text = load_passage(scratch_, stored_[next_].first);
    part->kind = stored_[next_++].second;
    return part;
  }

 private:
  bool writes() const override { return false; }

  std::vector<Edit> edits_for(const Passage& passage, Part::Kind kind) override {
    stored_.emplace_back(store_passage(passage, scratch_), kind);
    return {};
  }

  std::optional<NewFile> rewrite(const NestedFile& nested) override {
    read(nesting_.open(nested, ++depth_));
    --depth_;
    return std::nullopt;
  }

  void add_raw(std::string_view text) {
    edits_for({std::string(text), {0, text.size()}}, Part::Kind::raw);
  }

  void add_pages(const File& file) {
    if (!reads_tags_) return add_raw(file.input.sha256());
    const SavedPdf saved = read_saved_pdf(file.input);
    add_raw(saved.texts);
    add_raw(saved.drawing);
  }

  void read(const File& file) {
    const Adapter& adapter = adapter_for(file);
    if (&adapter == &pages::kAdapter) return add_pages(file);
    if (adapter.compound == nullptr) {
      const auto reader = TextFile(file.input, file.name, file.text).pieces();
      for (Piece piece; reader->read(piece);) edits_for(piece.passage, Part::Kind::text);
      return;
    }
    rebuild_in_worker(*adapter.compound, file, *this, [](std::string_view) {});
    if (adapter.compound->audit != nullptr)
      audit_in_worker(*adapter.compound, file, [&](std::string_view text) { add_raw(text); });
  }

  bool reads_tags_;
  Nesting nesting_;
  std::size_t depth_ = 0, next_ = 0;
  ScratchFile scratch_;
  std::vector<std::pair<Range, Part::Kind>> stored_;
};

class SavedFile final : public Parts {
 public:
  SavedFile(File file, bool reads_tags) : file_(std::move(file)), reads_tags_(reads_tags) {}

  std::unique_ptr<PartReader> parts() const override {
    return std::make_unique<SavedReader>(file_, reads_tags_);
  }

 private:
  File file_;
  bool reads_tags_;
};

}  // namespace

std::unique_ptr<Parts> open_saved(const File& file, bool reads_tags) {
  return std::make_unique<SavedFile>(file, reads_tags);
}

}  // namespace hushpage::sources
