#pragma once

#include "base/fail.h"
#include "hushpage/progress.h"

namespace hushpage {

inline bool is_cancelled(const Observer& observer) {
  return observer.is_cancelled && observer.is_cancelled();
}

inline void notify(const Observer& observer, const Progress& progress) {
  if (observer.on_progress) observer.on_progress(progress);
}

inline void stop_if_cancelled(const Observer& observer) {
  if (is_cancelled(observer)) fail(ErrorCode::interrupted, "interrupted");
}

/// Reports the work about to start, unless the caller has cancelled.
inline void announce(const Observer& observer, const Progress& progress) {
  stop_if_cancelled(observer);
  notify(observer, progress);
}

}  // namespace hushpage
