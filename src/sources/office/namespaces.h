#pragma once

// The XML namespaces that a result may have.

#include <span>
#include <string>
#include <string_view>

namespace hushpage::office {

struct Namespace {
  std::string uri(bool is_strict) const;

  std::string_view prefix;  ///< Empty for a workbook's own, and for the package's.
  std::string_view usual_uri;
  std::string_view strict_end = {};  ///< Of its name in ISO 29500 Strict, if that differs.
  bool is_ignorable = false;         ///< An older program may pass over it.
};

inline constexpr Namespace kNoNamespace{};
inline constexpr std::string_view kRelationsUri =
    "http://schemas.openxmlformats.org/package/2006/relationships";
inline constexpr std::string_view kContentTypesUri =
    "http://schemas.openxmlformats.org/package/2006/content-types";

std::span<const Namespace> namespaces();

/// Null if it is not allowed.
const Namespace* namespace_of(std::string_view uri);

}  // namespace hushpage::office
