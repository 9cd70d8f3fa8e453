#include "checkpoint/safetensors.h"

#include <bit>
#include <cstdint>
#include <cstring>
#include <nlohmann/json.hpp>

#include "base/fail.h"

namespace hushpage {
namespace {

static_assert(std::endian::native == std::endian::little, "weights are used as they are stored");

// Bytes per element, or 0 for the packed types, which no network of ours can bind.
std::size_t stored_size(const std::string& type) {
  static const std::map<std::string, std::size_t> sizes = {
      {"BOOL", 1}, {"U8", 1},  {"I8", 1},  {"U16", 2}, {"I16", 2}, {"F16", 2}, {"BF16", 2},
      {"U32", 4},  {"I32", 4}, {"F32", 4}, {"U64", 8}, {"I64", 8}, {"F64", 8}};
  const auto found = sizes.find(type);
  return found == sizes.end() ? 0 : found->second;
}

std::size_t unsigned_of(const nlohmann::json& value) {
  if (!value.is_number_unsigned()) fail(ErrorCode::model, "its header holds an invalid size");
  return value.get<std::size_t>();
}

StoredTensor parse_entry(const std::string& name, const nlohmann::json& entry, const Bytes& file,
                         std::size_t data_start) {
  StoredTensor tensor{
      entry.at("dtype").get<std::string>(), {}, nullptr, std::make_shared<Bytes>(file)};
  std::size_t bytes = stored_size(tensor.type);
  bool overflows = false;
  for (const nlohmann::json& extent : entry.at("shape")) {
    tensor.shape.push_back(unsigned_of(extent));
    overflows |= __builtin_mul_overflow(bytes, tensor.shape.back(), &bytes);
  }
  const std::size_t begin = unsigned_of(entry.at("data_offsets").at(0));
  const std::size_t end = unsigned_of(entry.at("data_offsets").at(1));
  if (begin > end || end > file.size() - data_start) {
    fail(ErrorCode::model, "it is truncated: ", name, " lies past its end");
  }
  if (overflows || (stored_size(tensor.type) != 0 && bytes != end - begin)) {
    fail(ErrorCode::model, "the size of ", name, " does not match its shape");
  }
  tensor.data = file.data() + data_start + begin;
  return tensor;
}

}  // namespace

StoredTensors parse_safetensors(const Bytes& file) {
  constexpr std::uint64_t kHeaderLimit = 100'000'000;  // The format's own.
  std::uint64_t header_size = 0;
  if (file.size() >= sizeof header_size) std::memcpy(&header_size, file.data(), sizeof header_size);
  if (header_size == 0 || header_size > kHeaderLimit ||
      header_size > file.size() - sizeof header_size) {
    fail(ErrorCode::model, "it is truncated, or not a safetensors file");
  }
  try {
    const auto header = nlohmann::json::parse(file.view().substr(sizeof header_size, header_size));
    StoredTensors tensors;
    for (const auto& [name, entry] : header.items()) {
      if (name == "__metadata__") continue;
      tensors[name] = parse_entry(name, entry, file, sizeof header_size + header_size);
    }
    return tensors;
  } catch (const nlohmann::json::exception& error) {
    fail(ErrorCode::model, "its header is damaged: ", error.what());
  }
}

}  // namespace hushpage
