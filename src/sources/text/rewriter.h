#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "sources/text/piece.h"

namespace hushpage::sources {

/// New text for a part of a passage, which lies within one value.
struct Edit {
  Range place;
  std::string text;
};

/// As the inside of a JSON string.
std::string escape_json(std::string_view text);

/// Writes a file's pieces again, with edits. Every other byte stays, and the new text is quoted as
/// its place requires.
class Rewriter {
 public:
  /// Told of each change: the edit's index, the file's old text, and the new text's place in the
  /// output. Changes come in the file's order, and an edit across tags makes several.
  using OnChange = std::function<void(std::size_t edit, std::string_view old_raw, Range written)>;

  /// `edits` are in order, and may reach into the piece's context. Returns UTF-8.
  std::string rewrite(const Piece& piece, const std::vector<Edit>& edits,
                      const OnChange& on_change = {});

  /// A change to the raw text.
  struct Change {
    std::size_t edit;
    std::size_t scope;
    Range raw;
    std::string text;
  };
  /// What `rewrite` would change, in the order of the raw text.
  std::vector<Change> changes_of(const Piece& piece, const std::vector<Edit>& edits);

 private:
  // The new keys of one object of JSON, and how often each has come.
  struct Keys {
    std::uint64_t object = 0;
    std::map<std::string, std::size_t> counts;
  };

  void guard_scopes(const Piece& piece, bool (*is_guarded)(const Scope&),
                    std::vector<Change>& changes);
  void guard_scope(const Piece& piece, const Scope& scope, std::vector<Change>& changes);

  std::map<std::pair<std::uint32_t, std::uint32_t>, Keys> keys_;  // By the object's two depths.
  std::size_t written_ = 0;
  std::size_t overhang_ = 0;  // What the last edit has already taken from the next body.
};

}  // namespace hushpage::sources
