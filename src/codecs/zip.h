#pragma once

// ZIP archives, through libzip. Failures give the cause alone.

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/bytes.h"
#include "base/scratch_file.h"
#include "text/code_points.h"

struct zip;

namespace hushpage::codecs {

/// Counts an entry against the limit on growth.
void take_inflated_bytes(std::uint64_t size, std::uint64_t& bytes_left);

class ZipReader {
 public:
  struct Entry {
    std::string name;        ///< UTF-8, and not to be trusted as a path.
    std::uint64_t size = 0;  ///< Inflated. An entry that holds more or less is damaged.
    bool is_encrypted = false;
    bool is_link = false;
  };
  using Use = std::function<void(std::string_view)>;

  /// Inflates nothing. Refuses an archive that declares more than the limits allow.
  explicit ZipReader(Bytes file);

  /// In the archive's order, folders included.
  const std::vector<Entry>& entries() const { return entries_; }
  std::string read(std::size_t index) const;
  void for_each_chunk(std::size_t index, const Use& use) const;

 private:
  Bytes file_;
  std::shared_ptr<zip> archive_;
  std::vector<Entry> entries_;
};

/// An archive with no comment, no extra field and one fixed date.
class ZipWriter {
 public:
  /// Starts an entry. Its name must be new.
  void add(std::string name, std::string_view content = {});
  /// To the last entry.
  void append(std::string_view content);
  /// Makes these the first entries, in this order.
  void move_to_front(const std::vector<std::string>& names);
  std::string finish() const;

 private:
  ScratchFile contents_;
  std::vector<std::pair<std::string, Range>> entries_;
};

}  // namespace hushpage::codecs
