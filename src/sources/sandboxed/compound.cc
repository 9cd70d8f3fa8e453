// The parent's half.

#include "sources/sandboxed/compound.h"

#include <algorithm>

#include "base/limits.h"
#include "sandbox/scope.h"
#include "sources/sandboxed/compound_tasks.h"

namespace hushpage::sources {
namespace {

using sandbox::Message, sandbox::require;

// Such a file has no pages, so it gets a page's time for each so many bytes.
constexpr std::uint64_t kBytesForAPage = 5'000'000;

class Exchange {
 public:
  /// What may answer the worker's questions.
  struct Partners {
    const Write* write = nullptr;
    Editor* editor = nullptr;
    DocumentReader* reader = nullptr;
  };

  Exchange(const File& file, Partners partners)
      : file_(file),
        partners_(partners),
        time_(sandbox::Scope::Pages{1 + file.input.size / kBytesForAPage}),
        worker_({"compound"}) {}

  Message run(CompoundTask task, const CompoundFormat* format) {
    constexpr std::uint64_t kSmall = 1 << 20;
    const Input& input = file_.input;
    const Editor* editor = partners_.editor;
    // Any other is fetched a part at a time, as a long mailbox must be.
    const bool goes_whole =
        input.size <= (input.path.empty() && !input.bytes ? kSmall : limits::kFileBytes);
    return worker_->ask(
        Message::of(task, std::ranges::find(kCompoundFormats, format) - kCompoundFormats.begin(),
                    goes_whole ? input.whole() : Bytes(), input.size, input.is_string,
                    file_.name.filename().native(), file_.text, file_.is_nested, file_.is_body,
                    editor != nullptr && editor->writes(),
                    editor != nullptr && editor->keeps_comments),
        [this](Message& question) { return answer(question); });
  }

 private:
  template <typename Partner>
  static Partner& present(Partner* partner) {
    require(partner != nullptr);
    return *partner;
  }

  std::function<std::string()> content() const {
    return [this] { return worker_->channel().ask({}).take<Binary>().bytes; };
  }

  NestedFile take_nested(Message& question) const {
    NestedFile nested{question.take<std::string>(),
                      content(),
                      question.take<std::optional<TextFormat>>(),
                      {question.take<std::vector<Shift>>()}};
    require(std::ranges::is_sorted(nested.to_original.shifts, {}, &Shift::made));
    return nested;
  }

  Message answer(Message& question) {
    switch (question.take<CompoundQuestion>()) {
      case CompoundQuestion::input: {
        const auto place = question.take<Range>();
        require(place.begin <= place.end && place.end <= file_.input.size);
        Bytes::check_size(place.size(), ErrorCode::input, limits::kFileBytes);
        return Message::of(Binary{file_.input.read(place.begin, place.size())});
      }
      case CompoundQuestion::write:
        present(partners_.write)(question.take<Binary>().bytes);
        return {};
      case CompoundQuestion::edits: {
        const Passage passage = take_passage(question);
        return Message::of(
            present(partners_.editor).edits_for(passage, question.take<Part::Kind>()));
      }
      case CompoundQuestion::rewrite: {
        std::optional<NewFile> file = present(partners_.editor).rewrite(take_nested(question));
        return file ? Message::of(true, Binary{std::move(file->content)}, file->extension)
                    : Message::of(false);
      }
      case CompoundQuestion::blocks:
        return Message::of(present(partners_.reader).blocks_of(take_nested(question)));
      case CompoundQuestion::picture: break;
    }
    auto description = question.take<std::string>();
    return Message::of(
        present(partners_.reader)
            .picture(std::move(description), question.take<bool>() ? content() : nullptr));
  }

  const File& file_;
  Partners partners_;
  sandbox::Scope time_;
  sandbox::JobWorker worker_;
};

void rewrite(CompoundTask task, const CompoundFormat& format, const File& file, Editor& editor,
             const Write& write) {
  Message answer = Exchange(file, {&write, &editor}).run(task, &format);
  take_omissions(answer, editor.omissions);
}

}  // namespace

void rebuild_in_worker(const CompoundFormat& format, const File& file, Editor& editor,
                       const Write& write) {
  if (!sandbox::is_on()) return format.rebuild(file, editor, write);
  rewrite(CompoundTask::rebuild, format, file, editor, write);
}

void restore_in_worker(const CompoundFormat& format, const File& file, Editor& editor,
                       const Write& write) {
  if (!sandbox::is_on()) return format.restore(file, editor, write);
  rewrite(CompoundTask::restore, format, file, editor, write);
}

void audit_in_worker(const CompoundFormat& format, const File& file, const Write& write) {
  if (!sandbox::is_on()) return format.audit(file, write);
  Exchange(file, {&write}).run(CompoundTask::audit, &format);
}

std::vector<Page> read_in_worker(const CompoundFormat& format, const File& file,
                                 DocumentReader& reader) {
  if (!sandbox::is_on()) return format.read(file, reader);
  Message answer = Exchange(file, {.reader = &reader}).run(CompoundTask::read, &format);
  take_omissions(answer, reader.omissions);
  return take_pages(answer);
}

Contents contents_of(const Input& container) {
  if (!sandbox::is_on()) return look_inside(container);
  return Exchange({container}, {}).run(CompoundTask::look_inside, nullptr).take<Contents>();
}

SavedPdf read_saved_pdf(const Input& pdf) {
  if (!sandbox::is_on()) return digest_pdf(pdf);
  return Exchange({pdf}, {}).run(CompoundTask::digest_pdf, nullptr).take<SavedPdf>();
}

}  // namespace hushpage::sources
