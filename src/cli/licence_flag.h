#pragma once

#include <CLI/App.hpp>

#include "cli/console.h"

namespace hushpage::cli {

inline void add_licence_flag(CLI::App& command, Console& console) {
  command.add_flag("--accept-license", console.accepts_licence,
                   "Accept the restrictive licence of bina or surya at its first download");
}

}  // namespace hushpage::cli
