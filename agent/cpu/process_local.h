// Owns an object that has threads, and so is of no use to a forked child.
#pragma once

#include <memory>
#include <tuple>

#include "process_stamp.h"

namespace porthole {

/// A child leaks what it inherited, because the threads are gone and their locks may be held.
template <typename T>
class ProcessLocal {
 public:
  ProcessLocal() = default;
  ProcessLocal(const ProcessLocal&) = delete;
  ProcessLocal& operator=(const ProcessLocal&) = delete;
  ~ProcessLocal() { reset(); }

  void reset(std::unique_ptr<T> object = nullptr) {
    if (is_inherited()) std::ignore = object_.release();
    object_ = std::move(object);
    process_ = {};
  }

  std::unique_ptr<T> take() { return std::move(object_); }

  bool is_inherited() const { return object_ && process_.is_inherited(); }
  T* get() const { return object_.get(); }
  T* operator->() const { return get(); }

 private:
  std::unique_ptr<T> object_;
  ProcessStamp process_;
};

}  // namespace porthole
