#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/bytes.h"

namespace hushpage {

/// A tensor as it lies in a checkpoint's file.
struct StoredTensor {
  std::string type;  ///< As safetensors spells it: "BF16", "F32", ...
  std::vector<std::size_t> shape;
  const void* data = nullptr;
  std::shared_ptr<const void> owner;  ///< Keeps `data` alive.
};

using StoredTensors = std::map<std::string, StoredTensor, std::less<>>;

/// Reads the header, and checks that every tensor lies within the file. Copies no data.
StoredTensors parse_safetensors(const Bytes& file);

}  // namespace hushpage
