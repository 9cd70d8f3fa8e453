#pragma once

// The data under pii/rules, which the build embeds. docs/rules.md describes it.

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "pii/lexicon/lexicon.h"
#include "pii/recognizers/patterns.h"

namespace hushpage::pii {

/// The content of each file, by its path under pii/rules.
const std::map<std::string_view, std::string_view>& rule_files();

struct TypeRule {
  std::string name;
  Shape shape = Shape::text;
  /// What GLiNER2 is asked for.
  std::vector<std::string> questions;
};

class Rules {
 public:
  /// Read at the first use.
  static const Rules& built_in();

  const std::vector<TypeRule>& types() const { return types_; }
  Shape shape_of(TypeId type) const;
  const Lexicon& lexicon() const { return lexicon_; }
  const PatternSet& patterns() const { return patterns_; }
  /// A label that we do not know is TypeId::personal, so that it goes rather than stays.
  TypeId type_of_detector_label(std::string_view label) const;

  TypeId type_named(const std::string& name) const;

 private:
  Rules();
  std::vector<TypeRule> read_types();
  std::vector<PatternRule> read_patterns() const;
  void read_language(std::string_view json);

  std::map<std::string, TypeId> detector_labels_;
  std::vector<TypeRule> types_;
  PatternSet patterns_;
  Lexicon lexicon_;
};

}  // namespace hushpage::pii
