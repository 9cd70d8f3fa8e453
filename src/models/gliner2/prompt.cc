#include "models/gliner2/prompt.h"

#include <algorithm>

#include "base/limits.h"
#include "text/unicode.h"

namespace hushpage::gliner2 {
namespace {

const char* marker_of(Task task) {
  switch (task) {
    case Task::record: return "[C]";
    case Task::entities: return "[E]";
    case Task::relation: return "[R]";
    case Task::classification: return "[L]";
  }
  return "";
}

std::string heading_of(const Group& group) {
  std::string heading = group.title();
  for (const Field& field : group.fields) {
    if (field.description) heading += " [DESCRIPTION] " + field.name + ": " + *field.description;
  }
  for (const auto& [text, label] : group.examples) {
    if (std::ranges::count(group.fields, label, &Field::name) > 0) {
      heading += concat(" [EXAMPLE] ", text, " [OUTPUT] ", label);
    }
  }
  return heading;
}

// ( record: field ( a | b ) , field ( c | d ) )
void append_choices(const Group& group, std::vector<std::string>& words) {
  const std::size_t start = words.size();
  for (const Field& field : group.fields) {
    if (field.choices.empty()) continue;
    if (words.size() == start) words.insert(words.end(), {"(", group.name + ":"});
    words.insert(words.end(), {field.name, "("});
    for (const std::string& choice : field.choices) words.insert(words.end(), {choice, "|"});
    words.back() = ")";
    words.emplace_back(",");
  }
  if (words.size() > start) words.back() = ")";
}

}  // namespace

Prompt::Prompt(const Schema& schema, const Unigram& tokenizer) {
  const auto position = [&] { return static_cast<std::int32_t>(tokens.size()); };
  const auto append = [&](std::string_view piece) {
    const std::vector<TokenId> ids = tokenizer.encode_template(piece);
    tokens.insert(tokens.end(), ids.begin(), ids.end());
    if (tokens.size() > limits::kSchemaTokens) {
      fail(ErrorCode::usage, "the labels take more than the limit of ", limits::kSchemaTokens,
           " tokens");
    }
  };
  const auto append_marker = [&](const char* marker) {
    markers.push_back(position());
    tokens.push_back(tokenizer.controls().id_of(marker));
  };
  for (const Group& group : schema) {
    if (!tokens.empty()) tokens.push_back(tokenizer.controls().id_of("[SEP_STRUCT]"));
    append("(");
    append_marker("[P]");
    append(heading_of(group));
    append("(");
    for (const Field& field : group.fields) {
      append_marker(marker_of(group.task));
      append(field.name);
    }
    append(")");
    append(")");
    append_choices(group, choice_words);
  }
  tokens.push_back(tokenizer.controls().id_of("[SEP_TEXT]"));
  for (std::string& word : choice_words) {
    choice_positions.push_back(position());
    append(word);
    word = lower_case(word);
  }
}

std::size_t Prompt::find_choice(const std::string& choice) const {
  return std::ranges::find(choice_words, lower_case(choice)) - choice_words.begin();
}

}  // namespace hushpage::gliner2
