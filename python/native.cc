// The jobs for hushpage/_session.py. Options go in by name, and results come back as JSON.

#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <chrono>

#include "base/atomic_file.h"
#include "hushpage/restorer.h"
#include "hushpage/version.h"
#include "jobs/input_files.h"
#include "jobs/names.h"
#include "jobs/results.h"
#include "jobs/session.h"
#include "text/unicode.h"

namespace hushpage {
namespace {

namespace nb = nanobind;
using Path = std::filesystem::path;
using Pairs = std::vector<std::pair<std::string, std::string>>;
using RawPairs = std::vector<std::pair<std::string, nb::bytes>>;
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
  Call(const std::string& job_name, const std::string& front_end, const RawPairs& options,
       nb::object on_progress, nb::object on_text)
      : job(jobs::kJobs.at(job_name)),
        on_progress_(std::move(on_progress)),
        on_text_(std::move(on_text)) {
    jobs::Options given;
    for (const auto& [name, value] : options) given.add(name, content_of(value));
    settings = jobs::settings_of(job, jobs::accept(job, jobs::kFrontEnds.at(front_end), given));
    observer_.is_cancelled = [this] { return is_cancelled(); };
    observer_.accepts_licence = [this](std::string_view) { return settings.accepts_licence; };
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

  template <typename Work>
  auto run(const Work& work) {
    std::optional<decltype(work(observer_))> result;
    try {
      const nb::gil_scoped_release release;
      result = work(observer_);
    } catch (...) {
      if (!raised_) throw;
    }
    if (raised_) std::rethrow_exception(std::exchange(raised_, nullptr));
    return std::move(*result);
  }

  const jobs::Job job;
  jobs::Settings settings;
  Pairs values;  // Those that redacting has replaced, if they were asked for.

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
  Observer observer_;
  Clock::time_point asked_ = Clock::now();
  std::exception_ptr raised_;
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

Outcomes for_python(const std::vector<FileOutcome>& outcomes) {
  Outcomes all;
  for (const FileOutcome& outcome : outcomes) {
    auto& [json, results] = all.emplace_back();
    json = jobs::dump(jobs::json_of(outcome));
    for (const MemoryFile& result : outcome.results)
      results.emplace_back(result.name, bytes_of(result.content));
  }
  return all;
}

void bind_call(nb::module_& module) {
  nb::class_<Known>(module, "Known").def(nb::init<const Pairs&>());
  nb::class_<Call>(module, "Call")
      .def(nb::init<const std::string&, const std::string&, const RawPairs&, nb::object,
                    nb::object>(),
           nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg().none())
      .def(
          "add_file",
          [](Call& call, const Path& name, const std::optional<nb::bytes>& content,
             const nb::bytes& findings) {
            call.settings.batch.contents.push_back(jobs::in_memory(input_of(name, content)));
            call.settings.batch.contents.back().findings = content_of(findings);
          },
          nb::arg(), nb::arg().none(), nb::arg())
      .def("use_inputs",
           [](Call& call, const std::vector<Path>& inputs, const Path& root) {
             call.settings.batch.root = root;
             call.settings.batch.inputs = call.settings.convert.inputs = inputs;
           })
      .def("know",
           [](Call& call, const Known& known) { call.settings.batch.known_values = known.values; })
      .def("list_values",
           [](Call& call) {
             call.settings.batch.on_value = [&call](const Value& value) {
               call.values.emplace_back(value.type, value.text);
             };
           })
      .def_ro("values", &Call::values);
}

Conversion convert(Session& session, Call& call, const Path& name,
                   const std::optional<nb::bytes>& content) {
  jobs::Input input = input_of(name, content);
  return call.run([&](const Observer& observer) {
    return session.convert(std::move(input), call.settings, observer);
  });
}

std::string ocr(Session& session, Call& call, const Path& name,
                const std::optional<nb::bytes>& content) {
  jobs::Input input = input_of(name, content);
  const std::vector<Transcript> pages = call.run([&](const Observer& observer) {
    return session.ocr(std::move(input), call.settings, observer);
  });
  return jobs::dump({{"text", jobs::text_of(pages)}, {"pages", jobs::json_of(pages)}});
}

std::string extract(Session& session, Call& call, std::string_view text) {
  return call.run([&](const Observer& observer) {
    return session.extractor(call.settings)->extract(text, call.settings.extract, observer).json;
  });
}

std::string scan(Session& session, Call& call, std::string_view text) {
  return call.run([&](const Observer& observer) {
    return jobs::dump(jobs::json_of(session.scan(text, call.settings, observer)));
  });
}

std::string mask(Session& session, Call& call, const std::vector<std::string>& texts,
                 std::string_view mapping) {
  return call.run([&](const Observer& observer) {
    const Masked masked = session.redactor(call.settings)->mask(texts, mapping, observer);
    return jobs::dump({{"texts", masked.texts},
                       {"mapping", masked.mapping},
                       {"flags", jobs::json_of(masked.flags)}});
  });
}

Outcomes run(Session& session, Call& call) {
  return for_python(call.run(
      [&](const Observer& observer) { return session.run(call.job, call.settings, observer); }));
}

Outcomes plan(Session& session, Call& call) {
  return for_python(call.run([&](const Observer&) {
    session.redactor(call.settings);  // A wrong policy is refused now.
    return plan_redaction(call.settings.batch);
  }));
}

// What the environment says of the options that are not among `given`, under any of their names.
Pairs from_environment(const std::string& job_name, const std::vector<std::string>& given) {
  const jobs::Job job = jobs::kJobs.at(job_name);
  const jobs::Options found = jobs::from_environment(job);
  Pairs pairs;
  for (const jobs::OptionSpec* option : jobs::options_of(job, jobs::kOneFile)) {
    const auto& names = option->names;
    if (found.has(option->name()) && std::ranges::find_first_of(names, given) == names.end())
      pairs.emplace_back(option->name(), found.text(option->name()));
  }
  return pairs;
}

// The files that a job would read in `folder`, and with why not, the subfolders that it could not.
std::vector<std::pair<Path, std::string>> list_folder(const Path& folder, const Path& output) {
  std::vector<std::pair<Path, std::string>> files;
  for (const InputFile& file :
       list_inputs({folder}, {.output_folder = output, .is_result = is_conversion}))
    files.emplace_back(file.path, file.error ? valid_utf8(file.error->what()) : "");
  return files;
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
  module.def("from_environment", from_environment);
  module.def("list_folder", list_folder);
  nb::class_<Conversion>(module, "Conversion")
      .def(
          "to",
          [](const Conversion& conversion, const std::string& format) {
            return conversion.to(jobs::kFormats.at(format));
          },
          nb::call_guard<nb::gil_scoped_release>())
      .def("pdf",
           [](const Conversion& conversion) {
             const std::string pdf = conversion.to(Format::pdf);
             return nb::bytes(pdf.data(), pdf.size());
           })
      .def("pages",
           [](const Conversion& conversion) {
             return jobs::dump(jobs::json_of(conversion.pages()));
           })
      .def("attachments", &Conversion::attachments)
      .def("page", &Conversion::page)
      .def("report", &Conversion::report);
  nb::class_<Restorer>(module, "Restorer")
      .def(nb::init<std::string_view>())
      .def("add", &Restorer::add)
      .def("unknown", &Restorer::unknown);
  module.def("describe_unknown", describe_unknown);
  bind_call(module);
  nb::class_<Session>(module, "Session")
      .def(nb::init<>())
      .def("convert", convert, nb::arg(), nb::arg(), nb::arg().none())
      .def("ocr", ocr, nb::arg(), nb::arg(), nb::arg().none())
      .def("extract", extract)
      .def("scan", scan)
      .def("mask", mask)
      .def("run", run)
      .def("plan_redaction", plan);
}

}  // namespace
}  // namespace hushpage

NB_MODULE(_native, module) { hushpage::bind(module); }  // NOLINT
