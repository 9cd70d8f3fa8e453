#include "base/scratch_file.h"

#include <algorithm>
#include <cstdlib>

#include "base/fail.h"
#include "base/platform.h"

namespace hushpage {

std::string scratch_folder() { return environment("TMPDIR").value_or("/tmp"); }

void ScratchFile::append(std::string_view bytes) {
  constexpr std::size_t kMostHeld = std::size_t{4} << 20;
  held_ += bytes;
  if (held_.size() < kMostHeld) return;
  const std::string folder = scratch_folder();
  if (!file_) {
    std::string name = folder + "/hushpage-XXXXXX";
    file_ = std::make_unique<Descriptor>(mkstemp(name.data()));
    if (*file_) unlink(name.c_str());
  }
  if (!*file_ || !file_->write_all(held_)) {
    fail(ErrorCode::internal, "cannot write a temporary file in \"", folder,
         "\": ", last_system_error());
  }
  written_ += held_.size();
  held_.clear();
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
