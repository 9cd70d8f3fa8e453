#pragma once

namespace hushpage::sandbox {

/// Linux only. Allows just the system calls that computing and talking to the parent need. Opening
/// a file becomes a request to the parent, so the rule holds on a kernel without Landlock too.
bool filter_system_calls();

}  // namespace hushpage::sandbox
