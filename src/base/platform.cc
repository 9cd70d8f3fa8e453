#include "base/platform.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#include <malloc/malloc.h>
#else
#include <malloc.h>
#include <sched.h>
#include <sys/auxv.h>
#endif

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <new>
#include <thread>

#include "base/fail.h"

namespace hushpage {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kHugePage = std::size_t{2} << 20;

std::size_t whole_huge_pages(std::size_t bytes) {
  return (bytes + kHugePage - 1) / kHugePage * kHugePage;
}

// No quota is "max" in version 2 and -1 in version 1.
std::optional<double> quota_of_group(const fs::path& group) {
  double quota = 0;
  double period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return quota / period;
}

fs::path find_library_file() noexcept {
  Dl_info ours{};
  if (dladdr(&kHugePage, &ours) == 0) return program_file();
#ifndef __APPLE__
  // Of the program, dladdr knows only the name by which it was called.
  Dl_info program{};
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  dladdr(reinterpret_cast<void*>(getauxval(AT_PHDR)), &program);
  if (ours.dli_fbase == program.dli_fbase) return program_file();
#endif
  std::error_code ignored;
  return fs::canonical(ours.dli_fname, ignored);
}

// Found as we are loaded, since the name may be relative to a folder that the host later leaves.
const fs::path kLibraryFile = find_library_file();

}  // namespace

std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

std::optional<double> cpu_quota(const fs::path& root) {
  std::optional<double> tightest;
  std::ifstream memberships(root / "proc/self/cgroup");
  for (std::string line; std::getline(memberships, line);) {  // id:controllers:path
    const std::size_t first = line.find(':');
    const std::size_t second = line.find(':', first + 1);
    if (second == std::string::npos) continue;
    const std::string controllers = line.substr(first + 1, second - first - 1);
    const bool has_cpu = ("," + controllers + ",").find(",cpu,") != std::string::npos;
    if (!controllers.empty() && !has_cpu) continue;

    // A container may see its own group at the mount's root, so every ancestor is tried.
    const fs::path mount = root / "sys/fs/cgroup" / controllers;
    for (fs::path group = fs::path(line.substr(second + 1)).relative_path();;
         group = group.parent_path()) {
      if (const auto quota = quota_of_group(mount / group)) {
        tightest = std::min(*quota, tightest.value_or(*quota));
      }
      if (group.empty()) break;
    }
  }
  return tightest;
}

bool has_arm_dot_products() {
#if defined(__ARM_FEATURE_DOTPROD)
  return true;
#elif defined(__aarch64__) && defined(HWCAP_ASIMDDP)
  return (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0;
#else
  return false;
#endif
}

int usable_cpus() {
  int cpus = static_cast<int>(std::thread::hardware_concurrency());
#ifndef __APPLE__
  if (cpu_set_t mask; sched_getaffinity(0, sizeof mask, &mask) == 0) cpus = CPU_COUNT(&mask);
  if (const auto quota = cpu_quota("/")) cpus = std::min(cpus, static_cast<int>(std::ceil(*quota)));
#endif
  return std::max(cpus, 1);
}

void* map_memory(std::size_t bytes) {
  // Only an aligned range gets huge pages: map one more, and cut the ends off.
  const std::size_t size = whole_huge_pages(bytes);
  void* mapped =
      mmap(nullptr, size + kHugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) throw std::bad_alloc();
  const auto address = reinterpret_cast<std::uintptr_t>(mapped);
  const std::size_t lead = whole_huge_pages(address) - address;
  char* memory = static_cast<char*>(mapped) + lead;
  if (lead > 0) munmap(mapped, lead);
  munmap(memory + size, kHugePage - lead);
#ifdef MADV_HUGEPAGE
  madvise(memory, size, MADV_HUGEPAGE);
#endif
  return memory;
}

void unmap_memory(void* memory, std::size_t bytes) { munmap(memory, whole_huge_pages(bytes)); }

void keep_freed_memory() {
#ifdef __GLIBC__
  constexpr int kLargestBlock = 32 << 20;
  mallopt(M_MMAP_THRESHOLD, kLargestBlock);
  mallopt(M_TRIM_THRESHOLD, 4 * kLargestBlock);
#endif
}

void trim_heap() {
#ifdef __GLIBC__
  malloc_trim(0);
#elif defined(__APPLE__)
  malloc_zone_pressure_relief(nullptr, 0);
#endif
}

void release_mapped_file(const void* start, std::size_t bytes) {
  madvise(const_cast<void*>(start), bytes, MADV_DONTNEED);
}

int open_unnamed_file([[maybe_unused]] const fs::path& folder) {
#ifdef O_TMPFILE
  if (access("/proc/self/fd", F_OK) == 0)
    return open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
#endif
  return -1;
}

bool name_unnamed_file(int descriptor, const fs::path& path) {
  const std::string source = concat("/proc/self/fd/", descriptor);
  return linkat(AT_FDCWD, source.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

timespec change_time(const struct stat& status) {
#ifdef __APPLE__
  return status.st_ctimespec;
#else
  return status.st_ctim;
#endif
}

bool rename_if_absent(const fs::path& from, const fs::path& to) {
#ifdef __APPLE__
  if (renamex_np(from.c_str(), to.c_str(), RENAME_EXCL) == 0) return true;
#else
  if (renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0) return true;
#endif
  // Network file systems reject the flag, but have hard links.
  return (errno == EINVAL || errno == ENOTSUP) && link(from.c_str(), to.c_str()) == 0 &&
         unlink(from.c_str()) == 0;
}

bool open_socket_pair(std::array<int, 2>& ends) {
#ifdef __APPLE__
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) return false;
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  return true;
#else
  return socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0;
#endif
}

void close_descriptors_from(int first) {
#ifdef __GLIBC__
  closefrom(first);
#else
  for (long descriptor = first; descriptor < sysconf(_SC_OPEN_MAX); ++descriptor)
    close(static_cast<int>(descriptor));
#endif
}

int open_again_to_read(int descriptor) {
  if ((fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY)
    return fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
  return open(concat("/proc/self/fd/", descriptor).c_str(), O_RDONLY | O_CLOEXEC);
}

fs::path program_file() {
  std::error_code ignored;
#ifdef __APPLE__
  return fs::canonical(_dyld_get_image_name(0), ignored);
#else
  return fs::read_symlink("/proc/self/exe", ignored);
#endif
}

std::string shared_library_name(const std::string& name, const std::string& version) {
  const std::string numbered = version.empty() ? "" : "." + version;
#ifdef __APPLE__
  return concat("lib", name, numbered, ".dylib");
#else
  return concat("lib", name, ".so", numbered);
#endif
}

fs::path library_file() { return kLibraryFile; }

}  // namespace hushpage
