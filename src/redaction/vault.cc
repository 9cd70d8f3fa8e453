#include "redaction/vault.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <thread>

#include "base/atomic_file.h"
#include "base/bytes.h"
#include "base/limits.h"
#include "base/observe.h"
#include "base/secrets.h"

namespace hushpage::redaction {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSignature = "hushpage vault ";
constexpr std::size_t kSaltBytes = 16;

std::string first_line(int version) { return concat(kSignature, version, '\n'); }

std::string context_of(const fs::path& path) { return concat("cannot use the vault ", path); }

}  // namespace

// The vault itself is replaced when it is saved, so the lock is a file beside it.
class Vault::Lock {
 public:
  Lock(const fs::path& vault, const Observer& observer) : path_(vault.string() + ".lock") {
    while (!try_to_take()) {
      stop_if_cancelled(observer);
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
  }
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
  ~Lock() {
    if (std::error_code ignored; fs::is_empty(path_, ignored)) remove(path_, ignored);
  }

 private:
  // Its last holder may have removed the file between our opening and our locking it.
  bool try_to_take() {
    file_ = std::make_unique<Descriptor>(open(path_.c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0600));
    if (!*file_) fail(ErrorCode::usage, last_system_error());
    if (flock(file_->get(), LOCK_EX | LOCK_NB) != 0) return errno != EWOULDBLOCK;
    struct stat status = {};
    return fstat(file_->get(), &status) == 0 && status.st_nlink > 0;
  }

  fs::path path_;
  std::unique_ptr<Descriptor> file_;
};

void require_passphrase(const std::string& passphrase, const char* purpose) {
  if (passphrase.empty()) {
    fail(ErrorCode::password, purpose,
         " needs a passphrase. Set HUSHPAGE_PASSPHRASE or pass --passphrase-file.");
  }
}

void Vault::load(const std::string& passphrase) {
  const Bytes file = Bytes::of_file(path_, ErrorCode::input, limits::kFileBytes);
  const std::string_view bytes = file.view();
  if (!bytes.starts_with(kSignature)) fail(ErrorCode::input, "it is not a vault");
  const int version = bytes.starts_with(first_line(1)) ? 1 : kLedgerVersion;
  const std::string line = first_line(version);
  if (!bytes.starts_with(line)) fail(ErrorCode::input, "it is damaged, or needs a newer hushpage");
  salt_ = bytes.substr(line.size(), kSaltBytes);
  key_ = derive_key(passphrase, salt_);
  const std::string header = line + salt_;
  const std::optional<std::string> json = unseal(key_, header, bytes.substr(header.size()));
  if (!json) fail(ErrorCode::password, "the passphrase is wrong, or the file was changed");
  ledger_ = parse_ledger(*json, version);
}

Vault Vault::open_to_read(const fs::path& path, const std::string& passphrase) {
  require_passphrase(passphrase, "a vault");
  Vault vault;
  vault.path_ = path;
  with_context(context_of(path), [&] { vault.load(passphrase); });
  return vault;
}

Vault Vault::open_to_write(const fs::path& path, const std::string& passphrase,
                           const Observer& observer) {
  require_passphrase(passphrase, "a vault");
  return with_context(context_of(path), [&] {
    Vault vault;
    std::error_code error;
    vault.path_ = weakly_canonical(path, error);  // Saving must not replace a link to the vault.
    if (error) fail(ErrorCode::usage, error.message());
    vault.lock_ = std::make_shared<Lock>(vault.path_, observer);
    if (exists(vault.path_, error)) {
      vault.load(passphrase);
    } else {
      vault.salt_ = random_bytes(kSaltBytes);
      vault.key_ = derive_key(passphrase, vault.salt_);
    }
    return vault;
  });
}

void Vault::save() const {
  const AtomicFile file(path_, Access::owner_only);
  const std::string header = first_line(kLedgerVersion) + salt_;
  file.append(header);
  file.append(seal(key_, header, write_ledger(ledger_)));
  file.commit(IfExists::replace);
}

}  // namespace hushpage::redaction
