#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hushpage::gliner2 {

/// An entity's label, a record's field, the head or tail of a relation, or a class.
struct Field {
  std::string name;
  std::optional<std::string> description;
  std::optional<float> threshold;
  bool is_single = false;  ///< The package's dtype "str".
  std::vector<std::string> choices;
};

/// In the order in which they enter the prompt.
enum class Task { record, entities, relation, classification };

struct Group {
  Task task = Task::entities;
  std::string name = "entities";
  std::string instruction;
  std::vector<Field> fields;

  // For a classification only.
  std::vector<std::pair<std::string, std::string>> examples;
  bool is_multi_label = false;
  bool uses_sigmoid = false;
  float class_threshold = 0.5;
  std::size_t top_k = 0;  ///< 0 for all.

  /// The name, with the instruction if there is one.
  std::string title() const { return instruction.empty() ? name : name + ": " + instruction; }
};

/// Sorted by task.
using Schema = std::vector<Group>;

/// Reads the JSON that the package's `Schema.from_json` reads.
Schema parse_schema(std::string_view json);

/// Adds entity labels; one that is there already is replaced.
void add_entities(Schema& schema, const std::vector<Field>& labels);

}  // namespace hushpage::gliner2
