#include "jobs/session.h"

#include "capi/boundary.h"
#include "hushpage/restorer.h"
#include "jobs/results.h"

using namespace hushpage;
using namespace hushpage::capi;

struct hushpage_session {  // NOLINT(readability-identifier-naming)
  jobs::Options compute;
  jobs::Session engines;
};

struct hushpage_restorer {  // NOLINT(readability-identifier-naming)
  Restorer answer;
  bool is_strict;
};

namespace {

jobs::Input input_of(const hushpage_input* given) {
  const hushpage_input input = copy_of(&required(given, "input"));
  if (input.data == nullptr) return std::filesystem::path(&required(input.path, "path"));
  return MemoryFile{input.path == nullptr ? "input" : input.path,
                    {static_cast<const char*>(input.data), input.length}};
}

jobs::Options job_options_of(const hushpage_read_options* given) {
  const hushpage_read_options c = copy_of(given);
  return capi::options_of({{"reader", text_of(c.reader)},
                           {"lang", text_of(c.lang)},
                           {"password", text_of(c.password)},
                           {"geometry", text_of(c.geometry)},
                           {"to", text_of(c.to)},
                           {"pages", text_of(c.pages)},
                           {"prompt", text_of(c.prompt)},
                           {"pictures", text_of(c.pictures)},
                           {"max_tokens", text_of(c.max_tokens)},
                           {"raw", c.raw != 0 ? "true" : ""}},
                          c.more);
}

jobs::Options job_options_of(const hushpage_redact_options& c, jobs::Job job) {
  return capi::options_of({{"detector", text_of(c.detector)},
                           {"policy", text_of(c.policy)},
                           {"labels", text_of(c.labels)},
                           {"operator", text_of(c.operators)},
                           {"threshold", text_of(c.threshold)},
                           {"reader", text_of(c.reader)},
                           {"lang", text_of(c.lang)},
                           {"password", text_of(c.password)},
                           {"format", text_of(c.format)},
                           {"encoding", text_of(c.encoding)},
                           {"field", text_of(c.field)},
                           {"passphrase", text_of(c.passphrase)},
                           {"to", text_of(c.to)},
                           {"pictures", text_of(c.pictures)},
                           {"bar_label", text_of(c.bar_label)},
                           // So that one struct can serve a scan and then the redaction.
                           {"vault", job == jobs::kScan ? "" : text_of(c.vault)},
                           {"dpi", text_of(static_cast<std::int64_t>(c.dpi))}},
                          c.more);
}

// One call of a session's job.
struct Call {
  Call(hushpage_session* session, jobs::Job job, jobs::Options options,
       const hushpage_callbacks* callbacks)
      : observer(observer_of(callbacks)) {
    options = jobs::accept(job, jobs::kOneFile, options);
    if (options.all("to").size() > 1) fail(ErrorCode::usage, "`to` takes one format");
    options.inherit(required(session, "session").compute);
    settings = jobs::settings_of(job, options);
    observer.accepts_licence = [accepts = settings.accepts_licence](std::string_view) {
      return accepts;
    };
  }

  jobs::Settings settings;
  Observer observer;
};

void note_if_incomplete(const PageReport& page, hushpage_result& out) {
  if (page.status != PageStatus::complete && out.message.empty())
    out.message = concat("page ", page.number, " is incomplete: ", page.problem);
}

void note_gravest_flag(const std::vector<ReviewFlag>& flags, hushpage_result& out) {
  if (flags.empty() || !out.message.empty()) return;
  const auto weight = [](const ReviewFlag& flag) { return kind_of(flag.reason).weight; };
  const FlagKind& gravest = kind_of(std::ranges::max(flags, {}, weight).reason);
  if (gravest.weight == FlagWeight::advice) return;
  out.message = concat("a person should look: ", gravest.words);
  if (gravest.weight == FlagWeight::doubt) out.status_of_message = HUSHPAGE_NEEDS_A_LOOK;
}

hushpage_status run_on_file(hushpage_session* session, const hushpage_input* input,
                            const hushpage_redact_options* options,
                            const hushpage_callbacks* callbacks, hushpage_result** result,
                            jobs::Job job) {
  return guarded(result, [&](hushpage_result& out) {
    const hushpage_redact_options given = copy_of(options);
    Call call(session, job, job_options_of(given, job), callbacks);
    call.settings.batch.contents.push_back(jobs::in_memory(input_of(input)));
    call.settings.batch.contents[0].findings = text_of(given.findings);
    FileOutcome outcome = std::move(session->engines.run(job, call.settings, call.observer).at(0));
    if (outcome.error) throw Error(*outcome.error);
    out.details = jobs::dump(jobs::json_of(outcome));
    out.data = std::move(outcome.results.at(0).content);
    for (const PageReport& page : outcome.incomplete_pages) note_if_incomplete(page, out);
    note_gravest_flag(outcome.flags, out);
  });
}

}  // namespace

hushpage_status hushpage_session_open(const hushpage_compute* compute, hushpage_session** session,
                                      hushpage_result** result) {
  return guarded(result, [&](hushpage_result&) {
    required(session, "session") = nullptr;
    *session = new hushpage_session{
        jobs::accept(jobs::kSession, jobs::kOneFile, capi::options_of(compute))};
  });
}

