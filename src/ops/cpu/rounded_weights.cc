#include "ops/cpu/rounded_weights.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <chrono>
#include <optional>
#include <utility>

#include "base/atomic_file.h"
#include "base/digest.h"
#include "base/fail.h"

namespace hushpage::cpu {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kFewestValuesInAFile = 1 << 16;
constexpr std::chrono::days kLongestUnused(30);

template <typename T>
std::string_view bytes_of(const T* values, std::size_t count) {
  return {reinterpret_cast<const char*>(values), count * sizeof(T)};
}

// Every start hashes all of a model, and SHA-256 would take longer than packing it again.
std::string hash_of(Workspace& workspace, std::string_view bytes) {
  constexpr std::size_t kPartBytes = 128 << 10;
  std::vector<XXH128_hash_t> parts(divide_up(bytes.size(), kPartBytes));
  workspace.threads.run(parts.size(), [&](std::size_t index, std::size_t) {
    const std::string_view part = bytes.substr(index * kPartBytes, kPartBytes);
    parts[index] = XXH3_128bits(part.data(), part.size());
  });
  const XXH128_hash_t whole = XXH3_128bits(parts.data(), parts.size() * sizeof parts[0]);
  return std::string(bytes_of(&whole, 1));
}

RoundedWeight pack(Workspace& workspace, const HostMatrix& weight, Bits bits) {
  return bits == Bits::eight ? round_weight_to_bytes(workspace, weight)
                             : round_weight(workspace, weight, bits);
}

// What a file ends with. With its name in the hash, it is of no use under another.
std::string seal_of(Workspace& workspace, const fs::path& path, std::string_view content) {
  return hash_of(workspace, path.filename().string() + hash_of(workspace, content));
}

// A model has hundreds of files, so their descriptors are not kept.
RoundedWeight mapped(const Bytes& file, std::size_t size, Shape shape, Bits bits) {
  return {shape,
          bits,
          {file.owner(), reinterpret_cast<const float*>(file.data())},
          size / sizeof(float)};
}

std::optional<RoundedWeight> load(Workspace& workspace, const fs::path& path, Shape shape,
                                  Bits bits) try {
  std::error_code ignored;
  if (!is_regular_file(path, ignored)) return std::nullopt;
  const Bytes file = Bytes::of_file(path, ErrorCode::model);
  const std::size_t size = file.size() - std::min(file.size(), sizeof(XXH128_hash_t));
  if (file.view().substr(size) != seal_of(workspace, path, file.view().substr(0, size)))
    return std::nullopt;
  last_write_time(path, fs::file_time_type::clock::now(), ignored);
  return mapped(file, size, shape, bits);
} catch (const Error&) {
  return std::nullopt;
}

std::optional<Bytes> save(Workspace& workspace, const fs::path& path,
                          std::string_view content) try {
  create_directories(path.parent_path());
  const AtomicFile file(path, Access::owner_only);  // The checkpoint may be private.
  file.append(content);
  file.append(seal_of(workspace, path, content));
  Bytes saved = file.read_back();
  file.publish(IfExists::replace);
  return saved;
} catch (const std::exception&) {
  return std::nullopt;
}

}  // namespace

const RoundedWeight& RoundedWeights::of(Workspace& workspace, const Tensor& tensor,
                                        const HostMatrix& weight, Bits bits) {
  const std::pair key{tensor.storage(), bits};
  if (const auto known = copies_.find(key); known != copies_.end()) return known->second;
  return copies_.emplace(key, obtain(workspace, weight, bits)).first->second;
}

RoundedWeight RoundedWeights::obtain(Workspace& workspace, const HostMatrix& weight, Bits bits) {
  if (folder_.empty() || weight.shape.size() < kFewestValuesInAFile)
    return pack(workspace, weight, bits);
  const std::string_view source(static_cast<const char*>(weight.data),
                                weight.shape.size() * element_size(weight.type));
  const std::string identity = concat(weight.shape, " ", static_cast<int>(weight.type), " ",
                                      packing_of(workspace, bits), hash_of(workspace, source));
  const fs::path path = folder_ / ("v1-" + to_hex(hash_of(workspace, identity)));
  if (auto known = load(workspace, path, weight.shape, bits)) return std::move(*known);

  remove_unused_files();
  RoundedWeight packed = pack(workspace, weight, bits);
  const std::string_view content = bytes_of(packed.memory.get(), packed.floats);
  const std::optional<Bytes> saved = save(workspace, path, content);
  return saved ? mapped(*saved, content.size(), weight.shape, bits) : std::move(packed);
}

// What becomes of a made weight. It differs between instruction sets, and whenever a release
// changes the rounding or the layout.
const std::string& RoundedWeights::packing_of(Workspace& workspace, Bits bits) {
  std::string& packing = packings_[bits];
  if (!packing.empty()) return packing;
  constexpr Shape kShape{70, 768};
  std::vector<float> values(kShape.size());
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = static_cast<float>(i * i % 1009) - 504;
  const RoundedWeight packed = pack(workspace, {values.data(), kShape}, bits);
  return packing = hash_of(workspace, bytes_of(packed.memory.get(), packed.floats));
}

void RoundedWeights::remove_unused_files() {
  if (std::exchange(has_removed_unused_files_, true)) return;
  const auto oldest = fs::file_time_type::clock::now() - kLongestUnused;
  std::error_code ignored;
  for (const fs::directory_entry& file : fs::directory_iterator(folder_, ignored)) {
    if (file.path().filename().string().starts_with("v1-") &&
        file.last_write_time(ignored) < oldest)
      remove(file, ignored);
  }
}

}  // namespace hushpage::cpu
