#pragma once

// The encrypted file of a ledger. docs/redaction.md gives the format.

#include <filesystem>
#include <memory>
#include <string>

#include "hushpage/progress.h"
#include "redaction/ledger.h"

namespace hushpage::redaction {

class Vault {
 public:
  static Vault open_to_read(const std::filesystem::path& path, const std::string& passphrase);
  /// A missing file is a new vault. Waits while another run has it open to write, so that neither
  /// loses the other's entries.
  static Vault open_to_write(const std::filesystem::path& path, const std::string& passphrase,
                             const Observer& observer);

  Ledger& ledger() { return ledger_; }
  void save() const;

 private:
  class Lock;
  void load(const std::string& passphrase);

  std::filesystem::path path_;
  std::shared_ptr<Lock> lock_;
  std::string salt_, key_;
  Ledger ledger_;
};

/// Throws if there is none; `purpose` says what needs it.
void require_passphrase(const std::string& passphrase, const char* purpose);

}  // namespace hushpage::redaction
