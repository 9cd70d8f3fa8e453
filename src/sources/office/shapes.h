#pragma once

#include <functional>
#include <string>
#include <vector>

#include "sources/compound/format.h"
#include "sources/office/package.h"

namespace hushpage::office {

/// Reads the shapes of one part as blocks: texts, tables, pictures, charts and SmartArt.
class Shapes {
 public:
  /// Reads a Word text box.
  using ReadBox = std::function<void(const Element& content, std::vector<Block>&)>;

  Shapes(const Package& package, const std::string& part, sources::DocumentReader& reader,
         ReadBox read_box = {});

  const Relations& relations() const { return relations_; }
  /// The address that a relation's id stands for, or "".
  std::string address_of(const std::string& id) const;
  /// A related part. One without a name if that is missing, or is left out as unreadable.
  Element part(const std::string& name) const;

  /// All that lies within `holder`, which may be a shape itself.
  void add(const Element& holder, std::vector<Block>& blocks) const;
  /// With `has_bullets`, a paragraph that says nothing else is an item of a list.
  void add_text(const Element& body, BlockKind kind, bool has_bullets,
                std::vector<Block>& blocks) const;

 private:
  std::string target_of_id(const std::string& id) const;
  void add_within(const Element& element, std::string description,
                  std::vector<Block>& blocks) const;
  Block table_of(const Element& table) const;

  const Package& package_;
  sources::DocumentReader& reader_;
  Relations relations_;
  ReadBox read_box_;
};

/// "Comment by Nuria Velt: ...".
Block comment_of(const std::string& author, const std::string& text);

/// The texts within an element, with a line for each paragraph.
std::string words_in(const Element& element);

/// Of `mc:AlternateContent`, the one branch to read.
const Element& chosen_branch(const Element& alternatives);

}  // namespace hushpage::office
