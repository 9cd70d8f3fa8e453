#include "redaction/restore_compound.h"

#include <filesystem>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "base/observe.h"
#include "sources/compound/nesting.h"
#include "sources/sandboxed/compound.h"
#include "sources/text/text_source.h"

namespace hushpage::redaction {
namespace {

class Restorer final : public sources::Editor {
 public:
  Restorer(const sources::File& file, const Originals& originals, const Observer& observer)
      : nesting_(file), originals_(originals), observer_(observer) {}

  bool writes() const override { return true; }

  std::vector<sources::Edit> edits_for(const Passage& passage, sources::Part::Kind) override {
    stop_if_cancelled(observer_);
    return find_replaced(passage, originals_, count);
  }

  std::optional<sources::NewFile> rewrite(const sources::NestedFile& nested) override {
    sources::NewFile result{nested.content(), std::filesystem::path(nested.name).extension()};
    ++depth_;
    sources::fault_in([&] { result = restored(nesting_.open(nested, depth_)).value_or(result); });
    --depth_;
    return result;
  }

  Restoration count;

 private:
  std::optional<sources::NewFile> restored(const sources::File& file) {
    const sources::Adapter& adapter = sources::adapter_for(file);
    if (adapter.compound == nullptr && &adapter != &sources::kTextAdapter) return std::nullopt;
    sources::NewFile result{"", adapter.redacted_extensions(file, {}).front()};
    const auto write = [&](std::string_view bytes) { result.content += bytes; };
    if (adapter.compound != nullptr && adapter.compound->restore != nullptr) {
      restore_in_worker(*adapter.compound, file, *this, write);
      return result;
    }
    const Restoration own =
        restore({file.input, file.name, file.text}, "", originals_, observer_, write);
    count.restored += own.restored;
    count.unknown.insert(own.unknown.begin(), own.unknown.end());
    return result;
  }

  sources::Nesting nesting_;
  const Originals& originals_;
  const Observer& observer_;
  std::size_t depth_ = 0;
};

}  // namespace

Restoration restore_compound(const sources::File& file, const Originals& originals,
                             const Observer& observer, const sources::Write& write,
                             sources::Omissions& omissions) {
  Restorer restorer(file, originals, observer);
  restore_in_worker(*sources::adapter_for(file).compound, file, restorer, write);
  omissions = std::move(restorer.omissions);
  return restorer.count;
}

}  // namespace hushpage::redaction
