#include <mutex>

#include "cli/commands.h"
#include "server/server.h"

namespace hushpage::cli {

int run_serve(Arguments& arguments, Console& console) {
  std::mutex mutex;
  server::serve(arguments.options, console.observer(), [&](const std::string& line) {
    const std::lock_guard lock(mutex);
    const bool matters = line.starts_with("listening") || line.starts_with("missing");
    matters ? console.warn(line) : console.inform(line);
  });
  return 0;
}

}  // namespace hushpage::cli
