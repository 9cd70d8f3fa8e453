#include "sources/sandboxed/pages.h"

#include <algorithm>
#include <atomic>
#include <list>
#include <mutex>

#include "base/limits.h"
#include "codecs/decoders.h"
#include "codecs/image_file.h"
#include "image/warp.h"
#include "pdf/pdf_file.h"
#include "pdf/pdfium.h"
#include "sandbox/scope.h"
#include "sources/sandboxed/page_members.h"

namespace hushpage {
namespace {

enum class Task {
  describe,
  draw,
  store_image,
  rebuild,
  copy,
  store_objects,
  list_attachments,
  read_attachment
};

}  // namespace

template <>
inline constexpr auto sandbox::kLast<Task> = Task::read_attachment;

namespace sources {
namespace {

using sandbox::Message, sandbox::require;

std::unique_ptr<PageSource> open_here(const Bytes& file, const std::string& password) {
  return image_kind_of(file.view()) ? open_image(file) : open_pdf(file, password);
}

Message answer_on_page(Task task, PageSource& source, Message& question) {
  if (task == Task::store_objects) {
    const auto ids = question.take<std::vector<std::int64_t>>();
    return Message::of(source.stored_objects(ids, question.take<bool>()));
  }
  const int index = question.take<int>();
  if (task == Task::draw) return Message::of(source.render(index, question.take<Rendering>()));
  if (task == Task::store_image) return Message::of(source.stored_image(index));
  if (task == Task::copy) return Message::of(source.copy(index, question.take<bool>()));
  const auto bars = question.take<std::vector<Quad>>();
  return Message::of(source.rebuild(index, bars, question.take<double>()));
}

// A worker keeps the last files that it has opened, and asks for one that it lacks. So any worker
// can draw any page, and one that is lost takes nothing with it.
class PageService {
 public:
  Message operator()(Message& question, sandbox::Channel& parent) {
    const auto task = question.take<Task>();
    Open& file = open(question.take<std::uint64_t>(), parent);
    if (task == Task::describe)
      return Message::of(file.source->page_count(), file.source->is_scalable());
    if (task != Task::list_attachments && task != Task::read_attachment) {
      Message answer = answer_on_page(task, *file.source, question);
      file.bytes.release_pages();
      return answer;
    }
    if (file.attachments.empty()) file.attachments = file.source->attachments();
    if (task == Task::read_attachment)
      return Message::of(Binary{file.attachments.at(question.take<std::size_t>()).content()});
    std::vector<std::string> names;
    names.reserve(file.attachments.size());
    for (const Attachment& attachment : file.attachments) names.push_back(attachment.name);
    return Message::of(names);
  }

 private:
  struct Open {
    std::uint64_t id;
    Bytes bytes;
    std::shared_ptr<PageSource> source;
    std::vector<Attachment> attachments;
  };

  Open& open(std::uint64_t id, sandbox::Channel& parent) {
    constexpr std::size_t kMostOpen = 2;  // Verifying draws a result and its input in turn.
    if (const auto found = std::ranges::find(files_, id, &Open::id); found != files_.end()) {
      files_.splice(files_.begin(), files_, found);
      return files_.front();
    }
    if (files_.size() == kMostOpen) files_.pop_back();
    Message given = parent.ask({});
    const auto bytes = given.take<Bytes>();
    return files_.emplace_front(Open{id, bytes, open_here(bytes, given.take<Binary>().bytes)});
  }

  std::list<Open> files_;
};

class WorkerPages final : public PageSource {
 public:
  WorkerPages(Bytes file, std::string password) : file_(std::move(file)) {
    const std::optional<ImageKind> kind = image_kind_of(file_.view());
    role_.argument = !kind ? "pdfium" : kind == ImageKind::heic ? "heif" : "";
    if (!kind) password_.bytes = std::move(password);
    Message answer = ask(Task::describe);
    page_count_ = answer.take<int>();
    check_page_count(page_count_);
    is_scalable_ = answer.take<bool>();
  }

  int page_count() const override { return page_count_; }
  bool is_scalable() const override { return is_scalable_; }

  std::vector<Attachment> attachments() const override {
    std::vector<Attachment> attachments;
    if (!is_scalable_) return attachments;
    for (std::string& name : ask(Task::list_attachments).take<std::vector<std::string>>()) {
      attachments.push_back({std::move(name), [this, index = attachments.size()] {
                               return ask(Task::read_attachment, index).take<Binary>().bytes;
                             }});
    }
    return attachments;
  }

  PageImage draw(int index, const Rendering& rendering) override {
    Message answer = ask(Task::draw, index, rendering);
    return take_page(answer);
  }

  std::optional<StoredImage> stored_image(int index) override {
    return ask(Task::store_image, index).take<std::optional<StoredImage>>();
  }

