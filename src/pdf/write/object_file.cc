#include "pdf/write/object_file.h"

#include <utility>

#include "base/fail.h"
#include "codecs/encoders.h"
#include "pdf/write/syntax.h"

namespace hushpage::pdf {

ObjectFile::ObjectFile(Append append) : append_(std::move(append)) {
  put("%PDF-1.7\n%\xE2\xE3\xCF\xD3\n");
}

void ObjectFile::put(std::string_view bytes) {
  append_(bytes);
  digest_.add(bytes);
  size_ += bytes.size();
}

int ObjectFile::reserve() {
  places_.emplace_back();
  return static_cast<int>(places_.size()) - 1;
}

int ObjectFile::set(int object, std::string_view value) {
  constexpr std::size_t kObjectsInStream = 500;
  waiting_.push_back(object);
  waiting_index_ += std::to_string(object) + ' ' + std::to_string(waiting_values_.size()) + ' ';
  waiting_values_.append(value).append("\n");
  if (waiting_.size() == kObjectsInStream) pack_waiting();
  return object;
}

void ObjectFile::pack_waiting() {
  if (waiting_.empty()) return;
  const int stream =
      add_deflated(concat("/Type/ObjStm/N ", waiting_.size(), "/First ", waiting_index_.size()),
                   waiting_index_ + waiting_values_);
  for (std::size_t i = 0; i < waiting_.size(); ++i)
    places_[waiting_[i]] = {Place::in_stream, static_cast<std::uint16_t>(i),
                            static_cast<std::uint64_t>(stream)};
  waiting_.clear();
  waiting_index_.clear();
  waiting_values_.clear();
}

int ObjectFile::set_stream(int object, std::string_view entries, std::string_view bytes) {
  places_[object] = {Place::in_file, 0, size_};
  put(concat(object, " 0 obj\n<<", entries, "/Length ", bytes.size(), ">>\nstream\n"));
  put(bytes);
  put("\nendstream\nendobj\n");
  return object;
}

int ObjectFile::add_deflated(std::string_view entries, std::string_view bytes) {
  return set_stream(reserve(), concat(entries, "/Filter/FlateDecode"), codecs::deflated(bytes));
}

void ObjectFile::finish(int catalog) {
  for (std::size_t i = 1, count = places_.size(); i < count; ++i) {
    if (places_[i].kind == Place::unset && std::ranges::count(waiting_, i) == 0)
      set(static_cast<int>(i), "null");
  }
  pack_waiting();
  const int table = reserve();
  const std::uint64_t start = size_;
  places_[table] = {Place::in_file, 0, start};
  places_[0].index = UINT16_MAX;
  std::string rows;
  for (const Place& place : places_)
    rows += big_endian(place.kind, 1) + big_endian(place.start, 5) + big_endian(place.index, 2);
  const std::string id = "<" + std::exchange(digest_, Digest()).finish().substr(0, 32) + ">";
  set_stream(table,
             concat("/Type/XRef/W[1 5 2]/Size ", places_.size(), "/Root ", reference(catalog),
                    "/ID[", id, id, "]/Filter/FlateDecode"),
             codecs::deflated(rows));
  put(concat("startxref\n", start, "\n%%EOF\n"));
}

}  // namespace hushpage::pdf
