#include "models/granite_docling/box_drafter.h"

#include "support/helpers.h"

namespace hushpage::granite_docling {
namespace {

TEST(BoxDrafter, GuessesWhatABoxMustGoOnWith) {
  const ByteLevelBpe tokenizer(read_file(tiny_checkpoint() / "tokenizer.json"));
  const auto guess = [&](const char* written) {
    return tokenizer.decode(BoxDrafter(tokenizer)(tokenizer.encode_template(written)));
  };
  EXPECT_EQ(guess("<text>"), "<loc_");
  EXPECT_EQ(guess("<text><loc_155"), "><loc_");
  EXPECT_EQ(guess("<text><loc_155><loc_233><loc_155"), "><loc_");
  EXPECT_EQ(guess("<text><loc_155><loc_233><loc_155><loc_233"), "");
  EXPECT_EQ(guess("<doctag>"), "");
  EXPECT_EQ(guess("<text>in 155"), "");
}

}  // namespace
}  // namespace hushpage::granite_docling
