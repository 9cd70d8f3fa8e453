#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "formats/docling_json.h"
#include "formats/prose.h"
#include "formats/write_document.h"
#include "hushpage/batch.h"
#include "jobs/file_loop.h"
#include "jobs/page_selection.h"
#include "jobs/read_ahead.h"
#include "readers/reader.h"
#include "sandbox/scope.h"

namespace hushpage {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

// A picture's name follows from its content, so one that is there already is the same.
std::string save_picture(const fs::path& folder, const std::string& name, std::string_view bytes) {
  make_writable_folder(folder);
  if (!identity_of(folder / name)) write_file(folder / name, bytes, IfExists::refuse);
  return folder.filename() / name;
}

void save_layout(const fs::path& path, std::string_view png, const OutputGuard& guard) {
  make_writable_folder(path.parent_path());
  if (guard.should_write(path)) write_file(path, png, guard.if_exists());
}

ConvertOptions options_for(const JobFile& file, const FileLoop& loop, const BatchOptions& batch) {
  ConvertOptions options = batch.convert;
  options.makes_pdf = std::ranges::count(batch.formats, Format::pdf) > 0;
  options.spares_model = options.spares_model || batch.formats == std::vector{Format::pdf};
  options.save_picture = std::bind_front(save_picture, loop.path_of(file, "_artifacts"));
  if (!batch.show_layout) return options;
  const fs::path folder = loop.path_of(file, "_layout");
  loop.guard().should_write(folder / "page-1.png");
  options.show_layout = [&loop, folder](int page, std::string_view png) {
    save_layout(folder / concat("page-", page, ".png"), png, loop.guard());
  };
  return options;
}

// Markdown and text are their pages one after the other, so each can be printed when it is done.
struct PagePrinter {
  const BatchOptions& options;
  Format format;
  std::size_t pages = 0;
  bool has_printed = false;

  bool can_print() const { return format == Format::markdown || format == Format::text; }

  void operator()(const Conversion& page) {
    std::string text = page.to(format);
    if (format == Format::text && !text.empty()) text.pop_back();
    for (const std::string& part : {pages++ > 0 ? options.convert.page_break : "", text}) {
      if (!part.empty()) options.print((std::exchange(has_printed, true) ? "\n\n" : "") + part);
    }
  }

  void finish() const {
    if (format == Format::text && has_printed) options.print("\n");
  }
};

// So that the finished pages of an interrupted file are never taken for a whole result.
void name_as_partial(JobFile& file, const FileLoop& loop) {
  const auto exists = [](const Output& output) { return identity_of(output.path).has_value(); };
  for (int number = 1; number == 1 || std::ranges::any_of(file.outputs, exists); ++number) {
    for (Output& output : file.outputs)
      output.path = loop.path_of(
          file, concat(".partial", number > 1 ? concat("-", number) : "", output.extension));
  }
}

void note_pages(const Conversion& conversion, FileOutcome& outcome) {
  outcome.remaining_pages = conversion.remaining_pages();
  for (const PageReport& page : conversion.pages()) {
    if (page.status != PageStatus::complete) outcome.incomplete_pages.push_back(page);
    for (const std::string& note : page.notes)
      outcome.warnings.push_back(concat("page ", page.number, ": ", note));
  }
  std::ranges::copy(conversion.warnings(), std::back_inserter(outcome.warnings));
  if (!conversion.attachments().empty()) outcome.flags.push_back({FlagReason::dropped_attachment});
  outcome.hidden = conversion.hidden();
}

// With more time, or a worker that lives, a page that failed could be read now.
void flag_failed_pages(JobFile& file) {
  const std::array marks = {
      incomplete_page_ending(PageStatus::failed),
      concat('"', kPageStatusKey, "\": \"", name_of(PageStatus::failed), '"')};
  for (const fs::path& path : file.outcome.kept) {
    const Bytes result = Bytes::of_file(path, ErrorCode::input);
    const auto is_there = [&](const std::string& mark) {
      return result.view().find(mark) != std::string_view::npos;
    };
    if (std::ranges::none_of(marks, is_there)) continue;
    file.outcome.flags.push_back({FlagReason::outdated_result});
    file.outcome.warnings.push_back(
        concat("its existing result ", path, " lacks a page. Pass --overwrite to write it again"));
    return;
  }
}

Json report_of(const std::vector<FileOutcome>& outcomes, const std::map<fs::path, Json>& pages) {
  Json files = Json::array();
  for (const FileOutcome& outcome : outcomes) {
    Json& entry = files.emplace_back(Json{{"file", outcome.input}, {"skipped", outcome.skipped}});
    if (pages.contains(outcome.input)) entry["pages"] = pages.at(outcome.input);
    if (outcome.error) entry["error"] = outcome.error->what();
  }
  return {{"format", "hushpage-report"}, {"version", 1}, {"files", files}};
}

}  // namespace

std::vector<FileOutcome> convert_files(const Converter& converter, const BatchOptions& options,
                                       const Observer& observer) {
  if (options.inputs.empty() || options.formats.empty())
    fail(ErrorCode::usage, "a batch needs an input and a format");
  // A wrong option is said once, not once a file.
  [[maybe_unused]] const PageSelection selection(options.convert.pages);
  check_prompt(options.convert.prompt);

  const sandbox::Scope job(observer, options.convert.page_timeout);
  JobFiles files = JobFiles::of(options);
  files.report = options.report;
  files.password = options.convert.password;
  const bool prints = options.print && options.output_folder.empty() &&
                      options.inputs.size() == 1 && options.formats.size() == 1 &&
                      !is_directory(options.inputs.front());
  FileLoop loop(
      std::move(files),
      {.is_result = is_conversion, .lists_attachments = !prints, .reports_interruption = true},
      observer);
  const std::set<Format> formats(options.formats.begin(), options.formats.end());
  loop.plan([&](JobFile& file) {
    for (const Format format : formats) file.outputs.push_back({extension_of(format)});
  });
  for (JobFile& file : loop.files()) loop.attempt(file, flag_failed_pages);
  std::map<fs::path, Json> pages;
  ReadAhead reader(converter, loop.files(), observer);
  std::vector<FileOutcome> outcomes = loop.run([&](JobFile& file) {
    const fs::path& input = file.outcome.input;
    ConvertOptions own = options_for(file, loop, options);
    own.includes_attachments = prints;
    PagePrinter printer{options, *formats.begin()};
    if (loop.prints() && printer.can_print()) own.on_page = std::ref(printer);
    const Conversion conversion =
        file.opened && (file.is_attachment || is_standard_input(input))
            ? converter.convert_bytes(std::string(file.opened->input.whole().view()), input, own,
                                      observer)
            : reader.convert(file, own);
    note_pages(conversion, file.outcome);
    if (!options.report.empty()) pages[input] = Json::parse(conversion.report());
    if (!conversion.remaining_pages().empty()) name_as_partial(file, loop);
    if (printer.pages > 0) return printer.finish();
    auto format = formats.begin();
    for (sources::Result* result : loop.open_results(file)) result->write(conversion.to(*format++));
  });
  loop.write_report([&](sources::Result& report) {
    report.write(report_of(outcomes, pages).dump(1, ' ', false, Json::error_handler_t::replace) +
                 "\n");
  });
  return outcomes;
}

}  // namespace hushpage
