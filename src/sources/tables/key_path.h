#pragma once

// What a value is called in a tree of keys: JSON's members, XML's elements, a form's parameters.

#include <string>
#include <string_view>
#include <vector>

#include "sources/tables/cell.h"

namespace hushpage::sources {

class KeyPath {
 public:
  /// Goes into what `key` holds. An item of a list has no key.
  void enter(std::string_view key);
  void leave() { levels_.pop_back(); }

  /// The two nearest keys, such as "customer id", apart from wrappers such as "$date". If they are
  /// no label, a label further out counts for a value that looks like what it announces.
  std::string label_for(std::string_view key, std::string_view value) const;

 private:
  struct Level {
    std::string key, label;
    std::string outer_label;  // The nearest that the rules know.
    pii::Heading outer_heading;
    int distance = 0;  // From that one.
  };

  std::vector<Level> levels_;
};

/// The keys of a pair such as {"name": "Passport", "value": "K4471920"}, in any letter case.
bool is_name_key(std::string_view key);
bool is_value_key(std::string_view key);
/// Such as "columns" or "field": the names under it are not people's.
bool lists_fields(std::string_view key);
/// Whether a pair's name is a label that the rules know, and not a person's name that ends in one.
bool is_known_name(std::string_view name);

/// Whether `word` is one of `words`, which are in lower case, with a space before and after each.
bool is_one_of(std::string_view word, std::string_view words);

}  // namespace hushpage::sources
