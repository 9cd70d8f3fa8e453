#include "jobs/existing_results.h"

#include <algorithm>

#include "base/fail.h"
#include "sources/compound/saved_file.h"
#include "sources/tables/key_path.h"

namespace hushpage {
namespace {

namespace fs = std::filesystem;
using redaction::Outline;

bool names_pdf(const fs::path& path) {
  return sources::is_one_of(path.extension().string(), " .pdf ");
}

class Agreement {
 public:
  Agreement(FileLoop& loop, redaction::Replacer& replacer, const pii::Policy& policy,
            const Draft& draft)
      : loop_(loop), replacer_(replacer), policy_(policy), draft_(draft) {}

  std::set<const JobFile*> reach() && {
    reserve_in_output_folders();
    // Numbers that can be read come first. Those in pixels can only be guessed, from what is left.
    std::vector<JobFile*> unsettled;
    for (JobFile& file : loop_.files()) {
      if (file.outcome.kept.empty()) continue;
      loop_.attempt(file, [&](JobFile&) {
        const auto shows_numbers = [&](const fs::path& path) { return numbered_.contains(path); };
        if (std::ranges::none_of(file.outcome.kept, shows_numbers) ||
            !differing_results(file).empty())
          unsettled.push_back(&file);
      });
    }
    for (JobFile* file : unsettled)
      loop_.attempt(*file, [&](JobFile&) { flag_if_differing(*file); });
    return std::move(with_new_identities_);
  }

 private:
  // Of all results there, since an input may have been taken away since.
  void reserve_in_output_folders() {
    const auto may_number = [](const pii::Treatment& treatment) {
      return treatment.action == pii::Operator::placeholder || treatment.makes_up();
    };
    if (std::ranges::none_of(policy_.treatments(), may_number)) return;
    std::set<fs::path> folders = {loop_.output_folder()};
    for (const JobFile& file : loop_.files()) folders.insert(loop_.path_of(file, "").parent_path());
    for (const fs::path& folder : folders) {
      std::error_code error;
      for (fs::directory_iterator entry(folder.empty() ? "." : folder, error);
           !error && entry != fs::directory_iterator(); entry.increment(error)) {
        std::error_code ignored;
        if (entry->is_regular_file(ignored)) reserve_in(folder / entry->path().filename());
      }
    }
  }

  void reserve_in(const fs::path& path) {
    const bool is_result = has_suffix(path, ".redacted");
    if (!is_result || (sources::names_pages(path.extension()) && !names_pdf(path))) return;
    for (const redaction::Number number : read_outline(path).numbers) {
      replacer_.numbering().reserve(number);
      numbered_.insert(path);
    }
  }

  Outline read_outline(const fs::path& path) const {
    return with_context(concat("cannot read the existing result ", path),
                        [&] { return outline_of(sources::Input::of_file(path), path); });
  }

  Outline outline_of(const sources::Input& result, const fs::path& path) const {
    if (names_pdf(path)) return redaction::outline_of_pdf(result, policy_);
    const std::string extension = path.extension();
    const bool is_packed = (sources::names_binary(extension) && !sources::names_pages(extension)) ||
                           sources::is_one_of(extension, " .eml .mbox ");
    return is_packed ? redaction::outline_of(*sources::open_saved({result, path}, true), policy_)
                     : redaction::outline_of(result, policy_);
  }

  std::vector<fs::path> differing_results(JobFile& file) {
    std::vector<sources::Result> drafts(file.outputs.size());
    std::vector<sources::Result*> results;
    results.reserve(drafts.size());
    for (sources::Result& draft : drafts) results.push_back(&draft);
    redaction::Replacer replacer = replacer_.draft();
    draft_(file, replacer, results);
    if (replacer.numbering().has_new_identities()) with_new_identities_.insert(&file);

    std::vector<fs::path> differing;
    for (std::size_t i = 0; i < drafts.size(); ++i) {
      if (!file.outputs[i].is_kept) continue;
      const Outline drafted = outline_of(drafts[i].read_back(), file.outputs[i].path);
      const Outline existing = read_outline(file.outputs[i].path);
      if (drafted.digest != existing.digest ||
          !replacer_.numbering().adopt(replacer.numbering(), drafted.numbers, existing.numbers) ||
          drafted.drawing != existing.drawing)
        differing.push_back(file.outputs[i].path);
    }
    replacer_.numbering().adopt_rest(replacer.numbering());
    return differing;
  }

  void flag_if_differing(JobFile& file) {
    for (const fs::path& path : differing_results(file)) {
      file.outcome.flags.push_back({FlagReason::outdated_result});
      file.outcome.warnings.push_back(concat(
          "its existing result ", path, " would now differ. Pass --overwrite to write it again"));
    }
  }

  FileLoop& loop_;
  redaction::Replacer& replacer_;
  const pii::Policy& policy_;
  const Draft& draft_;
  std::set<fs::path> numbered_;  // The existing results that show numbers.
  std::set<const JobFile*> with_new_identities_;
};

}  // namespace

std::set<const JobFile*> agree_with_existing(FileLoop& loop, redaction::Replacer& replacer,
                                             const pii::Policy& policy, const Draft& draft) {
  return Agreement(loop, replacer, policy, draft).reach();
}

}  // namespace hushpage
