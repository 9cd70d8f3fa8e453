#include "server/zip.h"

#include <zip.h>

#include <memory>

#include "base/fail.h"

namespace hushpage::server {
namespace {

void check(bool succeeded) {
  if (!succeeded) fail(ErrorCode::internal, "cannot write a zip archive");
}

using Source = std::unique_ptr<zip_source_t, decltype(&zip_source_free)>;

Source source_of(std::string_view bytes) {
  Source source(zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr), zip_source_free);
  check(source != nullptr);
  return source;
}

}  // namespace

// Each call that takes a source takes one reference to it, if it succeeds.
std::string write_zip(const std::map<std::string, std::string>& files) {
  const Source target = source_of({});
  std::unique_ptr<zip_t, decltype(&zip_discard)> archive(
      zip_open_from_source(target.get(), ZIP_TRUNCATE, nullptr), zip_discard);
  check(archive != nullptr);
  zip_source_keep(target.get());
  for (const auto& [name, content] : files) {
    const Source source = source_of(content);
    check(zip_file_add(archive.get(), name.c_str(), source.get(), ZIP_FL_ENC_GUESS) >= 0);
    zip_source_keep(source.get());
  }
  check(zip_close(archive.get()) == 0);
  std::ignore = archive.release();

  zip_stat_t status{};
  check(zip_source_stat(target.get(), &status) == 0 && zip_source_open(target.get()) == 0);
  std::string bytes(status.size, '\0');
  check(zip_source_read(target.get(), bytes.data(), bytes.size()) == std::ssize(bytes));
  return bytes;
}

}  // namespace hushpage::server
