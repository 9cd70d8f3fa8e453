#include "sources/compound/format.h"

#include <algorithm>
#include <iterator>

#include "base/fail.h"

namespace hushpage::sources {

std::optional<std::string> fault_in(const std::function<void()>& work) {
  try {
    work();
    return std::nullopt;
  } catch (const LimitError&) {
    throw;
  } catch (const Error& error) {
    if (error.code() != ErrorCode::input && error.code() != ErrorCode::password) throw;
    return error.what();
  }
}

std::string describe_left_out(const std::pair<std::string, std::string>& left_out) {
  return concat('"', left_out.first, "\" is left out: ", left_out.second);
}

std::vector<Block> demoted(std::vector<Block> blocks, int levels) {
  for (Block& block : blocks) {
    if (block.kind == BlockKind::heading) block.level += levels;
    if (block.kind != BlockKind::title) continue;
    block.kind = BlockKind::heading;
    block.level = levels;
  }
  return blocks;
}

void add_attachment(const NestedFile& file, DocumentReader& reader, std::vector<Block>& blocks) {
  blocks.push_back({BlockKind::heading, "Attachment: " + file.name});
  std::ranges::move(demoted(reader.blocks_of(file), 2), std::back_inserter(blocks));
}

}  // namespace hushpage::sources
