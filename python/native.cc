// The jobs for hushpage/_session.py. Options go in by name, and results come back as JSON.

#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <chrono>

#include "base/atomic_file.h"
#include "hushpage/version.h"
#include "jobs/names.h"
#include "jobs/results.h"
#include "jobs/session.h"

namespace hushpage {
namespace {

namespace nb = nanobind;
using Path = std::filesystem::path;
using Pairs = std::vector<std::pair<std::string, std::string>>;
using jobs::Session;

std::string content_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }
nb::bytes bytes_of(std::string_view content) { return nb::bytes(content.data(), content.size()); }

jobs::Input input_of(const Path& name, const std::optional<nb::bytes>& content) {
  return content ? jobs::Input(MemoryFile{name, content_of(*content)}) : jobs::Input(name);
}

// One call of a job. It runs without the GIL, and takes that only to call back, or to let Python
// see a signal. An exception from either cancels the job, and is raised when that has ended.
class Call {
 public:
  Call(const Pairs& options, nb::object on_progress, nb::object on_text, bool accepts_licence)
      : on_progress_(std::move(on_progress)), on_text_(std::move(on_text)) {
    for (const auto& [name, value] : options) options_.add(name, value);
    observer_.is_cancelled = [this] { return is_cancelled(); };
    observer_.accepts_licence = [accepts_licence](std::string_view) { return accepts_licence; };
    if (!on_progress_.is_none()) {
      observer_.on_progress = [this](const Progress& progress) {
        in_python([&] { on_progress_(name_of(progress.stage), progress.done, progress.total); });
      };
    }
    if (!on_text_.is_none()) {
      observer_.on_text = [this](int page, std::string_view text) {
        in_python([&] { on_text_(page, text); });
      };
    }
  }

  template <typename Job, typename Subject>
  auto run(Session& session, Job job, Subject subject) {
    std::optional<decltype(std::invoke(job, session, std::move(subject), options_, observer_))>
        result;
    try {
      const nb::gil_scoped_release release;
      result = std::invoke(job, session, std::move(subject), options_, observer_);
    } catch (...) {
      if (!raised_) throw;
    }
    if (raised_) std::rethrow_exception(std::exchange(raised_, nullptr));
    return std::move(*result);
  }

 private:
  using Clock = std::chrono::steady_clock;

  template <typename Work>
  void in_python(const Work& work) {
    const nb::gil_scoped_acquire acquire;
    try {
      if (!raised_) work();
    } catch (...) {
      raised_ = std::current_exception();
    }
  }

  // Waiting for the GIL at every token would slow the job.
  bool is_cancelled() {
    if (Clock::now() - asked_ > std::chrono::milliseconds(100)) {
      in_python([] {
        if (PyErr_CheckSignals() != 0) throw nb::python_error();
      });
      asked_ = Clock::now();
    }
    return raised_ != nullptr;
  }

