#pragma once

// Texts that follow from the command line's grammar, and so cannot fall behind it.

#include <CLI/App.hpp>
#include <string>

namespace hushpage::cli {

/// For "bash", "zsh" or "fish".
std::string completion_script(const CLI::App& app, const std::string& shell);
std::string manual_page(const CLI::App& app);

}  // namespace hushpage::cli
