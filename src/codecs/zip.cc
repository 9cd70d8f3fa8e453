#include "codecs/zip.h"

#include <zip.h>
#include <ctime>

#include <algorithm>
#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include "base/fail.h"
#include "base/limits.h"
#include "text/unicode.h"

namespace hushpage::codecs {
namespace {

using Source = std::unique_ptr<zip_source_t, decltype(&zip_source_free)>;

void check(bool succeeded) {
  if (!succeeded) fail(ErrorCode::internal, "cannot write a ZIP archive");
}

Source source_of(std::string_view bytes) {
  Source source(zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr), zip_source_free);
  if (!source) throw std::bad_alloc();
  return source;
}

bool is_link(zip_t* archive, zip_uint64_t index) {
  constexpr zip_uint32_t kKindBits = 0170000;
  constexpr zip_uint32_t kLink = 0120000;
  zip_uint8_t system = 0;
  zip_uint32_t attributes = 0;
  zip_file_get_external_attributes(archive, index, 0, &system, &attributes);
  return system == ZIP_OPSYS_UNIX && (attributes >> 16U & kKindBits) == kLink;
}

// libzip reads the entries only when the archive is closed.
struct StoredEntry {
  const ScratchFile& file;
  Range place;
  std::size_t done = 0;

  static zip_int64_t serve(void* state, void* data, zip_uint64_t size, zip_source_cmd_t command) {
    StoredEntry& entry = *static_cast<StoredEntry*>(state);
    switch (command) {
      case ZIP_SOURCE_OPEN: entry.done = 0; return 0;
      case ZIP_SOURCE_READ: return entry.read(data, size);
      case ZIP_SOURCE_STAT: {
        auto* status = static_cast<zip_stat_t*>(data);
        zip_stat_init(status);
        status->size = entry.place.size();
        status->valid = ZIP_STAT_SIZE;
        return sizeof *status;
      }
      case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_READABLE;
      case ZIP_SOURCE_CLOSE:
      case ZIP_SOURCE_FREE: return 0;
      default: return -1;
    }
  }

  zip_int64_t read(void* data, std::size_t size) noexcept {
    try {
      const std::string bytes = file.read(place.begin + done, std::min(size, place.size() - done));
      std::ranges::copy(bytes, static_cast<char*>(data));
      done += bytes.size();
      return std::ssize(bytes);
    } catch (...) {
      return -1;
    }
  }
};

// An archive's dates are local time, so this is the same date in every zone.
std::time_t fixed_date() {
  std::tm date{.tm_hour = 12, .tm_mday = 1, .tm_year = 80, .tm_isdst = -1};
  return std::mktime(&date);
}

}  // namespace

void take_inflated_bytes(std::uint64_t size, std::uint64_t& bytes_left) {
  if (size > bytes_left)
    fail_past_limit("unpacked, it would grow by more than the limit of ",
                    limits::kInflatedBytes >> 30U, " GiB");
  bytes_left -= size;
}

ZipReader::ZipReader(Bytes file) : file_(std::move(file)) {
  const Source source = source_of(file_.view());
  zip_t* archive = zip_open_from_source(source.get(), ZIP_RDONLY, nullptr);
  if (archive == nullptr)
    fail(ErrorCode::input, "it is a ZIP archive that is damaged or cut short");
  zip_source_keep(source.get());
  archive_.reset(archive, zip_discard);

  const auto count = static_cast<std::uint64_t>(zip_get_num_entries(archive, 0));
  if (count > limits::kArchiveEntries)
    fail_past_limit("it has more entries than the limit of ", limits::kArchiveEntries);
  std::uint64_t bytes_left = file_.size() + limits::kInflatedBytes;
  for (std::uint64_t index = 0; index < count; ++index) {
    zip_stat_t status{};
    if (zip_stat_index(archive, index, ZIP_FL_ENC_GUESS, &status) != 0)
      fail(ErrorCode::input, "its list of entries is damaged");
    entries_.push_back({valid_utf8(status.name), status.size,
                        status.encryption_method != ZIP_EM_NONE, is_link(archive, index)});
    take_inflated_bytes(status.size, bytes_left);
  }
}

void ZipReader::for_each_chunk(std::size_t index, const Use& use) const {
  const Entry& entry = entries_.at(index);
  if (entry.is_encrypted) fail(ErrorCode::input, "it is encrypted");
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
      zip_fopen_index(archive_.get(), index, 0), zip_fclose);
  if (!file) fail(ErrorCode::input, "it cannot be unpacked: ", zip_strerror(archive_.get()));
  std::string chunk(std::min<std::uint64_t>(entry.size + 1, 1U << 16U), '\0');
  for (std::uint64_t left = entry.size;;) {
    const zip_int64_t count = zip_fread(file.get(), chunk.data(), chunk.size());
    if (count == 0 && left == 0) return;
    if (count <= 0 || static_cast<std::uint64_t>(count) > left)
      fail(ErrorCode::input, "its packed data is damaged");
    left -= count;
    use(std::string_view(chunk).substr(0, count));
  }
}

std::string ZipReader::read(std::size_t index) const {
  std::string content;
  for_each_chunk(index, [&](std::string_view chunk) { content += chunk; });
  return content;
}

void ZipWriter::add(std::string name, std::string_view content) {
  entries_.emplace_back(std::move(name), Range{contents_.size(), contents_.size()});
  append(content);
}

void ZipWriter::append(std::string_view content) {
  contents_.append(content);
  entries_.back().second.end = contents_.size();
}

void ZipWriter::move_to_front(const std::vector<std::string>& names) {
  std::ranges::stable_sort(
      entries_, {}, [&](const auto& entry) { return std::ranges::find(names, entry.first); });
}

// Each call that takes a source takes one reference to it, if it succeeds.
std::string ZipWriter::finish() const {
  // libzip writes nothing for an archive without entries. That is its end record alone.
  if (entries_.empty()) return "PK\5\6" + std::string(18, '\0');
  std::deque<StoredEntry> stored;
  const Source target = source_of({});
  std::unique_ptr<zip_t, decltype(&zip_discard)> archive(
      zip_open_from_source(target.get(), ZIP_TRUNCATE, nullptr), zip_discard);
  check(archive != nullptr);
  zip_source_keep(target.get());
  const std::time_t date = fixed_date();
  for (const auto& [name, place] : entries_) {
    constexpr zip_uint32_t kLevel = 5;  // libzip's own 9 takes several times as long on a sheet.
    stored.push_back({contents_, place});
    const Source source(zip_source_function_create(StoredEntry::serve, &stored.back(), nullptr),
                        zip_source_free);
    const zip_int64_t index =
        zip_file_add(archive.get(), name.c_str(), source.get(), ZIP_FL_ENC_GUESS);
    check(index >= 0);
    zip_source_keep(source.get());
    check(zip_file_set_mtime(archive.get(), index, date, 0) == 0 &&
          zip_set_file_compression(archive.get(), index, ZIP_CM_DEFLATE, kLevel) == 0);
  }
  check(zip_close(archive.get()) == 0);
  std::ignore = archive.release();

  zip_stat_t status{};
  check(zip_source_stat(target.get(), &status) == 0 && zip_source_open(target.get()) == 0);
  std::string bytes(status.size, '\0');
  check(zip_source_read(target.get(), bytes.data(), bytes.size()) == std::ssize(bytes));
  return bytes;
}

}  // namespace hushpage::codecs
