#include "jobs/session.h"

#include "capi/boundary.h"
#include "jobs/names.h"
#include "jobs/results.h"

using namespace hushpage;
using namespace hushpage::capi;

struct hushpage_session {  // NOLINT(readability-identifier-naming)
  jobs::Options compute;
  jobs::Session jobs;
};

namespace {

jobs::Input input_of(const hushpage_input* given) {
  const hushpage_input input = copy_of(&required(given, "input"));
  if (input.data == nullptr) return std::filesystem::path(&required(input.path, "path"));
  return MemoryFile{input.path == nullptr ? "input" : input.path,
                    {static_cast<const char*>(input.data), input.length}};
}

using NamedTexts = std::initializer_list<std::pair<const char*, const char*>>;

jobs::Options options_of(hushpage_session* session, NamedTexts texts) {
  jobs::Options options = required(session, "session").compute;
  for (const auto& [name, text] : texts) options.add(name, text_of(text));
  if (options.list("to").size() > 1) fail(ErrorCode::usage, "`to` takes one format");
  return options;
}

jobs::Options options_of(hushpage_session* session, const hushpage_read_options* given) {
  const hushpage_read_options c = copy_of(given);
  return options_of(session, {{"reader", c.reader},
                              {"lang", c.lang},
                              {"password", c.password},
                              {"geometry", c.geometry},
                              {"to", c.to},
                              {"pages", c.pages},
                              {"prompt", c.prompt},
                              {"pictures", c.pictures},
                              {"max_tokens", text_of(c.max_tokens).c_str()},
                              {"raw", c.raw != 0 ? "true" : ""}});
}

jobs::Options options_of(hushpage_session* session, const hushpage_redact_options& c) {
  return options_of(session, {{"detector", c.detector},
                              {"policy", c.policy},
                              {"labels", c.labels},
                              {"operator", c.operators},
                              {"threshold", text_of(c.threshold).c_str()},
                              {"reader", c.reader},
                              {"lang", c.lang},
                              {"password", c.password},
                              {"format", c.format},
                              {"encoding", c.encoding},
                              {"field", c.field},
                              {"passphrase", c.passphrase},
                              {"to", c.to},
                              {"pictures", c.pictures},
                              {"bar_label", c.bar_label},
                              {"dpi", text_of(static_cast<std::int64_t>(c.dpi)).c_str()}});
}

void note_if_incomplete(const PageReport& page, hushpage_result& out) {
  if (page.status != PageStatus::complete && out.message.empty())
    out.message = concat("page ", page.number, " is incomplete: ", page.problem);
}

template <typename Job>
hushpage_status run_on_file(hushpage_session* session, const hushpage_input* input,
                            const hushpage_redact_options* options,
                            const hushpage_callbacks* callbacks, hushpage_result** result,
                            const Job& job) {
  return guarded(result, [&](hushpage_result& out) {
    const hushpage_redact_options given = copy_of(options);
    const jobs::Options named = options_of(session, given);
    TextBatch batch{.vault = text_of(given.vault), .contents = {jobs::in_memory(input_of(input))}};
    batch.contents[0].findings = text_of(given.findings);
    TextOutcome outcome = std::move(
        std::invoke(job, session->jobs, std::move(batch), named, observer_of(callbacks)).at(0));
    if (outcome.error) throw Error(*outcome.error);
    out.details = jobs::dump(jobs::json_of(outcome));
    out.data = std::move(outcome.results.at(0).content);
    for (const PageReport& page : outcome.incomplete_pages) note_if_incomplete(page, out);
  });
}

}  // namespace

hushpage_status hushpage_session_open(const hushpage_compute* compute, hushpage_session** session,
                                      hushpage_result** result) {
  return guarded(result, [&](hushpage_result&) {
    required(session, "session") = nullptr;
    const jobs::Options options = capi::options_of(compute);
    jobs::compute_of(options);  // A wrong value is refused now.
    *session = new hushpage_session{options};
  });
}

void hushpage_session_close(hushpage_session* session) { delete session; }

hushpage_status hushpage_convert(hushpage_session* session, const hushpage_input* input,
                                 const hushpage_read_options* options,
                                 const hushpage_callbacks* callbacks, hushpage_result** result) {
  return guarded(result, [&](hushpage_result& out) {
    const jobs::Options named = options_of(session, options);
    const Format format = jobs::formats_of(named).front();
    const Conversion conversion =
        session->jobs.convert(input_of(input), named, observer_of(callbacks));
    out.data = conversion.to(format);
    out.details = jobs::dump({{"pages", jobs::json_of(conversion.pages())}});
    for (const PageReport& page : conversion.pages()) note_if_incomplete(page, out);
  });
}

hushpage_status hushpage_ocr(hushpage_session* session, const hushpage_input* input,
                             const hushpage_read_options* options,
                             const hushpage_callbacks* callbacks, hushpage_result** result) {
  return guarded(result, [&](hushpage_result& out) {
    const jobs::Options named = options_of(session, options);
    const std::vector<Transcript> pages =
        session->jobs.ocr(input_of(input), named, observer_of(callbacks));
    out.data = jobs::text_of(pages);
    out.details = jobs::dump({{"pages", jobs::json_of(pages)}});
    for (const Transcript& transcript : pages) note_if_incomplete(transcript.page, out);
  });
}

hushpage_status hushpage_extract(hushpage_session* session, const char* text, size_t length,
                                 const hushpage_extract_options* options,
                                 const hushpage_callbacks* callbacks, hushpage_result** result) {
  return guarded(result, [&](hushpage_result& out) {
    jobs::Options named = required(session, "session").compute;
    add_options(options, named);
    out.data = session->jobs.extract(text_of(text, length), named, observer_of(callbacks)).json;
  });
}

hushpage_status hushpage_scan(hushpage_session* session, const hushpage_input* input,
                              const hushpage_redact_options* options,
                              const hushpage_callbacks* callbacks, hushpage_result** result) {
  return run_on_file(session, input, options, callbacks, result, &jobs::Session::scan_files);
}

hushpage_status hushpage_redact(hushpage_session* session, const hushpage_input* input,
                                const hushpage_redact_options* options,
                                const hushpage_callbacks* callbacks, hushpage_result** result) {
  return run_on_file(session, input, options, callbacks, result, &jobs::Session::redact_files);
}

hushpage_status hushpage_restore(hushpage_session* session, const hushpage_input* input,
                                 const hushpage_redact_options* options,
                                 const hushpage_callbacks* callbacks, hushpage_result** result) {
  return run_on_file(session, input, options, callbacks, result, &jobs::Session::restore_files);
}