  nb::object on_progress_, on_text_;
  jobs::Options options_;
  Observer observer_;
  Clock::time_point asked_ = Clock::now();
  std::exception_ptr raised_;
};

// A TextBatch, with the values that redacting has replaced.
struct Files {
  TextBatch batch;
  bool lists_values = false;
  Pairs values;
};

struct Known {
  explicit Known(const Pairs& pairs) {
    std::vector<Value> list;
    list.reserve(pairs.size());
    for (const auto& [type, text] : pairs) list.push_back({type, text});
    values = std::make_shared<const std::vector<Value>>(std::move(list));
  }
  KnownValues values;
};

using Outcomes = std::vector<std::pair<std::string, std::vector<std::pair<Path, nb::bytes>>>>;

template <auto kJob>
Outcomes run_on_files(Session& session, Files& files, Call& call) {
  if (files.lists_values) {
    files.batch.on_value = [&](const Value& value) {
      files.values.emplace_back(value.type, value.text);
    };
  }
  Outcomes outcomes;
  for (const TextOutcome& outcome : call.run(session, kJob, std::move(files.batch))) {
    auto& [json, results] = outcomes.emplace_back();
    json = jobs::dump(jobs::json_of(outcome));
    for (const MemoryFile& result : outcome.results)
      results.emplace_back(result.name, bytes_of(result.content));
  }
  return outcomes;
}

void bind_files(nb::module_& module) {
  nb::class_<Known>(module, "Known").def(nb::init<const Pairs&>());
  nb::class_<Files>(module, "Files")
      .def(nb::init<>())
      .def(
          "add",
          [](Files& files, const Path& name, const std::optional<nb::bytes>& content,
             const nb::bytes& findings) {
            files.batch.contents.push_back(jobs::in_memory(input_of(name, content)));
            files.batch.contents.back().findings = content_of(findings);
          },
          nb::arg(), nb::arg().none(), nb::arg())
      .def("use_folder",
           [](Files& files, std::vector<Path> inputs, const Path& output,
              const std::string& existing) {
             files.batch.inputs = std::move(inputs);
             files.batch.output_folder = output;
             files.batch.existing =
                 jobs::Options::choose<ExistingOutput>("existing", existing,
                                                       {{"refuse", ExistingOutput::refuse},
                                                        {"overwrite", ExistingOutput::overwrite},
                                                        {"skip", ExistingOutput::skip}});
           })
      .def("use_paths",
           [](Files& files, const std::string& vault, const std::string& report,
              const std::string& findings) {
             files.batch.vault = vault;
             files.batch.report = report;
             files.batch.pages.findings = findings;
           })
      .def("know",
           [](Files& files, const Known& known) { files.batch.known_values = known.values; })
      .def_rw("lists_values", &Files::lists_values)
      .def_ro("values", &Files::values);
}

void bind_session(nb::module_& module) {
  const auto convert = [](Session& session, jobs::Input input, const jobs::Options& options,
                          const Observer& observer) {
    return session.convert(std::move(input), options, observer);
  };
  nb::class_<Session>(module, "Session")
      .def(nb::init<>())
      .def(
          "convert",
          [convert](Session& session, const Path& name, const std::optional<nb::bytes>& content,
                    Call& call) { return call.run(session, convert, input_of(name, content)); },
          nb::arg(), nb::arg().none(), nb::arg())
      .def(
          "ocr",
          [](Session& session, const Path& name, const std::optional<nb::bytes>& content,
             Call& call) {
            const auto pages = call.run(session, &Session::ocr, input_of(name, content));
            return jobs::dump({{"text", jobs::text_of(pages)}, {"pages", jobs::json_of(pages)}});
          },
          nb::arg(), nb::arg().none(), nb::arg())
      .def("extract", [](Session& session, std::string_view text,
                         Call& call) { return call.run(session, &Session::extract, text).json; })
      .def("scan",
           [](Session& session, std::string_view text, Call& call) {
             return jobs::dump(jobs::json_of(call.run(session, &Session::scan, text)));
           })
      .def("convert_files",
           [](Session& session, const Files& files, Call& call) {
             const BatchOptions batch{.inputs = files.batch.inputs,
                                      .output_folder = files.batch.output_folder,
                                      .existing = files.batch.existing,
                                      .report = files.batch.report};
             return jobs::dump(jobs::json_of(call.run(session, &Session::convert_files, batch)));
           })
      .def("extract_files", run_on_files<&Session::extract_files>)
      .def("scan_files", run_on_files<&Session::scan_files>)
      .def("plan_redaction", run_on_files<&Session::plan_redaction>)
      .def("redact_files", run_on_files<&Session::redact_files>)
      .def("restore_files", run_on_files<&Session::restore_files>);
}

void raise_in_python(const std::exception_ptr& exception, void*) {
  try {
    std::rethrow_exception(exception);
  } catch (const Error& error) {
    const nb::object raised =
        nb::module_::import_("hushpage.errors")
            .attr("error_of")(static_cast<int>(error.code()),
                              bytes_of(error.what()).attr("decode")("utf-8", "replace"));
    PyErr_SetObject(raised.type().ptr(), raised.ptr());
  }
}

void bind(nb::module_& module) {
  nb::set_leak_warnings(false);  // The session lives as long as the process.
  nb::register_exception_translator(raise_in_python);
  module.def("version", version);
  module.def("write_file",
             [](const Path& path, const nb::bytes& content, bool overwrites, bool is_private) {
               const AtomicFile file(path, is_private ? Access::owner_only : Access::usual);
               file.append({content.c_str(), content.size()});
               file.commit(overwrites ? IfExists::replace : IfExists::refuse);
             });
  nb::class_<Call>(module, "Call")
      .def(nb::init<const Pairs&, nb::object, nb::object, bool>(), nb::arg(), nb::arg().none(),
           nb::arg().none(), nb::arg());
  nb::class_<Conversion>(module, "Conversion")
      .def(
          "to",
          [](const Conversion& conversion, const std::string& format) {
            return conversion.to(jobs::kFormats.at(format));
          },
          nb::call_guard<nb::gil_scoped_release>())
      .def("pages",
           [](const Conversion& conversion) {
             return jobs::dump(jobs::json_of(conversion.pages()));
           })
      .def("page", &Conversion::page)
      .def("report", &Conversion::report);
  bind_files(module);
  bind_session(module);
}

}  // namespace
}  // namespace hushpage

NB_MODULE(_native, module) { hushpage::bind(module); }  // NOLINT
