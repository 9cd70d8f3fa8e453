#include "sources/pages/page_parts.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace hushpage::pages {
namespace {

// A Passage::Field without its label, so that it can be stored as bytes.
struct BareField {
  Range place;
  bool is_label;
  std::uint32_t column;
};

template <typename Items>
void pack(const Items& items, ScratchFile& file) {
  const std::size_t count = items.size();
  file.append({reinterpret_cast<const char*>(&count), sizeof count});
  file.append({reinterpret_cast<const char*>(items.data()), count * sizeof(items[0])});
}

template <typename Items>
Items unpack(std::string_view& bytes) {
  std::size_t count = 0;
  std::memcpy(&count, bytes.data(), sizeof count);
  Items items;
  items.resize(count);
  if (count > 0) std::memcpy(items.data(), &bytes[sizeof count], count * sizeof(items[0]));
  bytes.remove_prefix(sizeof count + count * sizeof(items[0]));
  return items;
}

}  // namespace

class PageParts::Reader final : public sources::PartReader {
 public:
  explicit Reader(const PageParts& parts) : parts_(parts) {}

  std::unique_ptr<sources::Part> next() override {
    if (index_ == parts_.entries_.size()) return nullptr;
    const Entry& entry = parts_.entries_[index_++];
    const std::string stored = parts_.file_.read(entry.stored.begin, entry.stored.size());
    std::string_view bytes = stored;
    auto part = std::make_unique<PagePart>();
    Passage& passage = part->text.passage = entry.settings;
    passage.text = unpack<std::string>(bytes);
    part->text.words = unpack<std::vector<WordSpan>>(bytes);
    part->doubtful_words = unpack<std::vector<Range>>(bytes);
    for (const auto& [place, is_label, column] : unpack<std::vector<BareField>>(bytes))
      passage.fields.push_back({place, unpack<std::string>(bytes), is_label, column});
    part->is_on_page = true;
    part->page = entry.page;
    part->bytes_done = bytes_done_ += passage.text.size();
    part->bytes_in_all = parts_.text_bytes_;
    return part;
  }

 private:
  const PageParts& parts_;
  std::size_t index_ = 0;
  std::uint64_t bytes_done_ = 0;
};

void PageParts::add(int page, PageText text, const std::vector<std::size_t>& doubtful_words) {
  if (text.words.empty()) return;
  std::vector<Range> doubtful_places;
  for (const WordSpan& word : text.words) {
    if (std::ranges::binary_search(doubtful_words, word.word))
      doubtful_places.push_back(word.place);
  }
  const std::string characters = std::exchange(text.passage.text, {});
  const std::vector<Passage::Field> fields = std::exchange(text.passage.fields, {});
  std::vector<BareField> bare_fields;
  bare_fields.reserve(fields.size());
  for (const auto& [place, label, is_label, column] : fields)
    bare_fields.push_back({place, is_label, column});

  const std::size_t begin = file_.size();
  pack(characters, file_);
  pack(text.words, file_);
  pack(doubtful_places, file_);
  pack(bare_fields, file_);
  for (const Passage::Field& field : fields) pack(field.label, file_);
  entries_.push_back({page, {begin, file_.size()}, text.passage});
  text_bytes_ += characters.size();
}

std::unique_ptr<sources::PartReader> PageParts::reader() const {
  return std::make_unique<Reader>(*this);
}

}  // namespace hushpage::pages
