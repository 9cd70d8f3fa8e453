#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/geometry.h"
#include "image/image.h"
#include "sandbox/service.h"

namespace hushpage::evidence {

enum class CodeKind { linear, matrix, qr, micro_qr, pdf417, aztec, data_matrix };

struct DecodedCode {
  Box box;              ///< In pixels.
  std::string content;  ///< Empty if it is too damaged to decode.
};

/// zxing 1.4 fails its own assertions on some pictures, so it always runs in a worker. Nothing if
/// that was lost.
std::optional<std::vector<DecodedCode>> decode_codes(const GreyImage& pixels, CodeKind kind);

sandbox::Service zxing_service();

}  // namespace hushpage::evidence
