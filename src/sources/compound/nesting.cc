#include "sources/compound/nesting.h"

#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "base/fail.h"
#include "base/limits.h"
#include "codecs/zip.h"
#include "sources/sandboxed/compound.h"
#include "sources/text/encoding.h"

namespace hushpage::sources {

Nesting::Nesting(const File& outermost)
    : bytes_left_(outermost.input.size + limits::kInflatedBytes) {
  count_inflated_bytes(outermost.input);
}

// By what an archive declares, so that it is refused before anything is inflated.
void Nesting::count_inflated_bytes(const Input& input) {
  if (input.read(0, 4) != "PK\3\4") return;
  codecs::take_inflated_bytes(contents_of(input).inflated_bytes, bytes_left_);
}

File Nesting::open(const NestedFile& nested, std::size_t depth, ScratchFile* store) {
  if (++files_ > limits::kNestedFiles)
    fail_past_limit("it holds more files than the limit of ", limits::kNestedFiles);
  if (!nested.format && depth > limits::kFileDepth)
    fail(ErrorCode::input, "it lies deeper than the limit of ", limits::kFileDepth, " files");
  File file{
      .input = Input::of_bytes(Bytes(nested.content())), .name = nested.name, .is_nested = true};
  if (nested.format) {
    file.text = {nested.format, kUtf8};
    file.is_body = true;
    file.to_original = nested.to_original;
  } else {
    count_inflated_bytes(file.input);
  }
  if (store != nullptr) file.input = Input::appended_to(*store, file.input.whole().view());
  return file;
}

}  // namespace hushpage::sources
