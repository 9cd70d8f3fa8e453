#pragma once

#include <algorithm>
#include <list>
#include <memory>
#include <mutex>
#include <string>

namespace hushpage::jobs {

/// Keeps the few objects that were last used. Threads may share one.
template <typename Object>
class Recent {
 public:
  template <typename Make>
  std::shared_ptr<const Object> get(const std::string& key, const Make& make) {
    constexpr std::size_t kMostKept = 8;
    const std::lock_guard lock(mutex_);
    const auto found = std::ranges::find(entries_, key, &Entry::first);
    if (found == entries_.end()) {
      entries_.emplace_front(key, std::make_shared<Object>(make()));
    } else {
      entries_.splice(entries_.begin(), entries_, found);
    }
    if (entries_.size() > kMostKept) entries_.pop_back();
    return entries_.front().second;
  }

 private:
  using Entry = std::pair<std::string, std::shared_ptr<const Object>>;

  std::mutex mutex_;
  std::list<Entry> entries_;
};

}  // namespace hushpage::jobs