  VectorPage rebuild(int index, const std::vector<Quad>& bars, double dpi) override {
    auto page = ask(Task::rebuild, index, bars, dpi).take<VectorPage>();
    for (const PrintedGlyph& glyph : page.glyphs) require(glyph.outline < page.outlines.size());
    for (const Box& patch : page.patches) require(!PixelBox(patch, page.ground).empty());
    return page;
  }

  CopiedPage copy(int index, bool drops_hidden_text) override {
    auto page = ask(Task::copy, index, drops_hidden_text).take<CopiedPage>();
    std::size_t done = 0;
    for (const StoredPage::Text& text : page.stored.texts) {
      require(done <= text.begin && text.begin <= text.end);
      done = text.end;
    }
    require(done <= page.stored.content.bytes.size() && std::abs(page.stored.rotation) < 360);
    return page;
  }

  std::vector<StoredObject> stored_objects(const std::vector<std::int64_t>& ids,
                                           bool drops_invisible_text) override {
    auto objects =
        ask(Task::store_objects, ids, drops_invisible_text).take<std::vector<StoredObject>>();
    require(objects.size() == ids.size());
    return objects;
  }

 private:
  template <typename... Details>
  Message ask(Task task, const Details&... details) const {
    const sandbox::Pool::Lease worker(*workers_, role_);
    return worker->ask(Message::of(task, id_, details...),
                       [&](Message&) { return Message::of(file_, password_); });
  }

  static inline std::atomic<std::uint64_t> last_id = 0;
  const std::uint64_t id_ = ++last_id;
  const std::shared_ptr<sandbox::Pool> workers_ = sandbox::Scope::job().workers;
  sandbox::Role role_{"pages"};
  Bytes file_;
  Binary password_;
  int page_count_ = 0;
  bool is_scalable_ = false;
};

// No kind of file can be drawn by two threads at once.
class OwnPages final : public PageSource {
 public:
  explicit OwnPages(std::unique_ptr<PageSource> source) : source_(std::move(source)) {}

  int page_count() const override { return source_->page_count(); }
  bool is_scalable() const override { return source_->is_scalable(); }
  std::vector<Attachment> attachments() const override { return source_->attachments(); }
  PageImage draw(int index, const Rendering& rendering) override {
    const std::lock_guard lock(mutex_);
    return source_->render(index, rendering);
  }
  std::optional<StoredImage> stored_image(int index) override {
    const std::lock_guard lock(mutex_);
    return source_->stored_image(index);
  }
  VectorPage rebuild(int index, const std::vector<Quad>& bars, double dpi) override {
    const std::lock_guard lock(mutex_);
    return source_->rebuild(index, bars, dpi);
  }
  CopiedPage copy(int index, bool drops_hidden_text) override {
    const std::lock_guard lock(mutex_);
    return source_->copy(index, drops_hidden_text);
  }
  std::vector<StoredObject> stored_objects(const std::vector<std::int64_t>& ids,
                                           bool drops_invisible_text) override {
    const std::lock_guard lock(mutex_);
    return source_->stored_objects(ids, drops_invisible_text);
  }

 private:
  std::mutex mutex_;
  std::unique_ptr<PageSource> source_;
};

bool is_index_or_none(int index, std::size_t count) {
  return index == kNoIndex || (index >= 0 && static_cast<std::size_t>(index) < count);
}

}  // namespace

PageImage take_page(Message& answer) {
  auto page = answer.take<PageImage>();
  const Image& pixels = page.pixels;
  const TextLayer& layer = page.layer;
  codecs::check_image_size(pixels.width, pixels.height);
  require(page.width > 0 && page.height > 0 && page.dpi >= 0);
  require(layer.rest.bytes.empty() ||
          (layer.rest.width == pixels.width && layer.rest.height == pixels.height));
  require(std::ssize(layer.glyphs) <= limits::kPageCharacters);
  for (const Glyph& glyph : layer.glyphs) {
    require(!glyph.text.empty() && is_index_or_none(glyph.link, layer.links.size()) &&
            is_index_or_none(glyph.tag, layer.tags.size()));
  }
  for (const Tag& tag : layer.tags) {
    require(tag.heading_level >= 0 && tag.heading_level <= 9 && tag.table >= kNoIndex &&
            (tag.table == kNoIndex || tag.row < limits::kTableCells) &&
            std::max(tag.row_span, tag.column_span) <= Tag::kWidestSpan);
  }
  return page;
}

std::unique_ptr<PageSource> open_pages_in_worker(const Bytes& file, const std::string& password) {
  if (!sandbox::is_on()) return std::make_unique<OwnPages>(open_here(file, password));
  return std::make_unique<WorkerPages>(file, password);
}

sandbox::Service page_service(const std::string& library) {
  if (library == "heif") codecs::heif_library_file();
  if (library != "pdfium") return {PageService()};
  const pdf::PdfiumLock loaded;
  // Where PDFium looks for a font that a file names and does not hold.
  return {PageService(), {"/usr/share/fonts", "/usr/share/X11/fonts", "/usr/local/share/fonts"}};
}

}  // namespace sources
}  // namespace hushpage
