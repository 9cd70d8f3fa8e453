#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/bytes.h"
#include "base/scratch_file.h"

namespace hushpage::sources {

/// Bytes that can be read more than once, a part at a time. A failure gives the cause alone.
struct Input {
  /// A pipe, or "-" for standard input, is first read to its end.
  static Input of_file(const std::filesystem::path& path);
  /// `start` has been read from it already.
  static Input of_standard_input(std::string_view start);
  /// `bytes` must outlive it.
  static Input of_memory(std::string_view bytes);
  static Input of_bytes(const Bytes& bytes);
  /// Stores `bytes` in `file`, which must outlive it.
  static Input appended_to(ScratchFile& file, std::string_view bytes);
  static Input of_scratch(const std::shared_ptr<const ScratchFile>& file);
  /// What a regular file holds now. It takes a descriptor of its own.
  static Input of_descriptor(int descriptor);

  /// All of it at once, for a parser that jumps about. Refuses what is past the limit for a file.
  Bytes whole() const;
  /// Calls `use` with each part of it in turn.
  void for_each_chunk(const std::function<void(std::string_view)>& use) const;
  std::string sha256() const;

  /// Gives fewer than `count` only at the end.
  std::function<std::string(std::uint64_t offset, std::size_t count)> read;
  std::uint64_t size = 0;
  /// Closes a file until it is next read, since a run may have more files than may be open.
  std::function<void()> close = [] {};
  std::optional<Bytes> bytes;  ///< If it is held whole already.
  std::filesystem::path path;  ///< If it is a regular file with a name.
  bool is_string = false;      ///< A program gave it as text, so even a NUL is a character of it.
};

/// All of an input's bytes, or of a file in memory, within the limit for a file.
Bytes read_input(const std::filesystem::path& path);
Bytes take_input(std::string content);

/// Waits for whatever comes next. Empty at the end.
std::string read_some_standard_input();

[[noreturn]] void refuse_changed_file();

}  // namespace hushpage::sources
