#pragma once

// What is covered without having been read, and what a person should look at.

#include "evidence/barcodes.h"
#include "pii/policy.h"
#include "sources/pages/page_field.h"
#include "sources/pages/page_findings.h"

namespace hushpage::pages {

inline constexpr const char* kBarcodeType = "barcode";
inline constexpr const char* kUnreadType = "unread";
inline constexpr const char* kFaceType = "face";
inline constexpr const char* kSignatureType = "signature";

struct PageFlags {
  std::vector<Finding> findings;
  std::vector<Flag> flags;
};

PageFlags flags_of(const PageRecord& record, const evidence::Evidence& evidence,
                   const evidence::Barcodes& barcodes, const std::vector<Quad>& faces,
                   const std::vector<PageField>& fields, const pii::Policy& policy);

}  // namespace hushpage::pages
