#include "sources/compound/stored_passage.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace hushpage::sources {
namespace {

struct Head {
  std::size_t text_size, fields;
  Range body;
  std::size_t is_table;
};

struct FieldHead {
  std::uint32_t begin, end, label_size, is_label, column;
};

struct LocationHead {
  std::size_t start, area_size, row, column;
};

template <typename Plain>
void put(const Plain& plain, std::string& bytes) {
  bytes.append(reinterpret_cast<const char*>(&plain), sizeof plain);
}

std::string take(std::size_t size, std::string_view& bytes) {
  return std::string(std::exchange(bytes, bytes.substr(size)).substr(0, size));
}

template <typename Plain>
Plain take(std::string_view& bytes) {
  Plain plain{};
  bytes.copy(reinterpret_cast<char*>(&plain), sizeof plain);
  bytes.remove_prefix(sizeof plain);
  return plain;
}

}  // namespace

Range store_passage(const Passage& passage, ScratchFile& file) {
  std::string bytes;
  put(Head{passage.text.size(), passage.fields.size(), passage.body, passage.is_table ? 1U : 0U},
      bytes);
  bytes += passage.text;
  const auto narrow = [](std::size_t number) { return static_cast<std::uint32_t>(number); };
  for (const Passage::Field& field : passage.fields) {
    put(FieldHead{narrow(field.place.begin), narrow(field.place.end), narrow(field.label.size()),
                  field.is_label ? 1U : 0U, field.column},
        bytes);
    bytes += field.label;
  }
  for (const auto& [start, location] : passage.locations) {
    put(LocationHead{start, location.area.size(), location.row, location.column}, bytes);
    bytes += location.area;
  }
  file.append(bytes);
  return {file.size() - bytes.size(), file.size()};
}

Passage load_passage(const ScratchFile& file, Range place) {
  const std::string stored = file.read(place.begin, place.size());
  std::string_view bytes = stored;
  const auto head = take<Head>(bytes);
  Passage passage{take(head.text_size, bytes), head.body, head.is_table != 0};
  passage.fields.reserve(head.fields);
  for (std::size_t i = 0; i < head.fields; ++i) {
    const auto field = take<FieldHead>(bytes);
    passage.fields.push_back({{field.begin, field.end},
                              take(field.label_size, bytes),
                              field.is_label != 0,
                              field.column});
  }
  while (!bytes.empty()) {
    const auto location = take<LocationHead>(bytes);
    passage.locations.push_back(
        {location.start, {take(location.area_size, bytes), location.row, location.column}});
  }
  return passage;
}

}  // namespace hushpage::sources
