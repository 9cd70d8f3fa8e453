// docling-serve's protocol, as of its version 1.38.

#include <algorithm>
#include <filesystem>
#include <set>

#include "hushpage/version.h"
#include "jobs/names.h"
#include "server/queue.h"
#include "server/service.h"

namespace hushpage::server {
namespace {

using Clock = std::chrono::steady_clock;

struct Order {
  std::vector<MemoryFile> files;
  jobs::Settings settings;
  std::string page_break;
  bool is_zip = false;
};

// docling's other options choose among its own models, and are passed over.
Order order_of(const Service& service, Call& call) {
  const jobs::Options& form = call.fields;
  const std::string target = form.text("target_type", "inbody");
  // docling's client asks for presigned_url first, and falls back on these words.
  if (target != "inbody" && target != "zip")
    throw Refusal(422, "target_type: input should be 'inbody' or 'zip', not 'presigned_url'");
  if (form.has("callbacks")) throw Refusal(422, "this server never calls a URL. Poll it instead.");
  if (form.has("page_range") && form.list("page_range").size() != 2)
    fail(ErrorCode::usage, "\"page_range\" must be a first and a last page");
  // Only here can a request have referenced pictures, since a zip can hold them.
  const bool is_referenced = form.text("image_export_mode") == "referenced";
  jobs::Options options;
  for (const char* name : {"to_formats", "page_range", "image_export_mode"}) {
    for (const std::string& value : form.list(name)) options.add(name, value);
  }
  if (is_referenced) options.set("image_export_mode", "");
  Order order{call.take_files("files"), service.settings_for(jobs::kConvert, options)};
  order.is_zip = target == "zip" || order.files.size() > 1;
  order.page_break = form.text("md_page_break_placeholder");
  if (is_referenced && !order.is_zip)
    throw Refusal(422, "referenced pictures need the target_type zip");
  if (is_referenced) order.settings.convert.convert.pictures = PictureMode::referenced;
  return order;
}

std::string content_of(const Conversion& conversion, Format format, const Order& order) {
  if (format != Format::markdown || order.page_break.empty()) return conversion.to(format);
  std::string text;
  for (const char* gap = ""; const PageReport& page : conversion.pages()) {
    if (*gap != '\0') text += gap + order.page_break + gap;
    text += conversion.page(page.number).to(format);
    gap = "\n\n";
  }
  return text;
}

struct Converted {
  std::string name;
  std::optional<Conversion> conversion;
  Json errors = Json::array();

