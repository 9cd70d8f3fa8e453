#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "base/bytes.h"
#include "base/descriptor.h"

namespace hushpage {

enum class IfExists { refuse, replace };
enum class Access { usual, owner_only };

/// A file that appears whole under its name when it is committed, or never.
class AtomicFile {
 public:
  explicit AtomicFile(std::filesystem::path path, Access access = Access::usual);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  const std::filesystem::path& path() const { return path_; }
  /// For a library that must seek.
  int descriptor() const { return file_.get(); }
  void append(std::string_view content) const;
  /// What the file holds so far, read from the file system.
  Bytes read_back() const;
  void commit(IfExists if_exists) const;
  /// As `commit`, without waiting for the disk: after a power cut, the file may be incomplete.
  void publish(IfExists if_exists) const;

 private:
  int open_staged(Access access);
  void check(bool succeeded) const;

  std::filesystem::path path_, staged_;
  bool is_unnamed_ = false;
  Descriptor file_;
};

void write_file(const std::filesystem::path& path, std::string_view content, IfExists if_exists);

}  // namespace hushpage
