// The worker's half.

#include <dlfcn.h>
#include <iconv.h>

#include <algorithm>
#include <filesystem>

#include "base/digest.h"
#include "codecs/decoders.h"
#include "codecs/zip.h"
#include "pdf/saved_objects.h"
#include "sources/mail/mail.h"
#include "sources/sandboxed/compound_tasks.h"

namespace hushpage::sources {
namespace {

using sandbox::Channel, sandbox::Message;

// The parent asks for a nested file's bytes only if it needs them.
sandbox::Answerer giving(const std::function<std::string()>& content) {
  return [&content](Message&) { return Message::of(Binary{content()}); };
}

Message ask_about(const NestedFile& file, CompoundQuestion question, Channel& parent) {
  return parent.ask(Message::of(question, file.name, file.format, file.to_original.shifts),
                    giving(file.content));
}

class ParentsEditor final : public Editor {
 public:
  ParentsEditor(Channel& parent, bool writes) : parent_(parent), writes_(writes) {}

  bool writes() const override { return writes_; }

  std::vector<Edit> edits_for(const Passage& passage, Part::Kind kind) override {
    return parent_.ask(Message::of(CompoundQuestion::edits, passage.text.size(), passage, kind))
        .take<std::vector<Edit>>();
  }

  std::optional<NewFile> rewrite(const NestedFile& file) override {
    Message answer = ask_about(file, CompoundQuestion::rewrite, parent_);
    if (!answer.take<bool>()) return std::nullopt;
    return NewFile{answer.take<Binary>().bytes, answer.take<std::string>()};
  }

 private:
  Channel& parent_;
  bool writes_;
};

class ParentsReader final : public DocumentReader {
 public:
  explicit ParentsReader(Channel& parent) : parent_(parent) {}

  std::vector<Block> blocks_of(const NestedFile& file) override {
    return ask_about(file, CompoundQuestion::blocks, parent_).take<std::vector<Block>>();
  }

  Block picture(std::string description, const std::function<std::string()>& content) override {
    return parent_
        .ask(Message::of(CompoundQuestion::picture, description, content != nullptr),
             giving(content))
        .take<Block>();
  }

 private:
  Channel& parent_;
};

File take_file(Message& question, Channel& parent) {
  File file{Input::of_bytes(question.take<Bytes>())};
  if (const auto size = question.take<std::uint64_t>(); size != file.input.size) {
    const auto read = [&parent, size](std::uint64_t offset, std::size_t count) {
      const std::uint64_t begin = std::min(offset, size);
      const Range place{begin, begin + std::min<std::uint64_t>(count, size - begin)};
      return parent.ask(Message::of(CompoundQuestion::input, place)).take<Binary>().bytes;
    };
    file.input = {read, size};
  }
  file.input.is_string = question.take<bool>();
  file.name = question.take<std::string>();
  file.text = question.take<TextOptions>();
  file.is_nested = question.take<bool>();
  file.is_body = question.take<bool>();
  return file;
}

Message answer(Message& question, Channel& parent) {
  const auto task = question.take<CompoundTask>();
  const auto index = question.take<std::size_t>();
  const File file = take_file(question, parent);
  if (task == CompoundTask::look_inside) return Message::of(look_inside(file.input));
  if (task == CompoundTask::digest_pdf) return Message::of(digest_pdf(file.input));

  const CompoundFormat& format = *kCompoundFormats.at(index);
  ParentsEditor editor(parent, question.take<bool>());
  editor.keeps_comments = question.take<bool>();
  const Write write = [&](std::string_view bytes) {
    constexpr std::size_t kLongestPart = std::size_t{64} << 20;
    if (task != CompoundTask::audit && !editor.writes()) return;
    for (std::size_t at = 0; at < bytes.size(); at += kLongestPart)
      parent.ask(Message::of(CompoundQuestion::write, bytes.substr(at, kLongestPart)));
  };
  Message result;
  if (task == CompoundTask::audit) {
    format.audit(file, write);
  } else if (task == CompoundTask::read) {
    ParentsReader reader(parent);
    const std::vector<Page> pages = format.read(file, reader);
    put_omissions(reader.omissions, result);
    put_pages(pages, result);
  } else {
    (task == CompoundTask::rebuild ? format.rebuild : format.restore)(file, editor, write);
    put_omissions(editor.omissions, result);
  }
  return result;
}

}  // namespace

Contents look_inside(const Input& container) {
  if (container.read(0, 2) != "PK")
    return {mail::is_outlook_message(container.whole().view()) ? ".msg" : ""};
  Contents contents{office::office_extension_of(container)};
  const codecs::ZipReader archive(container.whole());
  for (const codecs::ZipReader::Entry& entry : archive.entries())
    contents.inflated_bytes += entry.size;
  return contents;
}

SavedPdf digest_pdf(const Input& pdf) {
  Digest drawing;
  std::string texts =
      pdf::texts_of_saved(pdf.whole().view(), [&](std::string_view bytes) { drawing.add(bytes); });
  return {std::move(texts), drawing.finish()};
}

sandbox::Service compound_service() {
  // A document may hold a HEIC picture. Without the library, that is said when one is met.
  try {
    codecs::heif_library_file();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
  }
  // GMime's iconv loads a module for each charset that it meets.
  Dl_info libc{};
  dladdr(reinterpret_cast<void*>(&iconv_open), &libc);
  const std::string modules = std::filesystem::path(libc.dli_fname).replace_filename("gconv");
  return {answer, {modules, "/usr" + modules}};
}

}  // namespace hushpage::sources
