#include "sources/compound/compound_source.h"

#include <array>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/observe.h"
#include "sources/compound/file_tree.h"
#include "sources/compound/saved_file.h"
#include "sources/review/findings_list.h"
#include "sources/review/reviewed_source.h"
#include "sources/sandboxed/compound.h"
#include "sources/text/text_source.h"

namespace hushpage::sources {
namespace {

using Node = FileTree::Node;
using Step = FileTree::Step;
using StepPart = FileTree::StepPart;

// Takes a writer through a tree's steps, also those that have no part.
class TreeWriter : public Writer {
 public:
  explicit TreeWriter(const FileTree& tree) : tree_(tree), coverage_(tree.coverage()) {}

  void add(const Part& any_part, Decision decision) final {
    const auto& part = static_cast<const StepPart&>(any_part);
    go_to(part.step);
    see(part, decision);
    if (!part.inner && decision.keeps_unknown_language) coverage_.flag_once(FlagReason::language);
    if (!part.inner || !leaf_)
      decision.for_each_flagged(
          [&](const Finding&, FlagReason reason) { coverage_.flag_once(reason); });
    if (part.inner && leaf_) leaf_->add(*part.inner, std::move(decision));
  }

  Coverage finish() final {
    go_to(tree_.steps().size());
    end();
    return std::move(coverage_);
  }

 protected:
  /// Every part, before a leaf's writer gets it.
  virtual void see(const StepPart& part, const Decision& decision) = 0;
  /// Null if the leaf needs none.
  virtual std::unique_ptr<Writer> open_leaf(const Node& node) = 0;
  virtual void close_leaf(const Node&) {}
  virtual void close_compound(const Node&) {}
  virtual void end() {}

  const FileTree& tree() const { return tree_; }
  Coverage& coverage() { return coverage_; }

 private:
  void go_to(std::size_t wanted) {
    for (; begun_ <= wanted; ++begun_) {
      if (leaf_) {
        const Node& node = *tree_.steps()[begun_ - 1].node;
        add_nested_coverage(node, std::exchange(leaf_, nullptr)->finish(), coverage_);
        close_leaf(node);
      }
      if (begun_ == tree_.steps().size()) return;
      const Step& step = tree_.steps()[begun_];
      if (step.kind == Step::Kind::leaf) leaf_ = open_leaf(*step.node);
      if (step.kind == Step::Kind::end) close_compound(*step.node);
    }
  }

  const FileTree& tree_;
  Coverage coverage_;
  std::size_t begun_ = 0;
  std::unique_ptr<Writer> leaf_;
};

// The second run of a format.
class Answers final : public Editor {
 public:
  using Results = std::map<const Node*, Input>;
  struct Answer {
    std::size_t fingerprint;
    std::vector<Edit> edits;
  };

  Answers(const Node& node, std::deque<Answer> answers, Results& results, const Context& context)
      : node_(node), answers_(std::move(answers)), results_(results), context_(context) {
    keeps_comments = context.pages.keeps_comments;
  }

  bool writes() const override { return true; }

  std::vector<Edit> edits_for(const Passage& passage, Part::Kind) override {
    stop_if_cancelled(context_.observer);
    if (answers_.empty() || answers_.front().fingerprint != std::hash<std::string>()(passage.text))
      throw Changed();
    std::vector<Edit> edits = std::move(answers_.front().edits);
    answers_.pop_front();
    return edits;
  }

  std::optional<NewFile> rewrite(const NestedFile&) override {
    if (next_child_ == node_.children.size()) throw Changed();
    const Node& child = *node_.children[next_child_++];
    const auto result = results_.extract(&child);
    if (result.empty()) return std::nullopt;
    return NewFile{result.mapped().read(0, result.mapped().size), child.extension};
  }

  // No Error, which a format could take for the fault of one part.
  struct Changed : std::exception {};

 private:
  const Node& node_;
  std::deque<Answer> answers_;
  Results& results_;
  const Context& context_;
  std::size_t next_child_ = 0;
};

std::vector<std::size_t> numbers_of(const Node& node) {
  if (node.parent == nullptr) return {};
  std::vector<std::size_t> numbers = numbers_of(*node.parent);
  if (!node.file.is_body) numbers.push_back(node.number);
  return numbers;
}

class RedactedTree final : public TreeWriter {
 public:
  RedactedTree(const FileTree& tree, const Edits& edits, Result& result)
      : TreeWriter(tree), edits_(edits), result_(result) {}

 private:
  void see(const StepPart& part, const Decision& decision) override {
    if (part.inner) return;
    const Node& node = *tree().steps()[part.step].node;
    std::vector<Edit> edits;
    edits.reserve(decision.findings.size());
    for (const Finding& finding : decision.findings) {
      edits.push_back({finding.place, edits_.replacement_for(finding)});
      if (edits_.on_removal)
        edits_.on_removal(finding, {.nested = numbers_of(node),
                                    .location = part.own.location_at(finding.place.begin)});
    }
    coverage().values += edits.size();
    answers_[&node].push_back({std::hash<std::string>()(part.own.text), std::move(edits)});
  }

