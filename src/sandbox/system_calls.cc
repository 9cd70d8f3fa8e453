#ifdef __linux__

#include "sandbox/system_calls.h"

#include <fcntl.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <ucontext.h>

#include <atomic>
#include <csignal>
#include <initializer_list>

#include "sandbox/channel.h"
#include "sandbox/protocol.h"

namespace hushpage::sandbox {
namespace {

constexpr std::initializer_list<int> kAllowed = {
    // The descriptors that it has.
    SCMP_SYS(read), SCMP_SYS(readv), SCMP_SYS(pread64), SCMP_SYS(write), SCMP_SYS(writev),
    SCMP_SYS(lseek), SCMP_SYS(fstat), SCMP_SYS(getdents64), SCMP_SYS(close), SCMP_SYS(sendmsg),
    SCMP_SYS(recvmsg),
    // Memory.
    SCMP_SYS(brk), SCMP_SYS(mmap), SCMP_SYS(mremap), SCMP_SYS(mprotect), SCMP_SYS(madvise),
    SCMP_SYS(munmap),
    // Its own threads and signals.
    SCMP_SYS(futex), SCMP_SYS(set_robust_list), SCMP_SYS(rseq), SCMP_SYS(sched_yield),
    SCMP_SYS(sched_getaffinity), SCMP_SYS(getpid), SCMP_SYS(gettid), SCMP_SYS(rt_sigaction),
    SCMP_SYS(rt_sigprocmask), SCMP_SYS(rt_sigreturn), SCMP_SYS(sigaltstack),
    SCMP_SYS(restart_syscall), SCMP_SYS(exit), SCMP_SYS(exit_group),
    // Time and chance.
    SCMP_SYS(clock_gettime), SCMP_SYS(gettimeofday), SCMP_SYS(clock_nanosleep),
    SCMP_SYS(getrandom)};

// A descriptor, or the negative errno. It runs in a signal handler, and so allocates nothing.
long request_file(const char* path, bool is_new) {
  static std::atomic_flag is_busy;
  FileRequest request;
  const std::size_t size = is_new ? 0 : strnlen(path, request.path.size());
  if (size == request.path.size() || (size == 0 && !is_new)) return -ENOENT;
  std::memcpy(request.path.data(), path, size);
  while (is_busy.test_and_set()) sched_yield();
  int error = EIO;
  int descriptor = -1;
  if (send_some(kFileSocket, &request, sizeof request, -1, 0) == sizeof request)
    receive_some(kFileSocket, &error, sizeof error, &descriptor, MSG_WAITALL);
  is_busy.clear();
  return descriptor >= 0 ? descriptor : error != 0 ? -error : -EMFILE;
}

long open_file(const char* path, long flags) {
  const bool is_temporary = (flags & (O_CREAT | O_EXCL)) == (O_CREAT | O_EXCL);  // As by mkstemp.
  return is_temporary || (flags & O_ACCMODE) == O_RDONLY ? request_file(path, is_temporary)
                                                         : -EACCES;
}

long describe_file(long descriptor, const char* path, long status) {
  if (*path == '\0') return syscall(SYS_fstat, descriptor, status) == 0 ? 0 : -errno;
  const long opened = request_file(path, false);
  if (opened < 0) return opened;
  const long result = describe_file(opened, "", status);
  close(static_cast<int>(opened));
  return result;
}

// Stands in for openat and newfstatat, which glibc uses for every way to open or describe a file.
void on_trapped_call(int, siginfo_t* call, void* context) {
  auto& machine = static_cast<ucontext_t*>(context)->uc_mcontext;
#ifdef __x86_64__
  const std::array<long, 3> arguments = {machine.gregs[REG_RDI], machine.gregs[REG_RSI],
                                         machine.gregs[REG_RDX]};
  auto& result = machine.gregs[REG_RAX];
#else
  const std::array arguments = {static_cast<long>(machine.regs[0]),
                                static_cast<long>(machine.regs[1]),
                                static_cast<long>(machine.regs[2])};
  auto& result = machine.regs[0];
#endif
  const int own_errno = errno;
  const auto* path =
      reinterpret_cast<const char*>(arguments[1]);  // NOLINT(performance-no-int-to-ptr)
  result = call->si_syscall == SYS_openat ? open_file(path, arguments[2])
                                          : describe_file(arguments[0], path, arguments[2]);
  errno = own_errno;
}

}  // namespace

bool filter_system_calls() {
  struct sigaction action = {};
  action.sa_sigaction = on_trapped_call;
  action.sa_flags = SA_SIGINFO;
  const std::unique_ptr<void, decltype(&seccomp_release)> filter(
      seccomp_init(SCMP_ACT_ERRNO(EPERM)), seccomp_release);
  if (!filter || sigaction(SIGSYS, &action, nullptr) != 0) return false;
  bool is_whole = true;
  const auto add = [&](std::uint32_t outcome, int call,
                       std::initializer_list<scmp_arg_cmp> only_if = {}) {
    is_whole = is_whole && seccomp_rule_add_array(filter.get(), outcome, call, only_if.size(),
                                                  only_if.begin()) == 0;
  };
  for (const int call : kAllowed) add(SCMP_ACT_ALLOW, call);
  for (const int call : {SCMP_SYS(openat), SCMP_SYS(newfstatat)}) add(SCMP_ACT_TRAP, call);
  for (const scmp_datum_t command : {F_GETFD, F_SETFD, F_GETFL, F_DUPFD_CLOEXEC})
    add(SCMP_ACT_ALLOW, SCMP_SYS(fcntl), {{1, SCMP_CMP_EQ, command, 0}});
  // For `abort`.
  add(SCMP_ACT_ALLOW, SCMP_SYS(tgkill), {{0, SCMP_CMP_EQ, static_cast<scmp_datum_t>(getpid()), 0}});
  // Threads, but no processes. A filter cannot see the flags of clone3, so glibc is made to use
  // clone.
  add(SCMP_ACT_ALLOW, SCMP_SYS(clone), {{0, SCMP_CMP_MASKED_EQ, CLONE_THREAD, CLONE_THREAD}});
  add(SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(clone3));
  // It holds for the threads that a library may have started too.
  return is_whole && seccomp_attr_set(filter.get(), SCMP_FLTATR_CTL_TSYNC, 1) == 0 &&
         seccomp_load(filter.get()) == 0;
}

}  // namespace hushpage::sandbox

#endif
