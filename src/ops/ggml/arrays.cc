#include "ops/ggml/arrays.h"

#include "base/arithmetic.h"
#include "base/fail.h"
#include "ops/ggml/back_ends.h"

namespace hushpage::ggml {

ggml_context_ptr make_context(std::size_t tensors, std::size_t more) {
  return ggml_context_ptr(ggml_init({tensors * ggml_tensor_overhead() + more, nullptr, true}));
}

Arrays::Arrays(ggml_backend_dev_t device, const std::vector<Extents>& extents, const char* purpose,
               ggml_type type)
    : context_(make_context(extents.size() + 1)) {
  // ggml gives no buffer for no bytes, which would look like a failure.
  ggml_new_tensor_1d(context_.get(), GGML_TYPE_F32, 1);
  std::size_t bytes = 0;
  for (const auto& [a, b, c, d] : extents) {
    nodes_.push_back(ggml_new_tensor_4d(context_.get(), type, wide(a), wide(b), wide(c), wide(d)));
    bytes += ggml_nbytes(nodes_.back());
  }
  buffer_.reset(ggml_backend_alloc_ctx_tensors_from_buft(context_.get(),
                                                         ggml_backend_dev_buffer_type(device)));
  if (!buffer_)
    fail_for_memory(device, concat(divide_up(bytes, 1'000'000), " MB more of ", purpose));
}

Arrays::~Arrays() {
  const auto lock = lock_devices();
  buffer_.reset();
}

}  // namespace hushpage::ggml
