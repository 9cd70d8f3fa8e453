#include "models/gliner2/schema.h"

#include <algorithm>
#include <set>

#include "base/fail.h"
#include "text/settings_file.h"
#include "text/unicode.h"

namespace hushpage::gliner2 {
namespace {

void read_details(const Setting& details, Field& field) {
  if (details["description"]) field.description = details["description"].text();
  if (details["threshold"]) field.threshold = details["threshold"].fraction();
  if (details["dtype"]) field.is_single = details["dtype"].one_of({"list", "str"}) == 1;
  field.choices = details["choices"].texts();
}

void check_names(const Setting& place, const std::vector<Field>& fields) {
  if (fields.empty()) place.reject("is empty");
  std::set<std::string_view> names;
  for (const Field& field : fields) {
    if (trim(field.name).empty()) place.reject("has an empty name");
    if (!names.insert(field.name).second) place.reject(concat("has \"", field.name, "\" twice"));
  }
}

// A list of names, or names with their descriptions or details.
std::vector<Field> read_named(const Setting& list, std::initializer_list<std::string_view> keys) {
  std::vector<Field> fields;
  for (const Setting& item : list.items()) {
    Field& field = fields.emplace_back(Field{list.is_object() ? item.key() : item.text()});
    if (item.is_object()) {
      item.allow_only(keys);
      read_details(item, field);
    } else if (list.is_object()) {
      field.description = item.text();
    }
  }
  check_names(list, fields);
  return fields;
}

// The package takes the keys after "fields" and "choices" too, but for another architecture.
Group read_record(const Setting& record) {
  record.allow_only({"fields", "mode", "anchor", "occurrence_policy"});
  Group group{Task::record, record.key()};
  for (const Setting& item : record["fields"].items()) {
    item.allow_only(
        {"name", "dtype", "description", "threshold", "choices", "cardinality", "exclusive"});
    Field& field = group.fields.emplace_back(Field{item["name"].text()});
    read_details(item, field);
    if (field.description == "") field.description.reset();
  }
  check_names(record["fields"], group.fields);
  return group;
}

Group read_classification(const Setting& task) {
  task.allow_only({"task", "labels", "multi_label", "cls_threshold", "top_k", "class_act", "prompt",
                   "examples"});
  Group group{Task::classification, task["task"].text()};
  group.fields = read_named(task["labels"], {});
  if (task["prompt"]) group.instruction = task["prompt"].text();
  group.is_multi_label = task["multi_label"] && task["multi_label"].flag();
  const std::size_t activation =
      task["class_act"] ? task["class_act"].one_of({"auto", "sigmoid", "softmax"}) : 0;
  group.uses_sigmoid = activation == 0 ? group.is_multi_label : activation == 1;
  if (task["cls_threshold"]) group.class_threshold = task["cls_threshold"].fraction();
  if (task["top_k"]) group.top_k = task["top_k"].count();
  for (const Setting& example : task["examples"].items()) {
    const std::vector<std::string> pair = example.texts();
    if (pair.size() != 2) example.reject("must be a text and its label");
    group.examples.emplace_back(pair[0], pair[1]);
  }
  return group;
}

}  // namespace

void add_entities(Schema& schema, const std::vector<Field>& labels) {
  if (labels.empty()) return;
  auto group = std::ranges::lower_bound(schema, Task::entities, {}, &Group::task);
  if (group == schema.end() || group->task != Task::entities) group = schema.emplace(group);
  for (const Field& label : labels) {
    if (trim(label.name).empty()) fail(ErrorCode::usage, "a label is empty");
    const auto known = std::ranges::find(group->fields, label.name, &Field::name);
    (known != group->fields.end() ? *known : group->fields.emplace_back()) = label;
  }
}

Schema parse_schema(std::string_view json) {
  const Setting root = Setting::parse(json);
  root.allow_only({"entities", "structures", "relations", "classifications"});
  Schema schema;
  for (const Setting& record : root["structures"].members()) schema.push_back(read_record(record));
  if (root["entities"]) {
    add_entities(schema, read_named(root["entities"], {"description", "dtype", "threshold"}));
  }
  if (root["relations"]) {
    for (const Field& relation : read_named(root["relations"], {"description", "threshold"})) {
      const std::string description = relation.description.value_or("");
      // The package loses a described relation's own threshold.
      const auto threshold = description.empty() ? relation.threshold : std::nullopt;
      schema.push_back({Task::relation,
                        relation.name,
                        description,
                        {{"head", {}, threshold, true}, {"tail", {}, threshold, true}}});
    }
  }
  for (const Setting& task : root["classifications"].items()) {
    schema.push_back(read_classification(task));
  }
  if (schema.empty()) root.reject("needs entities, structures, relations or classifications");

  // Each is a key of the result.
  std::set<std::string_view> names = {"entities", "relation_extraction"};
  for (const Group& group : schema) {
    if (group.task != Task::entities && !names.insert(group.name).second) {
      root.reject(concat("cannot use the name \"", group.name, "\" again"));
    }
  }
  return schema;
}

}  // namespace hushpage::gliner2