  const char* status() const {
    return !conversion ? "failure" : errors.empty() ? "success" : "partial_success";
  }
};

Converted convert_one(Service& service, MemoryFile file, const Order& order,
                      const Observer& observer) {
  Converted result{file.name};
  const auto add_error = [&](const char* component, const std::string& message, const Json& page) {
    result.errors.push_back({{"component_type", component},
                             {"module_name", "hushpage"},
                             {"error_message", message},
                             {"page_no", page}});
  };
  try {
    result.conversion = service.session.convert(std::move(file), order.settings, observer);
  } catch (const Error& error) {
    if (error.code() == ErrorCode::model || error.code() == ErrorCode::interrupted) throw;
    add_error("user_input", error.what(), nullptr);
    return result;
  }
  for (const PageReport& page : result.conversion->pages()) {
    if (page.status != PageStatus::complete) add_error("model", page.problem, page.number);
  }
  for (const std::string& warning : result.conversion->warnings())
    add_error("user_input", warning, nullptr);
  return result;
}

Tasks::Outcome convert_in_body(Service& service, Order& order, const Observer& observer) {
  const Clock::time_point start = Clock::now();
  const Converted result = convert_one(service, std::move(order.files[0]), order, observer);
  Json document = {{"filename", result.name}};
  for (const auto& [name, format] : jobs::kFormats) {
    Json& content = document[name + "_content"];
    if (!result.conversion || std::ranges::count(order.settings.convert.formats, format) == 0)
      continue;
    const std::string text = content_of(*result.conversion, format, order);
    content = format == Format::json ? Json::parse(text) : Json(text);
  }
  return {
      {jobs::dump({{"document", std::move(document)},
                   {"status", result.status()},
                   {"errors", result.errors},
                   {"processing_time", std::chrono::duration<double>(Clock::now() - start).count()},
                   {"timings", Json::object()}})}};
}

Tasks::Outcome convert_into_zip(Service& service, Order& order, const Observer& observer) {
  std::map<std::string, std::string> entries;
  Json problems = Json::array();
  order.settings.convert.convert.save_picture = [&](const std::string& name,
                                                    std::string_view bytes) {
    return entries.emplace("artifacts/" + name, bytes).first->first;
  };
  std::set<std::string> stems = {"hushpage-errors"};
  for (MemoryFile& file : order.files) {
    const Converted result = convert_one(service, std::move(file), order, observer);
    if (!result.errors.empty())
      problems.push_back(
          {{"filename", result.name}, {"status", result.status()}, {"errors", result.errors}});
    std::string stem = std::filesystem::path(result.name).stem();
    for (int twin = 1; !stems.insert(stem).second; ++twin)
      stem = twin == 1 ? result.name : concat(result.name, '-', twin);
    for (const auto& [name, format] : jobs::kFormats) {
      if (result.conversion && std::ranges::count(order.settings.convert.formats, format) > 0)
        entries[concat(stem, '.', format == Format::text ? "txt" : name)] =
            content_of(*result.conversion, format, order);
    }
  }
  if (!problems.empty()) entries["hushpage-errors.json"] = jobs::dump(problems);
  return {{.body = jobs::zip_of(entries),
           .type = "application/zip",
           .headers = {{"Content-Disposition", "attachment; filename=\"converted_docs.zip\""}}}};
}

Tasks::Work work_of(Service& service, Call& call) {
  return [&service, order = order_of(service, call)](const Observer& observer) mutable {
    return (order.is_zip ? convert_into_zip : convert_in_body)(service, order, observer);
  };
}

// A task that ran succeeds even if its document failed, which its result then tells.
Reply describe_task(const std::string& id, const Tasks::Status& status) {
  const bool has_failed = status.outcome && !status.outcome->problem.empty();
  return {jobs::dump({{"task_id", id},
                      {"task_type", "convert"},
                      {"task_status", has_failed           ? "failure"
                                      : status.outcome     ? "success"
                                      : status.has_started ? "started"
                                                           : "pending"},
                      {"task_position", nullptr},
                      {"task_meta", nullptr},
                      {"error_message", has_failed ? Json(status.outcome->problem) : Json()}})};
}

// docling's client knows the two refusals by their words.
Tasks::Status status_of(Service& service, const Call& call) {
  constexpr double kLongestWait = 60;
  const double wait = std::strtod(call.fields.text("wait").c_str(), nullptr);
  const auto status = service.tasks.find(
      call.id, std::chrono::duration<double>(wait > 0 ? std::min(wait, kLongestWait) : 0),
      call.observer);
  if (!status) throw Refusal(404, "Task not found.");
  return *status;
}

Reply result_of(Service& service, const Call& call) {
  const Tasks::Status status = status_of(service, call);
  if (!status.outcome) throw Refusal(404, "Task result not found. Wait until the task has ended.");
  return status.outcome->reply;
}

}  // namespace

std::vector<Route> docling_routes(Service& service) {
  const auto convert = [&](Call& call) {
    const Tasks::Work work = work_of(service, call);
    call.ticket->wait_for_turn(call.observer);
    return work(call.observer).reply;
  };
  const auto submit = [&](Call& call) {
    Tasks::Work work = work_of(service, call);
    return describe_task(service.tasks.start(std::move(call.ticket), std::move(work)), {});
  };
  return {
      {.method = "GET",
       .path = "/health",
       .answer = [](Call&) { return Reply{R"({"status":"ok"})"}; },
       .is_open = true},
      {"GET", "/version", Lane::none,
       [](Call&) {
         return Reply{jobs::dump({{"hushpage", version()}})};
       }},
      {"POST", "/v1/convert/file", Lane::pages, convert},
      {"POST", "/v1/convert/file/async", Lane::pages, submit},
      {"GET", "/v1/status/poll/{id}", Lane::none,
       [&](Call& call) { return describe_task(call.id, status_of(service, call)); }},
      {"GET", "/v1/result/{id}", Lane::none, [&](Call& call) { return result_of(service, call); }}};
}

}  // namespace hushpage::server
