#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "sources/compound/format.h"
#include "sources/compound/nesting.h"
#include "sources/review/review.h"

namespace hushpage::sources {

/// A compound file and all that is nested in it, as one series of things to search.
class FileTree {
 public:
  struct Node {
    File file;
    const Node* parent = nullptr;
    std::size_t number = 0;  ///< Among its parent's files, from 1.
    std::size_t depth = 0;
    std::string extension;  ///< Of its result.

    /// It has one of these, unless it is left out.
    const CompoundFormat* format = nullptr;
    std::unique_ptr<Source> leaf;
    bool has_pages = false;
    std::vector<std::unique_ptr<Node>> children;

    /// For a message, such as "box.zip/letter.pdf". Empty for the outermost.
    std::string path() const;
  };

  /// A node's steps, with those of its children among them, end with its `end`.
  struct Step {
    enum class Kind { passage, leaf, end };
    Kind kind;
    const Node* node;
    Range stored;  ///< Of a passage.
    Part::Kind part_kind = Part::Kind::text;
  };

  struct StepPart final : Part {
    const Passage& passage() const override { return inner ? inner->passage() : own; }
    std::size_t size() const override { return inner ? inner->size() : own.text.size(); }

    std::size_t step = 0;
    std::unique_ptr<Part> inner;  ///< Of a leaf.
    Passage own;
  };

  /// `review` is null unless the file has been reviewed.
  FileTree(File file, Context& context, std::shared_ptr<Review> review);

  void load(const Reviewed& reviewed);
  std::unique_ptr<PartReader> parts() const;

  const Node& root() const { return root_; }
  const std::vector<Step>& steps() const { return steps_; }
  const Context& context() const { return context_; }
  /// What is hidden or left out in all its files.
  Coverage coverage() const;

 private:
  class Collector;

  void load_compound(Node& node, const Reviewed& reviewed);
  void load_child(Node& node, const Reviewed& reviewed);
  void note(const Node& node, const Omissions& omissions);

  Context& context_;
  std::shared_ptr<Review> review_;
  Nesting nesting_;
  Node root_;
  std::vector<Step> steps_;
  Omissions omissions_;
};

/// Adds what a writer has seen of a nested file to the outermost's.
void add_nested_coverage(const FileTree::Node& node, const Coverage& nested, Coverage& coverage);

void add_left_out(const std::pair<std::string, std::string>& left_out, Coverage& coverage);

}  // namespace hushpage::sources
