#include "models/granite_docling/prompt.h"

#include <array>
#include <map>

#include "base/fail.h"

namespace hushpage::granite_docling {
namespace {

std::string region_instruction(std::string_view corners) {
  std::istringstream in{std::string(corners) + ","};
  std::array<int, 4> edges{};
  bool is_valid = true;
  std::string instruction = "OCR the text in a specific location: ";
  for (int& edge : edges) {
    char comma = 0;
    is_valid = is_valid && in >> edge >> comma && comma == ',' && edge >= 0 && edge <= 500;
    instruction += concat("<loc_", edge, ">");
  }
  if (!is_valid || in.peek() != EOF || edges[0] >= edges[2] || edges[1] >= edges[3]) {
    fail(ErrorCode::usage, "a region is region:LEFT,TOP,RIGHT,BOTTOM, each from 0 to 500 across ",
         "the page, such as region:155,233,206,237");
  }
  return instruction;
}

}  // namespace

std::string instruction_for(std::string_view prompt) {
  static const std::map<std::string_view, const char*> named = {
      {"page", "Convert this page to docling."}, {"table", "Convert table to OTSL."},
      {"formula", "Convert formula to LaTeX."},  {"code", "Convert code to text."},
      {"chart", "Convert chart to table."},
  };
  if (const auto found = named.find(prompt); found != named.end()) return found->second;
  constexpr std::string_view kRegion = "region:";
  if (prompt == "region") return region_instruction("");
  if (prompt.starts_with(kRegion)) return region_instruction(prompt.substr(kRegion.size()));
  if (prompt.find(' ') == std::string_view::npos) {
    fail(ErrorCode::usage, "unknown prompt \"", prompt, "\". Use page, table, formula, code, ",
         "chart, region:LEFT,TOP,RIGHT,BOTTOM or a whole instruction.");
  }
  return std::string(prompt);
}

ChatTemplate chat_template_of(const ByteLevelBpe& tokenizer) {
  const auto has = [&](std::string_view token) {
    return tokenizer.encode_template(token).size() == 1;
  };
  if (has("<|start_of_role|>")) {
    return {"<|start_of_role|>user<|end_of_role|>",
            "<|end_of_text|>\n<|start_of_role|>assistant<|end_of_role|>"};
  }
  if (has("<|im_start|>") && has("<end_of_utterance>")) {
    return {"<|im_start|>User:", "<end_of_utterance>\nAssistant:"};
  }
  fail(ErrorCode::model, "its tokenizer fits neither granite-docling's nor SmolDocling's template");
}

std::vector<TokenId> build_prompt(const ByteLevelBpe& tokenizer, TileGrid grid,
                                  std::size_t tokens_per_tile, std::string_view instruction) {
  std::string tile;
  for (std::size_t i = 0; i < tokens_per_tile; ++i) tile += kImageToken;
  const ChatTemplate chat = chat_template_of(tokenizer);
  std::string opening(chat.opening);
  for (std::size_t row = 1; row <= grid.rows; ++row) {
    for (std::size_t column = 1; column <= grid.columns; ++column) {
      opening += concat("<fake_token_around_image><row_", row, "_col_", column, ">", tile);
    }
    opening += row == grid.rows ? "\n\n" : "\n";
  }
  opening += concat("<fake_token_around_image><global-img>", tile, "<fake_token_around_image>");

  std::vector<TokenId> prompt = tokenizer.encode_template(opening);
  for (const std::vector<TokenId>& part :
       {tokenizer.encode_text(instruction), tokenizer.encode_template(chat.closing)}) {
    prompt.insert(prompt.end(), part.begin(), part.end());
  }
  return prompt;
}

}  // namespace hushpage::granite_docling
