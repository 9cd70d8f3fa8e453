#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/digest.h"

namespace hushpage::pdf {

/// Writes a PDF's objects as they come. qpdf would hold them all until the end, and a long
/// document's structure has hundreds of thousands.
class ObjectFile {
 public:
  using Append = std::function<void(std::string_view)>;
  explicit ObjectFile(Append append);

  /// The number of an object to come. One that is never set is null.
  int reserve();
  int set(int object, std::string_view value);
  int add(std::string_view value) { return set(reserve(), value); }
  /// `entries` are those of its dictionary, without the length. `bytes` are encoded as they say.
  int set_stream(int object, std::string_view entries, std::string_view bytes);
  /// Compresses `bytes`.
  int add_deflated(std::string_view entries, std::string_view bytes);
  void finish(int catalog);

 private:
  /// An entry of the cross-reference stream.
  struct Place {
    enum Kind : std::uint8_t { unset, in_file, in_stream };
    Kind kind = unset;
    std::uint16_t index = 0;
    std::uint64_t start = 0;  // An offset, or the number of an object stream.
  };

  void put(std::string_view bytes);
  void pack_waiting();

  Append append_;
  std::uint64_t size_ = 0;
  Digest digest_;
  std::vector<Place> places_{1};
  std::vector<int> waiting_;  // For the next object stream.
  std::string waiting_index_, waiting_values_;
};

}  // namespace hushpage::pdf
