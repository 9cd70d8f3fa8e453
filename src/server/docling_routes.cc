// docling-serve's protocol, as of its version 1.38.

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/observe.h"
#include "hushpage/version.h"
#include "jobs/names.h"
#include "server/docling_order.h"
#include "server/queue.h"

namespace hushpage::server {
namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

Json docling_json_of(const Conversion& conversion, const Order& order) {
  Json document = Json::parse(conversion.to(Format::json));
  lower_schema(document, order.newest_schema);
  return document;
}

std::string content_of(const Conversion& conversion, Format format, const Order& order) {
  const bool may_be_lowered = format == Format::json && order.newest_schema != 0;
  return may_be_lowered ? jobs::dump(docling_json_of(conversion, order)) : conversion.to(format);
}

struct Converted {
  std::string name;
  std::optional<Conversion> conversion;
  Json errors = Json::array();

  const char* status() const {
    return !conversion ? "failure" : errors.empty() ? "success" : "partial_success";
  }

  // Clients show the `detail` of a refusal, but not the errors of an answer.
  void refuse_if_failed() const {
    if (!conversion)
      throw Error(ErrorCode::input, errors.back()["error_message"].get<std::string>());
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
  const auto is_late = [&, start = Clock::now()] {
    return order.most_seconds > 0 && seconds_since(start) > order.most_seconds;
  };
  const Observer timed{.is_cancelled = [&] { return is_cancelled(observer) || is_late(); }};
  try {
    result.conversion = service.session.converter(order.settings)
                            ->convert_bytes(std::move(file.content), file.name,
                                            order.settings.convert.convert, timed);
  } catch (const Error& error) {
    stop_if_cancelled(observer);
    // A language that is not installed is the request's to change.
    if (error.code() == ErrorCode::model && !order.names_languages) throw;
    add_error("user_input",
              error.code() == ErrorCode::interrupted
                  ? concat('"', file.name, "\" took longer than document_timeout")
                  : error.what(),
              nullptr);
    return result;
  }
  if (const std::string& left = result.conversion->remaining_pages(); !left.empty()) {
    stop_if_cancelled(observer);
    add_error("pipeline", "document_timeout has passed, so these pages were not read: " + left,
              nullptr);
  }
  for (const PageReport& page : result.conversion->pages()) {
    if (page.status != PageStatus::complete) add_error("model", page.problem, page.number);
  }
  for (const std::string& warning : result.conversion->warnings())
    add_error("user_input", warning, nullptr);
  return result;
}

Json document_of(const Converted& result, const std::vector<Format>& formats, const Order& order) {
  Json document = {{"filename", result.name}};
  for (const auto& [name, format] : jobs::kFormats) {
    const bool is_given = result.conversion && std::ranges::count(formats, format) > 0;
    if (format != Format::chunks) document[name + "_content"] = nullptr;
    if (!is_given) continue;
    document[name + "_content"] = format == Format::json
                                      ? docling_json_of(*result.conversion, order)
                                      : Json(result.conversion->to(format));
  }
  return document;
}

Tasks::Outcome convert_in_body(Service& service, Order& order, const Observer& observer) {
  const Clock::time_point start = Clock::now();
  const Converted result = convert_one(service, std::move(order.files[0]), order, observer);
  if (!order.is_task) result.refuse_if_failed();
  return {{jobs::dump({{"document", document_of(result, order.settings.convert.formats, order)},
                       {"status", result.status()},
                       {"errors", result.errors},
                       {"processing_time", seconds_since(start)},
                       {"timings", Json::object()}})}};
}

// In docling's `text`, the headings come first.
void add_chunks(const Converted& result, const Order& order, Json& chunks) {
  std::istringstream lines(result.conversion ? result.conversion->to(Format::chunks) : "");
  for (std::string line; std::getline(lines, line);) {
    const Json own = Json::parse(line);
    std::string text;
    for (const Json& heading : own["headings"]) text += heading.get<std::string>() + '\n';
    chunks.push_back({{"filename", result.name},
                      {"chunk_index", own["index"]},
                      {"text", text + own["text"].get<std::string>()},
                      {"raw_text", order.includes_raw_text ? own["text"] : Json()},
                      {"num_tokens", nullptr},
                      {"headings", own["headings"]},
                      {"captions", nullptr},
                      {"doc_items", own["items"]},
                      {"page_numbers", own["pages"]},
                      {"metadata", {{"boxes", own["boxes"]}}}});
  }
}

Tasks::Outcome chunk(Service& service, Order& order, const Observer& observer) {
  const Clock::time_point start = Clock::now();
  Json chunks = Json::array();
  Json documents = Json::array();
  const auto formats = order.includes_document ? std::vector{Format::json} : std::vector<Format>();
  for (MemoryFile& file : order.files) {
    const Converted result = convert_one(service, std::move(file), order, observer);
    if (!order.is_task && order.files.size() == 1) result.refuse_if_failed();
    add_chunks(result, order, chunks);
    documents.push_back({{"kind", "ExportResult"},
                         {"content", document_of(result, formats, order)},
                         {"status", result.status()},
                         {"errors", result.errors}});
  }
  return {{jobs::dump({{"chunks", std::move(chunks)},
                       {"documents", std::move(documents)},
                       {"processing_time", seconds_since(start)}})}};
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

Tasks::Work work_of(Service& service, Order order) {
  return [&service, order = std::move(order)](const Observer& observer) mutable {
    return (order.is_chunking ? chunk
            : order.is_zip    ? convert_into_zip
                              : convert_in_body)(service, order, observer);
  };
}

// A task that ran succeeds even if its document failed, which its result then tells.
Reply describe_task(const std::string& id, const Tasks::Status& status) {
  const bool has_failed = status.outcome && !status.outcome->problem.empty();
  return {jobs::dump({{"task_id", id},
                      {"task_type", status.type},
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

Reply take_order(Service& service, const std::string& path, Call& call) {
  Order order = order_of(service, call, path.find("/source") != std::string::npos,
                         path.starts_with("/v1/chunk"));
  order.is_task = path.ends_with("/async");
  const Tasks::Status fresh{.type = order.is_chunking ? "chunk" : "convert"};
  if (order.is_task)
    return describe_task(
        service.tasks.start(fresh.type, std::move(call.ticket), work_of(service, std::move(order))),
        fresh);
  call.ticket->wait_for_turn(call.observer);
  return work_of(service, std::move(order))(call.observer).reply;
}

}  // namespace

std::vector<Route> docling_routes(Service& service) {
  std::vector<Route> routes = {
      {"GET", "/version", Lane::none,
       [](Call&) {
         return Reply{jobs::dump({{"hushpage", version()}})};
       }},
      {"GET", "/v1/status/poll/{id}", Lane::none,
       [&](Call& call) { return describe_task(call.id, status_of(service, call)); }},
      {"GET", "/v1/result/{id}", Lane::none, [&](Call& call) { return result_of(service, call); }}};
  // It listens only once the models that were named are loaded.
  for (const char* path : {"/health", "/ready", "/readyz", "/livez"}) {
    routes.push_back({.method = "GET",
                      .path = path,
                      .answer = [](Call&) { return Reply{R"({"status":"ok"})"}; },
                      .is_open = true});
  }
  for (const char* job : {"/v1/convert", "/v1/chunk/hybrid"}) {
    for (const char* way : {"/file", "/file/async", "/source", "/source/async"}) {
      const std::string path = concat(job, way);
      routes.push_back(
          {"POST", path, Lane::pages, std::bind_front(take_order, std::ref(service), path)});
    }
  }
  return routes;
}

}  // namespace hushpage::server
