#include "jobs/input_files.h"

#include <algorithm>

#include "base/fail.h"
#include "formats/write_document.h"
#include "jobs/outputs.h"

namespace hushpage {
namespace {

namespace fs = std::filesystem;

bool lies_within(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first ==
         folder.end();
}

bool is_findings_file(const fs::path& name, const Neighbours& neighbours) {
  const fs::path base = name.stem().stem();
  return name.native().ends_with(".findings.json") &&
         (neighbours.names.contains(base) || neighbours.extensions_by_stem.contains(base));
}

bool is_result_extension(const fs::path& extension) {
  return extension == ".md" || extension == ".html" || extension == ".json" ||
         extension == ".doctags" || extension == ".txt" || extension == ".jsonl";
}

// Whether a neighbour that has `base` as its name or stem is one to convert.
bool has_original(const fs::path& base, bool counts_json, const Neighbours& neighbours) {
  if (base.has_extension() && neighbours.names.contains(base) &&
      !is_result_extension(base.extension()))
    return true;
  const auto found = neighbours.extensions_by_stem.find(base);
  return found != neighbours.extensions_by_stem.end() &&
         std::ranges::any_of(found->second, [&](const fs::path& extension) {
           return !is_result_extension(extension) || (counts_json && extension == ".json");
         });
}

class FolderWalk {
 public:
  FolderWalk(const fs::path& top, const InputRules& rules)
      : top_(top),
        real_top_(full_path(top)),
        rules_(rules),
        output_(identity_of(rules.output_folder.empty() ? "." : rules.output_folder)),
        holds_results_(identity_of(top) == output_) {
    for (const fs::path& path : rules.own_files) {
      if (const auto identity = identity_of(path)) own_files_.insert(*identity);
    }
  }

  std::vector<InputFile> list() && {
    walk("");
    if (files_.empty()) fail(ErrorCode::input, "the folder ", top_, " holds no files");
    return std::move(files_);
  }

 private:
  void walk(const fs::path& below) {
    const fs::path folder = below.empty() ? top_ : top_ / below;
    Neighbours neighbours;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
      neighbours.names.insert(entry->path().filename());
      neighbours.extensions_by_stem[entry->path().stem()].insert(entry->path().extension());
    }
    if (error) {
      const std::string message = concat("cannot read the folder ", folder, ": ", error.message());
      if (below.empty()) fail(ErrorCode::input, message);
      files_.push_back({folder, below.parent_path(), Error(ErrorCode::input, message)});
    }
    for (const fs::path& name : neighbours.names) {
      if (name.native().starts_with('.') || is_findings_file(name, neighbours) ||
          (holds_results_ && rules_.is_result(name, neighbours)))
        continue;
      visit(folder / name, below);
    }
  }

  void visit(const fs::path& path, const fs::path& below) {
    std::error_code ignored;
    const std::optional<FileIdentity> identity = identity_of(path);
    if (is_directory(path, ignored)) {
      if (identity != output_ && !leads_back(path) && walked_.insert(*identity).second)
        walk(below / path.filename());
      return;
    }
    // A broken link stays, to be reported. A pipe or a device would block the run.
    if (!identity || (is_regular_file(path, ignored) && !own_files_.contains(*identity)))
      files_.push_back({path, below});
  }

  // A link to a folder that is walked anyway, or to one above it.
  bool leads_back(const fs::path& folder) const {
    std::error_code ignored;
    if (!is_symlink(folder, ignored)) return false;
    const fs::path target = full_path(folder);
    return lies_within(target, real_top_) || lies_within(real_top_, target);
  }

  fs::path top_, real_top_;
  const InputRules& rules_;
  std::optional<FileIdentity> output_;
  bool holds_results_;
  std::set<FileIdentity> own_files_, walked_;
  std::vector<InputFile> files_;
};

fs::path folder_below(const fs::path& root, const fs::path& file) {
  if (root.empty()) return {};
  const fs::path below = file.lexically_relative(root).parent_path();
  return !below.empty() && *below.begin() == ".." ? fs::path() : below;
}

}  // namespace

std::string stem_of(const fs::path& input) {
  return is_standard_input(input) ? "stdin" : input.stem().string();
}

std::string describe_input(const fs::path& input) {
  return is_standard_input(input) ? "standard input" : concat(input);
}

bool has_suffix(const fs::path& name, const std::string& suffix) {
  return name.stem().extension() == suffix || name.extension() == suffix ||
         name.native().ends_with(suffix + extension_of(Format::chunks));
}

bool is_conversion(const fs::path& name, const Neighbours& neighbours) {
  for (const std::string_view ending : {"_artifacts", "_layout", "_attachments"}) {
    const std::string& text = name.native();
    if (text.ends_with(ending))
      return has_original(text.substr(0, text.size() - ending.size()), true, neighbours);
  }
  if (name.native().ends_with(extension_of(Format::chunks))) return true;
  const fs::path stem = name.stem();
  const bool is_marked =
      stem.extension().native().starts_with(".partial") || stem.extension() == ".ocr";
  const auto has_neighbour = [&](const char* extension) {
    return neighbours.names.contains(stem.string() + extension);
  };
  if (name.extension() == ".md" && (has_neighbour(".txt") || has_neighbour(".html"))) return true;
  return is_result_extension(name.extension()) &&
         has_original(is_marked ? stem.stem() : stem, name.extension() != ".json", neighbours);
}

std::vector<InputFile> list_inputs(const std::vector<fs::path>& inputs, const InputRules& rules) {
  std::vector<InputFile> files;
  std::set<fs::path> seen;
  for (const fs::path& input : inputs) {
    std::error_code ignored;
    const bool is_folder = !is_standard_input(input) && is_directory(input, ignored);
    for (InputFile& file : is_folder
                               ? FolderWalk(input, rules).list()
                               : std::vector<InputFile>{{input, folder_below(rules.root, input)}}) {
      if (seen.insert(absolute(file.path, ignored).lexically_normal()).second)
        files.push_back(std::move(file));
    }
  }
  return files;
}

}  // namespace hushpage
