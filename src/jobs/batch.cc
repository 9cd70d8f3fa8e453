#include "hushpage/batch.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "base/atomic_file.h"
#include "base/observe.h"
#include "catalog/names.h"
#include "jobs/batch_plan.h"
#include "jobs/outputs.h"
#include "jobs/page_selection.h"
#include "readers/reader.h"
#include "text/unicode.h"

namespace hushpage {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

class Batch {
 public:
  Batch(const Converter& converter, const BatchOptions& options, const Observer& observer)
      : converter_(converter),
        options_(options),
        observer_(observer),
        plan_(plan_batch(options)),
        formats_(options.formats.begin(), options.formats.end()),
        outputs_(options.existing) {
    for (const PlannedFile& file : plan_) outputs_.protect(file.input);
    prints_ = options.print && formats_.size() == 1 && options.output_folder.empty() &&
              options.inputs.size() == 1 && plan_.front().input == options.inputs.front();
  }

  std::vector<FileOutcome> run() const {
    if (!prints_) make_writable_folder(options_.output_folder);
    std::vector<FileOutcome> outcomes;
    const ReportFile report(options_.report, outputs_);
    Json files = Json::array();
    for (const PlannedFile& file : plan_) {
      FileOutcome& outcome = outcomes.emplace_back(FileOutcome{file.input});
      Json& entry = files.emplace_back(Json{{"file", valid_utf8(file.input.native())}});
      try {
        announce(observer_, {Stage::file, outcomes.size() - 1, plan_.size(), file.input.native()});
        convert(file, outcome, entry);
      } catch (const Error& error) {
        if (error.code() == ErrorCode::model) throw;
        outcome.error = error;
        entry["error"] = valid_utf8(error.what());
      }
      if (options_.on_file) options_.on_file(outcome);
      const bool was_cancelled = outcome.error && outcome.error->code() == ErrorCode::interrupted;
      if (was_cancelled || !outcome.remaining_pages.empty()) break;
    }
    report.write(Json{{"format", "hushpage-report"}, {"version", 1}, {"files", files}}.dump(1) +
                 "\n");
    return outcomes;
  }

 private:
  fs::path output_path(const std::string& stem, Format format) const {
    return options_.output_folder / concat(stem, extension_of(format));
  }

  std::string unused_partial_stem(const std::string& stem) const {
    for (int number = 1;; ++number) {
      std::string candidate = concat(stem, ".partial", number > 1 ? concat("-", number) : "");
      const auto is_taken = [&](Format format) {
        return identity_of(output_path(candidate, format)).has_value();
      };
      if (std::ranges::none_of(formats_, is_taken)) return candidate;
    }
  }

  // A picture's name follows from its content, so one that is there already is the same.
  std::string save_picture(const std::string& stem, const std::string& name,
                           std::string_view bytes) const {
    const fs::path relative = fs::path(stem + "_artifacts") / name;
    const fs::path path = options_.output_folder / relative;
    make_writable_folder(path.parent_path());
    if (!identity_of(path)) write_file(path, bytes, IfExists::refuse);
    return relative;
  }

  void save_layout(const fs::path& path, std::string_view png) const {
    make_writable_folder(path.parent_path());
    if (outputs_.should_write(path)) write_file(path, png, outputs_.if_exists());
  }

  void convert(const PlannedFile& file, FileOutcome& outcome, Json& entry) const {
    std::set<Format> wanted = formats_;
    std::erase_if(wanted, [&](Format format) {
      return !prints_ && !outputs_.should_write(output_path(file.stem, format));
    });
    outcome.skipped = wanted.empty();
    entry["skipped"] = outcome.skipped;
    if (outcome.skipped) return;

    ConvertOptions options = options_.convert;
    options.save_picture = [&](const std::string& name, std::string_view bytes) {
      return save_picture(file.stem, name, bytes);
    };
    if (options_.show_layout) {
      const fs::path folder = options_.output_folder / (file.stem + "_layout");
      outputs_.should_write(folder / "page-1.png");
      options.show_layout = [this, folder](int page, std::string_view png) {
        save_layout(folder / concat("page-", page, ".png"), png);
      };
    }
    const Conversion conversion = converter_.convert_file(file.input, options, observer_);
    outcome.remaining_pages = conversion.remaining_pages();
    outcome.incomplete_pages = conversion.pages();
    if (!options_.report.empty()) entry["pages"] = Json::parse(conversion.report());
    for (const PageReport& page : outcome.incomplete_pages) {
      for (const std::string& note : page.notes)
        outcome.notes.push_back(concat("page ", page.number, ": ", note));
    }
    std::erase_if(outcome.incomplete_pages,
                  [](const PageReport& page) { return page.status == PageStatus::complete; });

    if (prints_) return options_.print(conversion.to(*wanted.begin()));
    const bool is_whole = outcome.remaining_pages.empty();
    const std::string stem = is_whole ? file.stem : unused_partial_stem(file.stem);
    const bool replaces = is_whole && options_.existing == ExistingOutput::overwrite;
    for (const Format format : wanted) {
      write_file(output_path(stem, format), conversion.to(format),
                 replaces ? IfExists::replace : IfExists::refuse);
      outcome.written.push_back(output_path(stem, format));
    }
  }

  const Converter& converter_;
  const BatchOptions& options_;
  const Observer& observer_;
  std::vector<PlannedFile> plan_;
  std::set<Format> formats_;
  OutputGuard outputs_;
  bool prints_ = false;
};

}  // namespace

std::vector<FileOutcome> convert_files(const Converter& converter, const BatchOptions& options,
                                       const Observer& observer) {
  if (options.inputs.empty() || options.formats.empty())
    fail(ErrorCode::usage, "a batch needs an input and a format");
  // A wrong option is said once, not once a file.
  [[maybe_unused]] const PageSelection selection(options.convert.pages);
  check_prompt(options.convert.prompt);
  return Batch(converter, options, observer).run();
}

}  // namespace hushpage
