#pragma once

// What each command does once its arguments are parsed. Each returns its exit code.

#include <string>
#include <vector>

#include "cli/console.h"
#include "hushpage/batch.h"

namespace hushpage::cli {

int run_convert(const ReaderOptions& reader, BatchOptions batch, Console& console);

int run_models_list(Console& console);
int run_models_pull(const std::vector<std::string>& names, Console& console);
int run_models_verify(const std::vector<std::string>& names, Console& console);

}  // namespace hushpage::cli
