#include "base/atomic_file.h"

#include "support/helpers.h"

namespace hushpage {
namespace {

namespace fs = std::filesystem;

TEST(WriteFile, ReplacesOnlyWhenToldAndLeavesNothingElse) {
  const ScratchFolder folder;
  const fs::path path = folder.path() / "a.md";
  write_file(path, "first", IfExists::refuse);
  EXPECT_THAT([&] { write_file(path, "second", IfExists::refuse); },
              fails_with(ErrorCode::usage, "a.md"));
  EXPECT_EQ(read_file(path), "first");

  permissions(path, fs::perms::owner_read | fs::perms::owner_write);
  write_file(path, "third", IfExists::replace);
  EXPECT_EQ(read_file(path), "third");
  EXPECT_EQ(status(path).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

}  // namespace
}  // namespace hushpage
