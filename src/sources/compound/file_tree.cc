#include "sources/compound/file_tree.h"

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/observe.h"
#include "sources/compound/stored_passage.h"
#include "sources/pages/paged_file.h"
#include "sources/sandboxed/compound.h"

namespace hushpage::sources {
namespace {

using Node = FileTree::Node;
using Step = FileTree::Step;

std::string joined(const std::string& path, const std::string& name) {
  return path.empty() || name.empty() ? path + name : path + "/" + name;
}

class StepReader final : public PartReader {
 public:
  explicit StepReader(const FileTree& tree) : tree_(tree) {}

  std::unique_ptr<Part> next() override {
    auto part = std::make_unique<FileTree::StepPart>();
    for (; step_ < tree_.steps().size(); ++step_) {
      const Step& step = tree_.steps()[step_];
      part->step = step_;
      part->bytes_in_all = tree_.root().file.input.size;
      part->bytes_done = part->bytes_in_all * step_ / tree_.steps().size();
      if (step.kind == Step::Kind::passage) {
        part->own = load_passage(tree_.context().scratch, step.stored);
        part->kind = step.part_kind;
        ++step_;
        return part;
      }
      if (step.kind == Step::Kind::end) continue;
      if (!leaf_) leaf_ = step.node->leaf->parts();
      part->inner = leaf_->next();
      if (part->inner) {
        part->is_on_page = part->inner->is_on_page;
        part->doubtful_words = part->inner->doubtful_words;
        return part;
      }
      leaf_.reset();
    }
    return nullptr;
  }

 private:
  const FileTree& tree_;
  std::size_t step_ = 0;
  std::unique_ptr<PartReader> leaf_;
};

}  // namespace

// The first run of a format: it stores the passages and the nested files' bytes.
class FileTree::Collector final : public Editor {
 public:
  Collector(FileTree& tree, Node& node) : tree_(tree), node_(node) {
    keeps_comments = tree.context_.pages.keeps_comments;
  }

  bool writes() const override { return false; }

  std::vector<Edit> edits_for(const Passage& passage, Part::Kind kind) override {
    stop_if_cancelled(tree_.context_.observer);
    steps.push_back(
        {Step::Kind::passage, &node_, store_passage(passage, tree_.context_.scratch), kind});
    return {};
  }

  std::optional<NewFile> rewrite(const NestedFile& nested) override {
    stop_if_cancelled(tree_.context_.observer);
    Node& child = *node_.children.emplace_back(std::make_unique<Node>());
    child.parent = &node_;
    child.number = node_.children.size();
    child.depth = node_.depth + 1;
    const auto fault = fault_in([&] {
      child.file = tree_.nesting_.open(nested, child.depth, &tree_.context_.scratch);
      steps.push_back({Step::Kind::leaf, &child});
    });
    if (fault) omissions.left_out.emplace_back(nested.name, *fault);
    return std::nullopt;
  }

  std::vector<Step> steps;  // Each child stands here as a leaf.

 private:
  FileTree& tree_;
  Node& node_;
};

std::string Node::path() const {
  return parent == nullptr ? "" : joined(parent->path(), file.is_body ? "" : file.name.string());
}

FileTree::FileTree(File file, Context& context, std::shared_ptr<Review> review)
    : context_(context), review_(std::move(review)), nesting_(file) {
  root_.format = adapter_for(file).compound;
  root_.file = std::move(file);
}

void FileTree::load(const Reviewed& reviewed) { load_compound(root_, reviewed); }

// All of a file's children are opened before any is read, so a limit is met early.
void FileTree::load_compound(Node& node, const Reviewed& reviewed) {
  Collector collector(*this, node);
  rebuild_in_worker(*node.format, node.file, collector, [](std::string_view) {});
  note(node, collector.omissions);
  for (const Step& step : collector.steps) {
    if (step.kind == Step::Kind::passage) {
      steps_.push_back(step);
    } else {
      load_child(*node.children[step.node->number - 1], reviewed);
    }
  }
  steps_.push_back({Step::Kind::end, &node});
}

void FileTree::load_child(Node& node, const Reviewed& reviewed) {
  const auto fault = fault_in([&] {
    const Adapter& adapter = adapter_for(node.file);
    node.extension = adapter.redacted_extensions(node.file, {}).front();
    node.format = adapter.compound;
    if (node.format != nullptr) return load_compound(node, reviewed);

    node.has_pages = &adapter == &pages::kAdapter;
    if (node.has_pages && review_) node.file.findings = review_->take_pages_of(node.file.input);
    node.leaf = adapter.open(node.file, context_);
    node.leaf->load(reviewed);
    // A text that does not parse must fail here, where it can still be left out.
    if (!node.has_pages && !node.file.is_body) {
      for (const auto reader = node.leaf->parts(); reader->next();) {
      }
    }
    steps_.push_back({Step::Kind::leaf, &node});
  });
  if (!fault) return;
  node.format = nullptr;
  node.leaf.reset();
  omissions_.left_out.emplace_back(node.path(), *fault);
}

void FileTree::note(const Node& node, const Omissions& omissions) {
  for (const auto& [kind, count] : omissions.hidden) omissions_.count(kind, count);
  for (const auto& [name, cause] : omissions.left_out)
    omissions_.left_out.emplace_back(joined(node.path(), name), cause);
  omissions_.flags.insert(omissions.flags.begin(), omissions.flags.end());
}

std::unique_ptr<PartReader> FileTree::parts() const { return std::make_unique<StepReader>(*this); }

Coverage FileTree::coverage() const {
  Coverage coverage{.hidden = omissions_.hidden};
  for (const auto& left_out : omissions_.left_out) add_left_out(left_out, coverage);
  for (const FlagReason reason : omissions_.flags) coverage.flag_once(reason);
  for (const auto& [kind, count] : omissions_.hidden) {
    if (kind_of(kind).is_flagged) coverage.flag_once(FlagReason::hidden_content);
  }
  return coverage;
}

void add_left_out(const std::pair<std::string, std::string>& left_out, Coverage& coverage) {
  coverage.warnings.push_back(describe_left_out(left_out));
  coverage.flag_once(FlagReason::dropped_attachment);
}

// A flag's page or line is the nested file's, so only a warning can say where it is.
void add_nested_coverage(const Node& node, const Coverage& nested, Coverage& coverage) {
  coverage.values += nested.values;
  coverage.rejected += nested.rejected;
  coverage.ocr_engines.insert(nested.ocr_engines.begin(), nested.ocr_engines.end());
  const std::string path = node.path();
  const std::string place = path.empty() ? "" : concat("in \"", path, "\", ");
  for (const std::string& warning : nested.warnings) coverage.warnings.push_back(place + warning);
  for (const PageReport& page : nested.incomplete_pages)
    coverage.warnings.push_back(
        concat(place, "page ", page.number, " is incomplete: ", page.problem));
  for (const auto& [page, reason] : nested.picture_pages)
    coverage.picture_pages.emplace_back(page, "in a file within this one: " + reason);
  std::set<FlagReason> named = {FlagReason::incomplete_page};
  for (const Flag& flag : nested.flags) {
    coverage.flag_once(flag.reason);
    if (path.empty() || !named.insert(flag.reason).second) continue;
    coverage.warnings.push_back(concat(place, flag.page > 0 ? concat("page ", flag.page, ", ") : "",
                                       "there is ", kind_of(flag.reason).words));
  }
}

}  // namespace hushpage::sources
