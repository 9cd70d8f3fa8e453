#include "capi/boundary.h"

#include <iomanip>
#include <memory>

#include "hushpage/version.h"

namespace hushpage::capi {

hushpage_status guard(hushpage_result** result, const std::function<void(hushpage_result&)>& work) {
  if (result == nullptr) return HUSHPAGE_USAGE_ERROR;
  *result = nullptr;
  try {
    auto own = std::make_unique<hushpage_result>();
    hushpage_status status = HUSHPAGE_INTERNAL_ERROR;
    try {
      work(*own);
      status = own->message.empty() ? HUSHPAGE_OK : own->status_of_message;
    } catch (const Error& error) {
      status = static_cast<hushpage_status>(error.code());
      *own = {.message = error.what()};
    } catch (const std::exception& error) {
      *own = {.message = concat("internal error: ", error.what())};
    }
    *result = own.release();
    return status;
  } catch (...) {
    return HUSHPAGE_INTERNAL_ERROR;
  }
}

std::string_view text_of(const char* text, std::size_t length) {
  return length == 0 ? "" : std::string_view(&required(text, "text"), length);
}

std::string text_of(const float* number) {
  return number == nullptr ? "" : concat(std::setprecision(9), *number);
}

Observer observer_of(const hushpage_callbacks* callbacks) {
  const hushpage_callbacks c = copy_of(callbacks);
  Observer observer;
  if (c.on_progress != nullptr) {
    observer.on_progress = [c](const Progress& progress) {
      c.on_progress(c.context, name_of(progress.stage), progress.done, progress.total);
    };
  }
  if (c.on_text != nullptr) {
    observer.on_text = [c](int page, std::string_view text) {
      c.on_text(c.context, page, text.data(), text.size());
    };
  }
  if (c.is_cancelled != nullptr)
    observer.is_cancelled = [c] { return c.is_cancelled(c.context) != 0; };
  return observer;
}

jobs::Options options_of(std::initializer_list<std::pair<const char*, std::string>> members,
                         const char* const* more) {
  jobs::Options options;
  for (const auto& [name, value] : members) options.add(name, value);
  for (; more != nullptr && *more != nullptr; ++more) {
    const std::string option = *more;
    const std::size_t equals = option.find('=');
    if (equals == std::string::npos)
      fail(ErrorCode::usage, "each of `more` must be NAME=VALUE, such as fast=true");
    options.add(option.substr(0, equals), option.substr(equals + 1));
  }
  return options;
}

jobs::Options options_of(const hushpage_compute* compute) {
  const hushpage_compute c = copy_of(compute);
  return options_of({{"device", text_of(c.device)},
                     {"threads", text_of(c.threads)},
                     {"fast", c.fast != 0 ? "true" : ""}},
                    nullptr);
}

jobs::Options options_of(const hushpage_extract_options* given) {
  const hushpage_extract_options c = copy_of(given);
  return options_of({{"detector", text_of(c.detector)},
                     {"labels", text_of(c.labels)},
                     {"schema", text_of(c.schema)},
                     {"aggregation", text_of(c.aggregation)},
                     {"threshold", text_of(c.threshold)}},
                    c.more);
}

jobs::Settings checked_settings(jobs::Job job, const jobs::Options& options) {
  return jobs::settings_of(job, jobs::accept(job, jobs::kOneFile, options));
}

}  // namespace hushpage::capi

const char* hushpage_version() { return hushpage::version(); }

const char* hushpage_result_message(const hushpage_result* result) {
  return result == nullptr ? "there is not enough memory" : result->message.c_str();
}

const char* hushpage_result_data(const hushpage_result* result, size_t* length) {
  if (length != nullptr) *length = result == nullptr ? 0 : result->data.size();
  return result == nullptr ? "" : result->data.c_str();
}

const char* hushpage_result_details(const hushpage_result* result) {
  return result == nullptr ? "" : result->details.c_str();
}

const char* hushpage_result_mapping(const hushpage_result* result) {
  return result == nullptr ? "" : result->mapping.c_str();
}

void hushpage_result_free(hushpage_result* result) { delete result; }