  std::unique_ptr<Writer> open_leaf(const Node& node) override {
    const Node& root = tree().root();
    leaf_edits_ = {edits_.replacement_for};
    if (edits_.on_removal) {
      leaf_edits_.on_removal = [this, &node](const Finding& finding, Edits::Place place) {
        place.nested = numbers_of(node);
        edits_.on_removal(finding, place);
      };
    }
    if (root.format->is_one_text && root.children.size() == 1)
      leaf_edits_.on_change = edits_.on_change;
    leaf_result_ = Result();
    return node.leaf->redact(leaf_results_, leaf_edits_);
  }

  void close_leaf(const Node& node) override {
    const Input result = leaf_result_.read_back();
    results_[&node] = Input::appended_to(stored_results_, result.read(0, result.size));
  }

  void close_compound(const Node& node) override {
    Answers answers(node, std::move(answers_[&node]), results_, tree().context());
    answers_.erase(&node);
    std::string content;
    try {
      rebuild_in_worker(*node.format, node.file, answers, [&](std::string_view bytes) {
        node.parent == nullptr ? result_.write(bytes) : void(content += bytes);
      });
    } catch (const Answers::Changed&) {
      refuse_changed_file();
    }
    results_[&node] = Input::appended_to(stored_results_, content);
  }

  void end() override {
    const File& file = tree().root().file;
    if (tree().root().format->is_one_text)
      coverage().encoding = choose_encoding(file.input, file.text.encoding);
  }

  const Edits& edits_;
  Result& result_;
  std::map<const Node*, std::deque<Answers::Answer>> answers_;
  ScratchFile stored_results_;
  Answers::Results results_;

  Edits leaf_edits_;
  Result leaf_result_;
  std::array<Result*, 1> leaf_results_{&leaf_result_};
};

class ListedTree final : public TreeWriter {
 public:
  ListedTree(const FileTree& tree, Result& result, bool is_one_of_many)
      : TreeWriter(tree), list_(tree.root().file, tree.context(), is_one_of_many, result) {}

 private:
  void see(const StepPart& part, const Decision& decision) override {
    if (part.is_on_page) return;
    list_.add(part, decision, tree().steps()[part.step].node->path());
    coverage().values += decision.findings.size();
    if (decision.keeps_unknown_language) coverage().flag_once(FlagReason::language);
  }

  std::unique_ptr<Writer> open_leaf(const Node& node) override {
    if (!node.has_pages) return nullptr;
    pages_ = Result();
    return node.leaf->list(pages_, true);
  }

  void close_leaf(const Node& node) override {
    list_.add_pages(pages_.read_back(), node.file.input, node.path());
  }
  void end() override { list_.finish(); }

  FindingsList list_;
  Result pages_;
};

// Of a format that is one text.
class TextOffsets final : public TreeWriter {
 public:
  TextOffsets(const FileTree& tree, Result& result, std::string name)
      : TreeWriter(tree), result_(result), name_(std::move(name)) {}

 private:
  void see(const StepPart&, const Decision&) override {}

  std::unique_ptr<Writer> open_leaf(const Node& node) override {
    return node.number == 1 ? node.leaf->list_offsets(result_, name_) : nullptr;
  }

  Result& result_;
  std::string name_;
};

class CompoundSource final : public Source {
 public:
  CompoundSource(const File& file, Context& context, std::shared_ptr<Review> review)
      : tree_(file, context, std::move(review)) {}

  void load(const Reviewed& reviewed) override { tree_.load(reviewed); }
  std::unique_ptr<PartReader> parts() const override { return tree_.parts(); }

  std::unique_ptr<Writer> list(Result& result, bool is_one_of_many) const override {
    return std::make_unique<ListedTree>(tree_, result, is_one_of_many);
  }

  std::unique_ptr<Writer> list_offsets(Result& result, const std::string& name) const override {
    return std::make_unique<TextOffsets>(tree_, result, name);
  }

  std::unique_ptr<Writer> redact(std::span<Result* const> results,
                                 const Edits& edits) const override {
    return std::make_unique<RedactedTree>(tree_, edits, *results.front());
  }

  std::unique_ptr<Parts> reopen(Input saved) const override {
    const File& input = tree_.root().file;
    File file{.input = std::move(saved), .name = input.name, .text = input.text};
    file.name.replace_extension(adapter_for(input).redacted_extensions(input, {}).front());
    if (tree_.root().format->is_one_text)
      file.text = {TextFormat::html, choose_encoding(input.input, input.text.encoding)};
    return open_saved(file);
  }

 private:
  FileTree tree_;
};

}  // namespace

std::unique_ptr<Source> open_compound(const File& file, Context& context) {
  const std::shared_ptr<Review> review = file.is_reviewed() ? read_review(file, context) : nullptr;
  return with_review(std::make_unique<CompoundSource>(file, context, review), review);
}

}  // namespace hushpage::sources
