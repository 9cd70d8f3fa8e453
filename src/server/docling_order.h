#pragma once

// What a request in docling-serve's protocol asks for.

#include "server/service.h"

namespace hushpage::server {

struct Order {
  std::vector<MemoryFile> files;
  jobs::Settings settings;
  bool is_zip = false;
  bool names_languages = false;
  bool is_task = false;     ///< Its client asks for the result later.
  double most_seconds = 0;  ///< For each file; 0 for no limit.
  int newest_schema = 0;    ///< The client reads DoclingDocuments up to 1.N; 0 if it does not say.

  bool is_chunking = false;
  bool includes_raw_text = false, includes_document = false;
};

/// Of a form with files, or of JSON with inline sources.
Order order_of(const Service& service, Call& call, bool is_json, bool is_chunking);

/// A DoclingDocument of ours, as a reader of the schema 1.`minor` takes it.
void lower_schema(Json& document, int minor);

}  // namespace hushpage::server
