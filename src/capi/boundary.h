#pragma once

// What every function of the C API does on the way in and on the way out.

#include <algorithm>
#include <cstring>
#include <functional>
#include <string>

#include "base/fail.h"
#include "hushpage/hushpage.h"
#include "hushpage/progress.h"
#include "jobs/settings.h"

struct hushpage_result {  // NOLINT(readability-identifier-naming)
  std::string data, details, mapping, message;
  hushpage_status status_of_message = HUSHPAGE_PARTIAL;
};

namespace hushpage::capi {

/// `work` fills the result. A message that it leaves there gives the call its `status_of_message`.
hushpage_status guard(hushpage_result** result, const std::function<void(hushpage_result&)>& work);

/// The same without allocating for the closure, which could throw.
template <typename Work>
hushpage_status guarded(hushpage_result** result, const Work& work) noexcept {
  return guard(result, std::cref(work));
}

/// A struct of any release, as this release has it.
template <typename Struct>
Struct copy_of(const Struct* given) {
  constexpr std::size_t kLargest = 4096;
  Struct copy{};
  if (given == nullptr) return copy;
  const auto* bytes = reinterpret_cast<const char*>(given);
  std::size_t size = 0;
  std::memcpy(&size, bytes, sizeof size);
  if (size < sizeof size || size > kLargest)
    fail(ErrorCode::usage, "a struct's size is not set. Make it with HUSHPAGE_INIT.");
  const std::size_t known = std::min(size, sizeof copy);
  if (std::any_of(bytes + known, bytes + size, [](char byte) { return byte != 0; }))
    fail(ErrorCode::usage, "a struct has an option that needs a newer hushpage");
  std::memcpy(&copy, bytes, known);
  return copy;
}

template <typename Object>
Object& required(Object* pointer, const char* name) {
  if (pointer == nullptr) fail(ErrorCode::usage, "`", name, "` is NULL");
  return *pointer;
}

inline std::string text_of(const char* text) { return text == nullptr ? "" : text; }
std::string_view text_of(const char* text, std::size_t length);
/// 0 and NULL are no value.
inline std::string text_of(std::int64_t number) { return number == 0 ? "" : concat(number); }
std::string text_of(const float* number);

Observer observer_of(const hushpage_callbacks* callbacks);

/// A struct's members by their options' names, and its `more`.
jobs::Options options_of(std::initializer_list<std::pair<const char*, std::string>> members,
                         const char* const* more);
jobs::Options options_of(const hushpage_compute* compute);
jobs::Options options_of(const hushpage_extract_options* given);
jobs::Settings checked_settings(jobs::Job job, const jobs::Options& options);

}  // namespace hushpage::capi
