#include "sandbox/lockdown.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/resource.h>

#ifdef __linux__
#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#endif

#include <algorithm>
#include <csignal>
#include <fstream>

#include "base/descriptor.h"
#include "base/limits.h"
#include "sandbox/system_calls.h"

namespace hushpage::sandbox {
namespace {

template <typename Resource>
bool lower(Resource resource, rlim_t most) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0) return false;
  limit.rlim_cur = limit.rlim_max = std::min(limit.rlim_cur, most);
  return setrlimit(resource, &limit) == 0;
}

bool limit_resources() {
  constexpr rlim_t kOpenFiles = 64;
  std::signal(SIGXFSZ, SIG_IGN);
  const bool are_files_limited = lower(RLIMIT_CORE, 0) && lower(RLIMIT_NOFILE, kOpenFiles) &&
                                 lower(RLIMIT_FSIZE, 2 * limits::kFileBytes);
  // A sanitizer has reserved terabytes by now.
  const bool has_sanitizer = dlsym(RTLD_DEFAULT, "__sanitizer_print_stack_trace") != nullptr;
  // The first does not count mapped files, and the second does not miss shared memory.
  return are_files_limited && !has_sanitizer && lower(RLIMIT_DATA, limits::kWorkerBytes) &&
         lower(RLIMIT_AS, limits::kWorkerBytes + 2 * limits::kFileBytes);
}

#ifdef __linux__
// By the kernel's landlock.rst. Debian 12's header ends at version 2 of its interface.
bool restrict_with_landlock(const std::vector<std::string>& readable_folders) {
  const long version =
      syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
  if (version < 1) return false;
  const unsigned file_rights = version >= 5 ? 16 : version >= 3 ? 15 : version == 2 ? 14 : 13;
  constexpr std::uint64_t kBindAndConnect = 3;
  constexpr std::uint64_t kSocketsAndSignalsOfOthers = 3;
  const struct {
    std::uint64_t files, network, scopes;
  } denied = {(std::uint64_t{1} << file_rights) - 1, version >= 4 ? kBindAndConnect : 0,
              version >= 6 ? kSocketsAndSignalsOfOthers : 0};
  const Descriptor rules(
      static_cast<int>(syscall(SYS_landlock_create_ruleset, &denied, sizeof denied, 0)));
  for (const std::string& path : readable_folders) {
    const Descriptor folder(open(path.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
    const landlock_path_beneath_attr rule = {
        LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR, folder.get()};
    if (folder) syscall(SYS_landlock_add_rule, rules.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
  }
  return syscall(SYS_landlock_restrict_self, rules.get(), 0) == 0;
}
#endif

}  // namespace

std::vector<std::string> lock_down(
    [[maybe_unused]] const std::vector<std::string>& readable_folders) {
  std::vector<std::string> layers = {"separate processes"};
  if (limit_resources()) layers.emplace_back("resource limits");
#ifdef __linux__
  // When the machine runs out of memory, a worker goes first.
  std::ofstream("/proc/self/oom_score_adj") << 1000;
  // A program that collects crashes ignores RLIMIT_CORE, and would store the document.
  prctl(PR_SET_DUMPABLE, 0);
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0) layers.emplace_back("no_new_privs");
  if (restrict_with_landlock(readable_folders)) layers.emplace_back("Landlock");
  if (filter_system_calls()) layers.emplace_back("seccomp");
#endif
  return layers;
}

}  // namespace hushpage::sandbox
