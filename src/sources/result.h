#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "base/atomic_file.h"
#include "sources/input.h"

namespace hushpage::sources {

/// Takes the bytes of one result. Unless it is a stream, nobody sees them before it is committed.
class Result {
 public:
  using Write = std::function<void(std::string_view)>;

  /// Waits in memory, or if it is long, in a nameless temporary file.
  Result() = default;
  explicit Result(Write stream) : stream_(std::move(stream)) {}
  Result(const std::filesystem::path& path, Access access)
      : file_(std::make_unique<AtomicFile>(path, access)) {}

  void write(std::string_view bytes);
  /// In place of `write`, for a library that must seek.
  const AtomicFile& file();
  /// What has been written, as the file system has it. Not of a stream.
  Input read_back();

  /// Gives a stream its last bytes.
  void flush();
  /// Gives a file its name.
  void commit(IfExists if_exists);

 private:
  Write stream_;
  std::unique_ptr<AtomicFile> file_;
  std::shared_ptr<ScratchFile> held_ = std::make_shared<ScratchFile>();
  std::string buffer_;
};

}  // namespace hushpage::sources
