#pragma once

#include <string>
#include <vector>

#include "sources/registry.h"
#include "text/json_writer.h"

namespace hushpage::sources {

/// Writes version 2 of the findings file, as the findings come.
class FindingsList {
 public:
  FindingsList(const File& file, const Context& context, bool is_one_line, Result& result);

  /// Takes each part that is on no page. `path` names the nested file that it is of, if any.
  void add(const Part& part, const Decision& decision, const std::string& path = "");
  /// The version 1 findings of a nested PDF or picture, on one line.
  void add_pages(const Input& findings, const Input& file, const std::string& path);
  void finish();

 private:
  const pii::Policy& policy_;
  bool lists_text_;
  JsonWriter::Layout layout_;
  JsonWriter json_;
  std::size_t parts_ = 0;
  std::vector<std::size_t> foreign_parts_;
  ScratchFile scratch_;
  std::vector<Input> pages_, shown_;
};

}  // namespace hushpage::sources
