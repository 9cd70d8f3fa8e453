#include "sources/zip/archive.h"

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/fail.h"
#include "codecs/zip.h"
#include "sources/compound/file_name.h"
#include "sources/compound/format.h"
#include "sources/tables/key_path.h"
#include "text/unicode.h"

namespace hushpage::sources {
namespace {

struct Member {
  std::size_t index;
  std::vector<std::string> names;  // Its folders, and itself.

  std::string path() const {
    std::string path;
    for (const std::string& name : names) path.append(path.empty() ? "" : "/").append(name);
    return path;
  }
};

// Without anything that could lead out of the folder that it is unpacked in.
std::vector<std::string> names_in(std::string_view path) {
  std::vector<std::string> names;
  for (std::size_t at = 0, end = 0; at < path.size(); at = end + 1) {
    end = std::min(path.find_first_of("/\\", at), path.size());
    const std::string_view name = Range{at, end}.in(path);
    if (name.find_first_not_of(". ") != std::string_view::npos && !name.ends_with(':'))
      names.emplace_back(name);
  }
  return names;
}

std::vector<Member> members_of(const codecs::ZipReader& archive, Omissions& omissions) {
  std::vector<Member> members;
  for (std::size_t index = 0; index < archive.entries().size(); ++index) {
    const codecs::ZipReader::Entry& entry = archive.entries()[index];
    Member member{index, names_in(entry.name)};
    if (entry.name.ends_with('/') || entry.name.ends_with('\\')) continue;
    if (member.names.empty()) member.names = {"unnamed"};
    const auto is_hidden = [](const std::string& name) { return name.starts_with('.'); };
    if (member.names.front() == "__MACOSX" ||
        is_one_of(member.names.back(), " .ds_store thumbs.db desktop.ini ") ||
        member.names.back().starts_with("~$")) {
      omissions.count(Hidden::metadata);
    } else if (std::ranges::any_of(member.names, is_hidden)) {
      omissions.count(Hidden::file);
    } else if (entry.is_link) {
      omissions.left_out.emplace_back(member.path(), "it is a link");
    } else {
      members.push_back(std::move(member));
    }
  }
  const auto is_encrypted = [&](const Member& member) {
    return archive.entries()[member.index].is_encrypted;
  };
  if (!members.empty() && std::ranges::all_of(members, is_encrypted)) {
    fail(ErrorCode::input,
         "it is an encrypted ZIP archive. Unpack it with its password, and name its folder.");
  }
  return members;
}

NestedFile file_of(const Member& member, const codecs::ZipReader& archive) {
  return {member.path(), [&archive, index = member.index] { return archive.read(index); }};
}

// Two people's folders may get one name, so a folder is known by its old path.
class NewPaths {
 public:
  std::string path_for(const Member& old, const Member& edited, const std::string& extension) {
    std::string old_path;
    std::string path;
    for (std::size_t i = 0; i + 1 < old.names.size(); ++i) {
      const auto [folder, is_new] = folders_.try_emplace(old_path += old.names[i] + "/");
      if (is_new) folder->second = unique(path + plain_file_name(edited.names[i], ""), "") + "/";
      path = folder->second;
    }
    const std::filesystem::path name = plain_file_name(edited.names.back(), extension);
    return unique(path + name.stem().string(), name.extension());
  }

 private:
  std::string unique(const std::string& stem, const std::string& extension) {
    std::string path = stem + extension;
    for (int& count = counts_[lower_case(path)]; !taken_.insert(lower_case(path)).second;)
      path = concat(stem, '-', ++count + 1, extension);
    return path;
  }

  std::map<std::string, std::string> folders_;
  std::map<std::string, int> counts_;
  std::set<std::string> taken_;
};

void rebuild(const File& file, Editor& editor, const Write& write) {
  const codecs::ZipReader archive(file.input.whole());
  const std::vector<Member> members = members_of(archive, editor.omissions);
  std::vector<Member> edited = members;
  Texts texts(editor);
  for (Member& member : edited) {
    for (std::string& name : member.names) add_file_name(name, texts);
  }
  texts.flush();

  codecs::ZipWriter result;
  NewPaths paths;
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (const std::optional<NewFile> done = editor.rewrite(file_of(members[i], archive)))
      result.add(paths.path_for(members[i], edited[i], done->extension), done->content);
  }
  if (editor.writes()) write(result.finish());
}

std::vector<Page> read(const File& file, DocumentReader& reader) {
  const codecs::ZipReader archive(file.input.whole());
  Page page;
  for (const Member& member : members_of(archive, reader.omissions)) {
    page.blocks.push_back({BlockKind::title, member.path()});
    std::ranges::move(demoted(reader.blocks_of(file_of(member, archive)), 1),
                      std::back_inserter(page.blocks));
  }
  return {std::move(page)};
}

}  // namespace

const CompoundFormat kArchiveFormat = {rebuild, rebuild, read};

}  // namespace hushpage::sources
