#pragma once

// A page's record as the findings file holds it. Only what is named here reaches a redacted
// document, so a link or a second copy of a text cannot.

#include <nlohmann/json_fwd.hpp>

#include "base/scratch_file.h"
#include "sources/pages/page_findings.h"
#include "text/settings_file.h"

namespace hushpage::pages {

/// On one line.
std::string write_record(const PageRecord& record);
/// Refuses one whose parts do not fit together.
PageRecord read_record(const Setting& json);

nlohmann::ordered_json json_of(const Box& box);
nlohmann::ordered_json json_of(const Quad& quad);
/// Exactly `count` numbers, of a size that a page can have.
std::vector<double> read_lengths(const Setting& list, std::size_t count);
Box read_box(const Setting& list);

/// Records that are kept out of memory.
class PageStore {
 public:
  explicit PageStore(ScratchFile& file) : file_(&file) {}

  void add(const PageRecord& record);
  std::size_t size() const { return places_.size(); }
  std::string json(std::size_t index) const {
    return file_->read(places_[index].begin, places_[index].size());
  }
  PageRecord at(std::size_t index) const { return read_record(Setting::parse(json(index))); }

 private:
  ScratchFile* file_;
  std::vector<Range> places_;
};

}  // namespace hushpage::pages
