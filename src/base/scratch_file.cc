#include "base/scratch_file.h"

#include <fcntl.h>

#include <algorithm>
#include <cstdlib>

#include "base/fail.h"
#include "base/platform.h"

namespace hushpage {

std::string scratch_folder() { return environment("TMPDIR").value_or("/tmp"); }

int open_scratch_file() {
  std::string name = scratch_folder() + "/hushpage-XXXXXX";
  const int file = mkostemp(name.data(), O_CLOEXEC);
  if (file >= 0) unlink(name.c_str());
  return file;
}

void ScratchFile::append(std::string_view bytes) {
  constexpr std::size_t kMostHeld = std::size_t{4} << 20;
  held_ += bytes;
  if (held_.size() < kMostHeld) return;
  if (!file_) file_ = std::make_unique<Descriptor>(open_scratch_file());
  if (!*file_ || !file_->write_all(held_)) {
    fail(ErrorCode::internal, "cannot write a temporary file in \"", scratch_folder(),
         "\": ", last_system_error());
  }
  written_ += held_.size();
  held_.clear();
}

void ScratchFile::for_each_line(std::uint64_t begin, std::uint64_t end,
                                const std::function<void(std::string_view)>& use) const {
  constexpr std::uint64_t kReadBytes = std::uint64_t{1} << 16;
  std::string text;
  for (std::uint64_t at = begin; at < end; at += kReadBytes) {
    text += read(at, std::min(kReadBytes, end - at));
    std::size_t start = 0;
    for (std::size_t feed = 0; (feed = text.find('\n', start)) != std::string::npos;
         start = feed + 1)
      use(std::string_view(text).substr(start, feed - start));
    text.erase(0, start);
  }
}

std::string ScratchFile::read(std::uint64_t offset, std::size_t count) const {
  std::string bytes;
  if (offset < written_ && !file_->read_at(offset, count, bytes)) {
    fail(ErrorCode::internal, "cannot read a temporary file: ", last_system_error());
  }
  const std::uint64_t next = offset + bytes.size();
  if (next >= written_ && next < size()) bytes.append(held_, next - written_, count - bytes.size());
  return bytes;
}

}  // namespace hushpage
