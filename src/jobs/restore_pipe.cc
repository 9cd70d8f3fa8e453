#include "jobs/restore_pipe.h"

#include <algorithm>

#include "base/observe.h"
#include "redaction/stream_restorer.h"
#include "redaction/vault.h"
#include "sources/compound/nesting.h"
#include "sources/text/text_source.h"
#include "text/unicode.h"

namespace hushpage {
namespace {

namespace fs = std::filesystem;

bool may_become_json_or_markup(std::string_view start) {
  const std::string text = lower_case(valid_utf8(trim(start)));
  return text.find_first_not_of("[{ \t\r\n") == std::string::npos ||
         std::ranges::any_of(std::array<std::string_view, 3>{"<!doctype html", "<html", "<?xml "},
                             [&](std::string_view mark) { return mark.starts_with(text); });
}

// The last character may be cut.
bool starts_as_utf8(std::string_view start) {
  constexpr std::size_t kLongestCut = 3;
  const std::string_view sure = start.substr(0, start.size() - std::min(start.size(), kLongestCut));
  return start.find('\0') == std::string_view::npos && valid_utf8(start).starts_with(sure);
}

// A result in another encoding, or in a vault of version 1, is known only by its whole text.
bool knows_results_by_their_starts(const redaction::Ledger& ledger) {
  return std::ranges::all_of(ledger.files, [](const auto& file) {
    return std::ranges::all_of(file.second, [](const redaction::Ledger::Original& result) {
      return result.starts.size > 0 && result.encoding == sources::kUtf8;
    });
  });
}

fs::file_time_type time_of(const fs::path& path) {
  std::error_code ignored;
  return last_write_time(path, ignored);
}

struct OpenVault {
  OpenVault(const fs::path& path, const std::string& passphrase)
      : saved(time_of(path)), vault(redaction::Vault::open_to_read(path, passphrase)) {}

  fs::file_time_type saved;
  redaction::Vault vault;
  redaction::Originals originals{vault.ledger()};
};

}  // namespace

PipedAnswer::PipedAnswer(const TextBatch& batch, const std::string& passphrase,
                         const Observer& observer)
    : batch_(batch), passphrase_(passphrase), observer_(observer) {
  constexpr std::size_t kLongestWait = 4096;
  while (start_.size() < kLongestWait && may_become_json_or_markup(start_)) {
    const std::string more = sources::read_some_standard_input();
    if (more.empty()) break;
    start_ += more;
  }
}

bool PipedAnswer::is_prose() const {
  const sources::File file{
      .input = sources::Input::of_memory(start_), .name = "-", .text = batch_.text};
  bool is_text = false;
  sources::fault_in([&] { is_text = &sources::adapter_for(file) == &sources::kTextAdapter; });
  return is_text && starts_as_utf8(start_) && batch_.text.encoding.empty() &&
         batch_.text.fields.empty() &&
         batch_.text.format.value_or(sources::format_of("", start_, false)) == TextFormat::text;
}

// Earlier commands of a pipeline may still be filling the vault. Each saves it before it prints.
std::optional<redaction::Restoration> PipedAnswer::restore() {
  if (std::error_code ignored; !is_prose() || !exists(batch_.vault, ignored)) return std::nullopt;
  auto open = std::make_unique<OpenVault>(batch_.vault, passphrase_);
  if (!knows_results_by_their_starts(open->vault.ledger())) return std::nullopt;
  redaction::StreamRestorer restorer(open->originals);
  for (std::string part = start_; !part.empty(); part = sources::read_some_standard_input()) {
    stop_if_cancelled(observer_);
    if (time_of(batch_.vault) != open->saved) {
      open = std::make_unique<OpenVault>(batch_.vault, passphrase_);
      restorer.use(open->originals);
    }
    batch_.print(restorer.add(part));
  }
  batch_.print(restorer.finish());
  return restorer.restoration();
}

}  // namespace hushpage
