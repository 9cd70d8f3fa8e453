#pragma once

// Everything that differs between Linux, with Android, and Apple's systems.

#include <sys/stat.h>

#include <array>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>

namespace hushpage {

/// A variable's value; an empty one counts as unset.
std::optional<std::string> environment(const char* name);

/// The CPUs that this process may use: its affinity mask, capped by its container's quota.
int usable_cpus();

/// Whether this is an Arm processor with the instruction sdot.
bool has_arm_dot_products();

/// The tightest cgroup (v1 or v2) CPU quota on this process and its parents, in CPUs.
/// `root` is "/" outside tests.
std::optional<double> cpu_quota(const std::filesystem::path& root);

/// Zeroed memory that returns to the system when freed, in huge pages where those exist.
void* map_memory(std::size_t bytes);
void unmap_memory(void* memory, std::size_t bytes);

/// Gives the heap's free pages back, so that a long job's size does not creep.
void trim_heap();
/// Between those calls, freed memory is kept. A page's pictures then reuse the last one's, and do
/// not fault every page of memory in again. It holds for the whole process.
void keep_freed_memory();

/// Lets go of the pages of a mapped file that were read. They return when they are next touched.
void release_mapped_file(const void* start, std::size_t bytes);

/// A file in `folder` that has no name and vanishes with the process, or -1 where the file system
/// has no such thing.
int open_unnamed_file(const std::filesystem::path& folder);
bool name_unnamed_file(int descriptor, const std::filesystem::path& path);

/// When a file or its attributes last changed.
timespec change_time(const struct stat& status);

/// Fails with EEXIST rather than replace `to`.
bool rename_if_absent(const std::filesystem::path& from, const std::filesystem::path& to);

/// Two connected stream sockets, which a program that is started does not inherit.
bool open_socket_pair(std::array<int, 2>& ends);
void close_descriptors_from(int first);
/// A descriptor through which the same file can only be read, or -1.
int open_again_to_read(int descriptor);

std::filesystem::path program_file();

/// The shared library that holds this code, or else the program.
std::filesystem::path library_file();
inline std::filesystem::path library_folder() { return library_file().parent_path(); }

/// Such as "libheif.so.1", or "libheif.1.dylib". The version may be empty.
std::string shared_library_name(const std::string& name, const std::string& version = "");

/// Where the libraries that we load may lie: as seen from bin/, from lib/ or a Python package,
/// and from the worker, which lies among them.
inline std::array<std::filesystem::path, 3> own_folders() {
  return {library_folder() / "../lib/hushpage", library_folder() / "hushpage",
          library_folder() / "../hushpage"};
}

/// Tells the CPU that this thread is waiting in a loop.
inline void spin_pause() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

}  // namespace hushpage
