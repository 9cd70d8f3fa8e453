#include "sources/result.h"

namespace hushpage::sources {

void Result::write(std::string_view bytes) {
  // Records are short, and a call to the system for each would take longer than their search.
  constexpr std::size_t kBufferBytes = std::size_t{1} << 16;
  buffer_ += bytes;
  if (buffer_.size() >= kBufferBytes) flush();
}

void Result::flush() {
  if (buffer_.empty()) return;
  if (stream_) {
    stream_(buffer_);
  } else if (file_) {
    file_->append(buffer_);
  } else {
    held_->append(buffer_);
  }
  buffer_.clear();
}

const AtomicFile& Result::file() {
  if (!file_) {
    file_ = std::make_unique<AtomicFile>(std::filesystem::path(scratch_folder()) / "result",
                                         Access::owner_only);
  }
  return *file_;
}

Input Result::read_back() {
  flush();
  return file_ ? Input::of_descriptor(file_->descriptor()) : Input::of_scratch(held_);
}

void Result::commit(IfExists if_exists) {
  flush();
  file_->commit(if_exists);
}

}  // namespace hushpage::sources
