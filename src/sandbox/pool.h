#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "sandbox/worker.h"

namespace hushpage::sandbox {

/// Workers that wait for their next question. Threads may share one.
class Pool {
 public:
  /// A worker that is one thread's until this goes.
  class Lease {
   public:
    Lease(Pool& pool, const Role& role) : pool_(pool), worker_(pool.take(role)) {}
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease() { pool_.give_back(std::move(worker_)); }
    Worker* operator->() const { return worker_.get(); }

   private:
    Pool& pool_;
    std::unique_ptr<Worker> worker_;
  };

 private:
  std::unique_ptr<Worker> take(const Role& role);
  void give_back(std::unique_ptr<Worker> worker);

  std::mutex mutex_;
  std::vector<std::unique_ptr<Worker>> idle_;
};

}  // namespace hushpage::sandbox