void hushpage_session_close(hushpage_session* session) { delete session; }

hushpage_status hushpage_convert(hushpage_session* session, const hushpage_input* input,
                                 const hushpage_read_options* options,
                                 const hushpage_callbacks* callbacks, hushpage_result** result) {
  return guarded(result, [&](hushpage_result& out) {
    const Call call(session, jobs::kConvert, job_options_of(options), callbacks);
    const Conversion conversion =
        session->engines.convert(input_of(input), call.settings, call.observer);
    out.data = conversion.to(call.settings.convert.formats.front());
    out.details = jobs::dump({{"pages", jobs::json_of(conversion.pages())},
                              {"dropped_attachments", conversion.attachments()}});
    for (const PageReport& page : conversion.pages()) note_if_incomplete(page, out);
    if (!conversion.attachments().empty())
      note_gravest_flag({{FlagReason::dropped_attachment}}, out);
  });
}

hushpage_status hushpage_ocr(hushpage_session* session, const hushpage_input* input,
                             const hushpage_read_options* options,
                             const hushpage_callbacks* callbacks, hushpage_result** result) {
  return guarded(result, [&](hushpage_result& out) {
    const Call call(session, jobs::kOcr, job_options_of(options), callbacks);
    const std::vector<Transcript> pages =
        session->engines.ocr(input_of(input), call.settings, call.observer);
    out.data = jobs::text_of(pages);
    out.details = jobs::dump({{"pages", jobs::json_of(pages)}});
    for (const Transcript& transcript : pages) note_if_incomplete(transcript.page, out);
  });
}

hushpage_status hushpage_extract(hushpage_session* session, const char* text, size_t length,
                                 const hushpage_extract_options* options,
                                 const hushpage_callbacks* callbacks, hushpage_result** result) {
  return guarded(result, [&](hushpage_result& out) {
    const Call call(session, jobs::kExtractText, capi::options_of(options), callbacks);
    out.data = session->engines.extractor(call.settings)
                   ->extract(text_of(text, length), call.settings.extract, call.observer)
                   .json;
  });
}

hushpage_status hushpage_scan(hushpage_session* session, const hushpage_input* input,
                              const hushpage_redact_options* options,
                              const hushpage_callbacks* callbacks, hushpage_result** result) {
  return run_on_file(session, input, options, callbacks, result, jobs::kScan);
}

hushpage_status hushpage_redact(hushpage_session* session, const hushpage_input* input,
                                const hushpage_redact_options* options,
                                const hushpage_callbacks* callbacks, hushpage_result** result) {
  return run_on_file(session, input, options, callbacks, result, jobs::kRedact);
}

hushpage_status hushpage_restore(hushpage_session* session, const hushpage_input* input,
                                 const hushpage_redact_options* options,
                                 const hushpage_callbacks* callbacks, hushpage_result** result) {
  return run_on_file(session, input, options, callbacks, result, jobs::kRestore);
}

hushpage_status hushpage_mask(hushpage_session* session, const char* text, size_t length,
                              const char* mapping, const hushpage_redact_options* options,
                              const hushpage_callbacks* callbacks, hushpage_result** result) {
  return guarded(result, [&](hushpage_result& out) {
    const hushpage_redact_options given = copy_of(options);
    if (given.findings != nullptr) fail(ErrorCode::usage, "findings are for hushpage_redact");
    const Call call(session, jobs::kMask, job_options_of(given, jobs::kMask), callbacks);
    Masked masked =
        session->engines.redactor(call.settings)
            ->mask(std::array{std::string(text_of(text, length))}, text_of(mapping), call.observer);
    out.data = std::move(masked.texts.front());
    out.mapping = std::move(masked.mapping);
    out.details = jobs::dump({{"flags", jobs::json_of(masked.flags)}});
    note_gravest_flag(masked.flags, out);
  });
}

hushpage_status hushpage_restorer_open(const char* mapping, int strict,
                                       hushpage_restorer** restorer, hushpage_result** result) {
  return guarded(result, [&](hushpage_result&) {
    required(restorer, "restorer") = nullptr;
    *restorer = new hushpage_restorer{Restorer(&required(mapping, "mapping")), strict != 0};
  });
}

hushpage_status hushpage_restorer_add(hushpage_restorer* restorer, const char* text, size_t length,
                                      int is_last, hushpage_result** result) {
  return guarded(result, [&](hushpage_result& out) {
    Restorer& answer = required(restorer, "restorer").answer;
    out.data = answer.add(text_of(text, length), is_last != 0);
    const std::vector<std::string> unknown = answer.unknown();
    out.details = jobs::dump({{"unknown", unknown}});
    if (is_last == 0 || !restorer->is_strict || unknown.empty()) return;
    out.message = describe_unknown(unknown);
    out.status_of_message = HUSHPAGE_NEEDS_A_LOOK;
  });
}

void hushpage_restorer_close(hushpage_restorer* restorer) { delete restorer; }
