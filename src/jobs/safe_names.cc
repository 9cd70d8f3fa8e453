#include "jobs/safe_names.h"

#include <algorithm>
#include <ranges>

#include "base/digest.h"
#include "base/fail.h"
#include "pii/placeholder.h"
#include "text/unicode.h"

namespace hushpage {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kTagDigits = 8;

std::string with_spaces(std::string name) {
  std::ranges::replace_if(
      name, [](char c) { return c == '_' || c == '-' || c == '.' || c == '+'; }, ' ');
  return name;
}

}  // namespace

std::string safe_name(const std::string& name, const Search& search) {
  const std::string text = valid_utf8(name);
  // An e-mail address needs its dots, and a name needs spaces.
  std::vector<pii::Finding> findings = search.find_in_name(text);
  if (const std::string spaced = with_spaces(text); spaced != text)
    std::ranges::move(search.find_in_name(spaced), std::back_inserter(findings));
  if (findings.empty()) return name;
  std::ranges::stable_sort(findings, {},
                           [](const pii::Finding& one) { return one.claim.place.begin; });
  std::string safe;
  std::size_t at = 0;
  for (const pii::Finding& finding : findings) {
    const Range place = finding.claim.place;
    if (place.begin >= at) {
      safe += Range{at, place.begin}.in(text);
      safe += pii::placeholder_name(search.finder().policy()[finding.claim.type].type, "");
      safe.pop_back();
    }
    at = std::max(at, place.end);
  }
  return safe + text.substr(at);
}

// A folder's tag comes from its number in the file system, since a hash of its name would confirm a
// guess at that name, and its content may grow.
fs::path SafeNames::safe_folder(const fs::path& input_folder, const fs::path& mirrored) {
  if (mirrored.empty()) return {};
  const auto [entry, is_new] = folder_names_.try_emplace(input_folder);
  if (is_new) entry->second = safe_name(mirrored.filename(), search_);
  if (is_new && entry->second != mirrored.filename()) {
    const std::uint64_t number = loop_.is_in_memory()
                                     ? folder_names_.size()
                                     : identity_of(input_folder).value_or(FileIdentity()).second;
    entry->second += '-' + sha256(std::to_string(number)).substr(0, kTagDigits);
  }
  return safe_folder(input_folder.parent_path(), mirrored.parent_path()) / entry->second;
}

void SafeNames::rename(JobFile& file) {
  const fs::path& input = file.outcome.input;
  const fs::path folder = safe_folder(input.parent_path(), file.folder);
  std::string stem = safe_name(file.stem, search_);
  // What looks like an extension may be the end of a value, as in "hamish.voss".
  const std::string extension = input.extension();
  if (!sources::is_known_extension(extension)) {
    if (const std::string whole = safe_name(input.filename(), search_);
        !whole.ends_with(extension)) {
      stem = whole;
      for (Output& output : file.outputs) {
        if (output.extension == extension) output.extension = ".txt";
      }
    }
  }
  if (stem == file.stem && folder == file.folder) return;

  for (const Output& output : file.outputs) {
    if (loop_.is_in_memory() || loop_.prints() || !identity_of(output.path)) continue;
    file.outcome.flags.push_back({FlagReason::outdated_result});
    file.outcome.warnings.push_back(
        concat("its earlier result ", output.path, " has personal data in its name. Delete it"));
  }
  if (stem != file.stem) {
    file.shares_stem = false;
    if (!loop_.is_in_memory())
      stem += '-' + FileLoop::open(file).input.sha256().substr(0, kTagDigits);
  }
  loop_.rename(file, folder, stem);
}

void SafeNames::drop_title(JobFile& file) {
  const fs::path usual = file.outputs.front().path;
  if (!loop_.is_in_memory() && file.stem != "withheld") {
    std::error_code no_folder;
    for (const auto& earlier : fs::directory_iterator(usual.parent_path() / ".", no_folder)) {
      if (earlier.path().stem() != usual.stem()) continue;
      file.outcome.flags.push_back({FlagReason::outdated_result});
      file.outcome.warnings.push_back(concat("it is withheld, but its earlier result ",
                                             earlier.path(), " is not. Delete that"));
    }
  }
  file.shares_stem = false;
  loop_.rename(file, file.folder, "withheld");
}

}  // namespace hushpage
