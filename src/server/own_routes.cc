// The command line's jobs, with its options as the fields of a form.

#include <algorithm>

#include "base/base64.h"
#include "base/limits.h"
#include "jobs/names.h"
#include "server/queue.h"
#include "server/service.h"
#include "text/settings_file.h"
#include "text/unicode.h"

namespace hushpage::server {
namespace {

using Work = std::function<Json(const Observer&)>;

constexpr const char* kLines = "application/x-ndjson";

// A line for each change of stage or page, but for the many counts within one only a few a second.
Observer reporting(Observer observer, const Send& send) {
  using std::chrono::steady_clock;
  observer.on_progress = [&send, stage = Stage::load,
                          sent = steady_clock::time_point()](const Progress& progress) mutable {
    if (std::exchange(stage, progress.stage) == progress.stage &&
        (stage == Stage::decode || stage == Stage::download) &&
        steady_clock::now() - sent < std::chrono::milliseconds(200))
      return;
    sent = steady_clock::now();
    const Json counts = {
        {"stage", name_of(stage)}, {"done", progress.done}, {"total", progress.total}};
    send(jobs::dump({{"progress", counts}}) + "\n");
  };
  return observer;
}

Reply reply_with(Call& call, Work work) {
  if (call.header("Accept") != kLines) {
    call.ticket->wait_for_turn(call.observer);
    return {jobs::dump(work(call.observer))};
  }
  return {.type = kLines,
          .stream = [ticket = call.ticket, observer = call.observer,
                     work = std::move(work)](const Send& send) {
            try {
              ticket->wait_for_turn(observer);
              send(jobs::dump({{"result", work(reporting(observer, send))}}) + "\n");
            } catch (...) {
              send(jobs::dump({{"error", describe(Failure::current(), Dialect::own)}}) + "\n");
            }
          }};
}

MemoryFile one_file_of(Call& call) {
  call.allow_only_files({"files"});
  std::vector<MemoryFile> files = call.take_files("files");
  if (files.size() > 1) fail(ErrorCode::usage, "this route takes one file");
  return std::move(files.front());
}

void add_formats(const Conversion& conversion, const std::vector<Format>& formats, Json& json) {
  for (const auto& [name, format] : jobs::kFormats) {
    if (std::ranges::count(formats, format) > 0) json[name] = conversion.to(format);
  }
}

Reply convert(Service& service, Call& call) {
  return reply_with(call, [&service, file = one_file_of(call),
                           settings = service.settings_for(jobs::kConvert, call.fields)](
                              const Observer& observer) mutable {
    const std::vector<Format>& formats = settings.convert.formats;
    Json json = {{"file", file.name}};
    const Conversion conversion = service.session.convert(std::move(file), settings, observer);
    add_formats(conversion, formats, json);
    if (settings.convert.convert.makes_pdf) json["pdf"] = encode_base64(conversion.to(Format::pdf));
    json["dropped_attachments"] = conversion.attachments();
    json["pages"] = jobs::json_of(conversion.pages());
    for (Json& page : json["pages"]) {
      if (settings.is_by_page) add_formats(conversion.page(page["page"]), formats, page);
    }
    return json;
  });
}

Reply ocr(Service& service, Call& call) {
  return reply_with(call, [&service, file = one_file_of(call),
                           settings = service.settings_for(jobs::kOcr, call.fields)](
                              const Observer& observer) mutable {
    const std::string name = file.name;
    const std::vector<Transcript> pages = service.session.ocr(std::move(file), settings, observer);
    return Json{{"file", name}, {"text", jobs::text_of(pages)}, {"pages", jobs::json_of(pages)}};
  });
}

// The body is the text, and the query has the options.
Reply answer_extract(Service& service, Call& call) {
  if (!call.uploads.empty() || (call.body.empty() && call.fields.has("text")))
    fail(ErrorCode::usage, "send the text itself as the body, and the options in the query");
  const jobs::Settings settings = service.settings_for(jobs::kExtractText, call.fields);
  call.ticket->wait_for_turn(call.observer);
  return {service.session.extractor(settings)
              ->extract(without_byte_order_mark(call.body), settings.extract, call.observer)
              .json};
}

// They only ever name results, and never lead up or to the root.
void add_folders(const std::vector<std::string>& folders, std::vector<MemoryFile>& files) {
  if (!folders.empty() && folders.size() != files.size())
    fail(ErrorCode::usage, "send one of \"folders\" for each file, with \".\" for none");
  for (std::size_t i = 0; i < folders.size(); ++i) {
    for (const std::filesystem::path& name :
         std::filesystem::path(replace_all(folders[i], "\\", "/")).relative_path()) {
      if (name != "." && name != ".." && !name.empty()) files[i].folder /= name;
    }
  }
}

KnownValues known_values_of(const std::string& json) {
  const auto values = std::make_shared<std::vector<Value>>();
  with_context("\"known\"", [&] {
    for (const Setting& item : Setting::parse(json).items())
      values->push_back({item["type"].text(), item["text"].text()});
  });
  return values;
}

jobs::Settings with_files(const Service& service, jobs::Job job, Call& call) {
  jobs::Options options;
  for (const auto& [name, values] : call.fields) {
    for (const std::string& value : values) {
      if (name != "folders" && name != "known") options.add(name, value);
    }
  }
  jobs::Settings settings = service.settings_for(job, options);
  call.allow_only_files({"files", "findings"});
  TextBatch& batch = settings.batch;
  batch.contents = call.take_files("files");
  add_folders(call.fields.all("folders"), batch.contents);
  if (call.fields.has("known")) batch.known_values = known_values_of(call.fields.text("known"));
  if (!call.has_files("findings")) return settings;
  std::vector<MemoryFile> findings = call.take_files("findings");
  if (findings.size() != batch.contents.size())
    fail(ErrorCode::usage, "send one findings file for each file, in the same order");
  for (std::size_t i = 0; i < findings.size(); ++i) {
    if (findings[i].content.empty()) fail(ErrorCode::usage, "a findings file is empty");
    batch.contents[i].findings = std::move(findings[i].content);
  }
  return settings;
}

// As on the command line, one file's failure is the job's only if it is the only file.
std::vector<FileOutcome> unless_failed(std::vector<FileOutcome> outcomes) {
  if (outcomes.size() == 1 && outcomes[0].error) throw Error(*outcomes[0].error);
  return outcomes;
}

Json describe_scan(const FileOutcome& outcome) {
  Json json = jobs::json_of(outcome);
  json.erase("verdict");
  if (outcome.error) return json;
  json["findings"] = Json::parse(outcome.results.back().content);
  if (outcome.results.size() == 1) return json;
  Json& records = json["records"] = Json::array();
  std::istringstream lines(outcome.results.front().content);
  for (std::string line; std::getline(lines, line);) records.push_back(Json::parse(line));
  return json;
}

Json describe_redaction(const FileOutcome& outcome) {
  Json json = jobs::json_of(outcome);
  Json& results = json["results"] = Json::array();
  for (const MemoryFile& result : outcome.results)
    results.push_back({{"name", result.name}, {"base64", encode_base64(result.content)}});
  return json;
}

Reply run_on_files(Service& service, Call& call, jobs::Job job,
                   Json (*describe_file)(const FileOutcome&)) {
  return reply_with(call, [&service, job, describe_file,
                           settings = with_files(service, job, call)](const Observer& observer) {
    Json files = Json::array();
    for (const FileOutcome& outcome : unless_failed(service.session.run(job, settings, observer)))
      files.push_back(describe_file(outcome));
    return Json{{"files", std::move(files)}};
  });
}

Reply download_redacted(Service& service, Call& call) {
  const jobs::Settings settings = with_files(service, jobs::kRedact, call);
  const PageOptions& pages = settings.batch.pages;
  if (settings.batch.contents.size() > 1 || pages.formats.size() + (pages.writes_pages ? 1 : 0) > 1)
    fail(ErrorCode::usage, "several results come only as JSON");
  call.ticket->wait_for_turn(call.observer);
  FileOutcome outcome =
      std::move(unless_failed(service.session.run(jobs::kRedact, settings, call.observer))[0]);
  MemoryFile& result = outcome.results.front();
  return {.body = std::move(result.content),
          .type = call.header("Accept"),
          .headers = {{"X-Hushpage-Verdict", verdict_of(outcome)},
                      {"Content-Disposition",
                       "attachment; filename*=UTF-8''" + encode_uri_path(result.name)}}};
}

// Every result, the log and, if its first number is given, the bundle.
Reply release(Service& service, Call& call) {
  return reply_with(call, [&service, settings = with_files(service, jobs::kRedact, call)](
                              const Observer& observer) mutable {
    std::map<std::string, std::string> archive;
    const auto add = [&](MemoryFile file) {
      archive[valid_utf8(file.name)] = std::move(file.content);
    };
    settings.batch.on_release = add;
    settings.batch.log = "log.csv";
    if (!settings.batch.bates.empty()) settings.batch.bundle = "bundle.pdf";
    Json files = Json::array();
    for (FileOutcome& outcome :
         unless_failed(service.session.run(jobs::kRedact, settings, observer))) {
      files.push_back(jobs::json_of(outcome));
      for (MemoryFile& result : outcome.results) add(std::move(result));
    }
    return Json{{"files", std::move(files)}, {"zip", encode_base64(jobs::zip_of(archive))}};
  });
}

Reply draw(Service& service, Call& call) {
  for (const auto& [name, values] : call.fields) {
    if (name != "page" && name != "password")
      fail(ErrorCode::usage, "this job has no option \"", name, '"');
  }
  const std::string page = jobs::checked_value({jobs::Kind::integer, "", {}, 1, limits::kPages},
                                               "\"page\"", call.fields.text("page", "1"));
  MemoryFile file = one_file_of(call);
  call.ticket->wait_for_turn(call.observer);
  return {
      draw_page(std::move(file.content), file.name, std::stoi(page), call.fields.text("password"),
                call.observer, service.settings_for(jobs::kConvert).convert.convert.page_timeout),
      "image/jpeg"};
}

}  // namespace

std::vector<Route> own_routes(Service& service) {
  const auto scan = [&](Call& call) {
    if (call.has_files("findings")) fail(ErrorCode::usage, "findings are for /api/redact");
    return run_on_files(service, call, jobs::kScan, describe_scan);
  };
  const auto redact = [&](Call& call) {
    return call.header("Accept") == "application/octet-stream"
               ? download_redacted(service, call)
               : run_on_files(service, call, jobs::kRedact, describe_redaction);
  };
  return {{"POST", "/api/convert", Lane::pages, std::bind_front(convert, std::ref(service))},
          {"POST", "/api/ocr", Lane::pages, std::bind_front(ocr, std::ref(service))},
          {"POST", "/api/extract", Lane::text, std::bind_front(answer_extract, std::ref(service))},
          {"POST", "/api/scan", Lane::pages, scan},
          {.method = "POST",
           .path = "/api/redact",
           .lane = Lane::pages,
           .answer = redact,
           .is_for_forms = true},
          {"POST", "/api/release", Lane::pages, std::bind_front(release, std::ref(service))},
          {"POST", "/api/page", Lane::text, std::bind_front(draw, std::ref(service))}};
}

}  // namespace hushpage::server
