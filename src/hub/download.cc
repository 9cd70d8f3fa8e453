#include "hub/download.h"

#include <fcntl.h>
#include <sys/file.h>

#include <chrono>
#include <thread>

#include "base/descriptor.h"
#include "base/observe.h"
#include "hub/http.h"
#include "text/unicode.h"

namespace hushpage::hub {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr long kNotFound = 404;
constexpr long kBadRange = 416;
constexpr int kFruitlessTries = 3;
constexpr int kMostTries = 100;

bool is_passing_failure(const Response& response) {
  return !response.error.empty() || response.status >= 500 || response.status == 429;
}

[[noreturn]] void fail_request(const Response& response, const std::string& url) {
  if (!response.error.empty()) fail(ErrorCode::model, "cannot fetch ", url, ": ", response.error);
  const bool is_refused = response.status == 401 || response.status == 403;
  fail(ErrorCode::model, "cannot fetch ", url, ": HTTP ", response.status,
       is_refused ? ". The model does not exist, or is private or gated and needs HF_TOKEN" : "");
}

int open_for_writing(const fs::path& path) {
  create_directories(path.parent_path());
  const int descriptor = open(path.c_str(), O_CREAT | O_WRONLY | O_APPEND | O_CLOEXEC, 0666);
  if (descriptor < 0) fail(ErrorCode::model, "cannot write ", path, ": ", last_system_error());
  return descriptor;
}

std::string header(const Response& response, const char* preferred, const char* fallback) {
  for (const char* name : {preferred, fallback}) {
    if (response.headers.contains(name)) return response.headers.at(name);
  }
  return "";
}

}  // namespace

Downloader::Downloader(const Settings& settings, std::string repository, const Observer& observer)
    : settings_(settings),
      repository_(std::move(repository)),
      cache_(settings.cache, repository_),
      observer_(observer) {}

void Downloader::require_network(const std::string& name) const {
  if (settings_.is_offline) {
    fail(ErrorCode::model, name, " is missing or damaged in ", settings_.cache,
         ", and HF_HUB_OFFLINE forbids a download");
  }
}

std::string Downloader::url_of(const std::string& revision, const std::string& name) const {
  return concat(settings_.endpoint, "/", repository_, "/resolve/",
                replace_all(revision, "/", "%2F"), "/", encode_uri_path(name));
}

std::optional<Downloader::Listing> Downloader::describe(const std::string& revision,
                                                        const std::string& name) const {
  require_network(name);
  const std::string url = url_of(revision, name);
  const Response response = send({url, settings_.token}, observer_);
  if (response.status == kNotFound) return std::nullopt;
  if (response.status != 200 || !response.error.empty()) fail_request(response, url);

  // A large file is a redirect, which speaks for it in the "linked" headers.
  const std::string etag =
      replace_all(replace_all(header(response, "x-linked-etag", "etag"), "W/", ""), "\"", "");
  const std::string size = header(response, "x-linked-size", "content-length");
  Listing listing{header(response, "x-repo-commit", ""),
                  {name, std::strtoull(size.c_str(), nullptr, 10), etag, etag}};
  if (!is_hex(listing.commit, 40) || !(is_hex(etag, 40) || is_hex(etag, 64))) {
    fail(ErrorCode::model, url, " gives no commit and hash, as a Hugging Face hub would");
  }
  return listing;
}

bool Downloader::fetch(const std::string& revision, const RemoteFile& file) const {
  const fs::path blob = cache_.blob(file);
  if (cache_.is_sound(blob, file)) return true;
  require_network(file.name);

  // The same lock as huggingface_hub takes. It ends with the process, however that ends.
  const Descriptor lock(open_for_writing(cache_.lock_file(file)));
  fs::path partial = blob.string() + ".incomplete";
  while (flock(lock.get(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) {  // No locks on this file system: keep to a file of our own.
      partial = concat(blob.string(), ".", getpid(), ".incomplete");
      break;
    }
    std::error_code is_absent;
    const std::uint64_t theirs = file_size(partial, is_absent);
    announce(observer_, {Stage::download, is_absent ? 0 : theirs, file.size, file.name});
    std::this_thread::sleep_for(100ms);
  }
  if (cache_.is_sound(blob, file)) return true;

  // What an earlier attempt left may be the cause of a wrong hash, so that earns a fresh start.
  for (int tries = exists(partial) ? 2 : 1; tries > 0; --tries) {
    const bool is_on_hub = transfer(revision, file, partial);
    if (!is_on_hub && fs::is_empty(partial)) remove(partial);
    if (!is_on_hub) return false;
    if (has_content(partial, file)) {
      rename(partial, blob);
      cache_.note_sound(blob, file);
      return true;
    }
    remove(partial);
  }
  fail(ErrorCode::model, file.name, " from ", settings_.endpoint, " does not have the expected ",
       is_hex(file.hash, 64) ? "SHA-256 " : "hash ", file.hash, ", and was discarded");
}

bool Downloader::transfer(const std::string& revision, const RemoteFile& file,
                          const fs::path& partial) const {
  const Descriptor output(open_for_writing(partial));
  std::uint64_t held = file_size(partial);
  Request request{url_of(revision, file.name), settings_.token};
  request.on_body = [&](std::uint64_t offset, std::string_view bytes) {
    if (file.size != 0 && offset + bytes.size() > file.size) {
      remove(partial);
      fail(ErrorCode::model, request.url, " is larger than the expected ", file.size, " bytes");
    }
    if ((offset != held && ftruncate(output.get(), static_cast<off_t>(offset)) != 0) ||
        !output.write_all(bytes)) {
      fail(ErrorCode::model, "cannot write ", partial, ": ", last_system_error());
    }
    held = offset + bytes.size();
    notify(observer_, {Stage::download, held, file.size, file.name});
  };

  for (int tries = 1, fruitless = 0; file.size == 0 || held < file.size; ++tries) {
    request.first_byte = held;
    const Response response = send(request, observer_);
    if (response.status == kNotFound) return false;
    if (response.error.empty() && (response.status / 100 == 2 || response.status == kBadRange))
      break;
    fruitless = held > request.first_byte ? 0 : fruitless + 1;
    if (!is_passing_failure(response) || fruitless == kFruitlessTries || tries == kMostTries) {
      fail_request(response, request.url);
    }
    std::this_thread::sleep_for(fruitless * 500ms);
  }
  return true;
}

}  // namespace hushpage::hub
