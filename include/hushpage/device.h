#pragma once

#include "hushpage/export.h"

namespace HUSHPAGE_PUBLIC hushpage {

/// Where the models run.
enum class Device {
  automatic,  ///< A GPU on which certify_model has passed the checkpoint; otherwise the CPU.
  cpu,
  gpu,  ///< Whether or not it has passed. Without one, loading a model throws.
};

}  // namespace hushpage
