#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "document/document.h"
#include "hub/resolve.h"
#include "image/image.h"

namespace hushpage {

struct ReadOptions {
  std::string prompt = "page";
  std::size_t max_tokens = 0;  ///< 0 for the reader's own limit.
  bool raw = false;
};

/// Turns a page's pixels into blocks. Immutable: threads may share one.
class Reader {
 public:
  virtual ~Reader() = default;
  /// `page` comes with its number and size, and gets its blocks and status.
  virtual void read(const Image& pixels, const ReadOptions& options, const Observer& observer,
                    Page& page) const = 0;
};

/// Refuses a prompt that no reader takes, without loading one.
void check_prompt(const std::string& prompt);

/// What the hub must supply for a reader.
hub::Needs reader_needs();

std::unique_ptr<Reader> load_reader(const std::filesystem::path& checkpoint, int threads);

}  // namespace hushpage
