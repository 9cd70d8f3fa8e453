#include "hub/download.h"

#include <fcntl.h>
#include <sys/file.h>

#include <chrono>
#include <thread>

#include "base/descriptor.h"
#include "base/observe.h"
#include "hub/retries.h"
#include "text/unicode.h"

namespace hushpage::hub {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr long kNotFound = 404;
constexpr long kBadRange = 416;
constexpr long kUnauthorized = 401;
constexpr int kMostTries = 100;

int open_for_writing(const fs::path& path) {
  create_directories(path.parent_path());
  const int descriptor = open(path.c_str(), O_CREAT | O_WRONLY | O_APPEND | O_CLOEXEC, 0666);
  if (descriptor < 0) fail(ErrorCode::model, "cannot write ", path, ": ", last_system_error());
  return descriptor;
}

}  // namespace

Downloader::Downloader(const Settings& settings, std::string repository, const Observer& observer)
    : settings_(settings),
      repository_(std::move(repository)),
      cache_(settings.cache, repository_),
      observer_(observer),
      token_(settings.token) {}

// A token that has expired is refused even for a public model.
Response Downloader::ask(Request request) const {
  request.token = token_;
  Response response = send(request, observer_);
  if (response.status != kUnauthorized || token_.empty()) return response;
  request.token.clear();
  Response without = send(request, observer_);
  if (without.status == kUnauthorized) return response;
  token_.clear();
  return without;
}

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
  Response response = ask({url});
  const auto is_answer = [&] {
    return response.error.empty() && (response.status < 400 || response.status == kNotFound);
  };
  for (int failures = 1; !is_answer(); ++failures) {
    wait_to_retry(response, url, failures, observer_);
    response = ask({url});
  }
  if (response.status == kNotFound) {
    // Python believes these notes too, so they hold only what the hub itself has said.
    if (response.header("x-error-code") == "EntryNotFound" && is_hex(revision, 40))
      cache_.note_absent(revision, name);
    return std::nullopt;
  }

  // A large file is a redirect, which speaks for it in the "linked" headers.
  const bool is_linked = response.headers.contains("x-linked-etag");
  const std::string etag = replace_all(
      replace_all(response.header(is_linked ? "x-linked-etag" : "etag"), "W/", ""), "\"", "");
  const std::string size = response.header(is_linked ? "x-linked-size" : "content-length");
  Listing listing{response.header("x-repo-commit"),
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
  Request request{url_of(revision, file.name)};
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
    const Response response = ask(request);
    if (response.status == kNotFound) return false;
    if (response.error.empty() && (response.status / 100 == 2 || response.status == kBadRange))
      break;
    fruitless = held > request.first_byte ? 0 : fruitless + 1;
    if (tries == kMostTries) fail_request(response, request.url);
    wait_to_retry(response, request.url, fruitless, observer_);
  }
  return true;
}

}  // namespace hushpage::hub
