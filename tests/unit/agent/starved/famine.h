// Makes memory run out at a chosen allocation, so that a test can try each one in turn.
#pragma once

#include <cstddef>

namespace porthole::test {

/// One at a time. It strikes every thread but the test's own, and that one within `suffer`.
class Famine {
 public:
  enum class Length : unsigned char { OneAllocation, UntilOver };

  Famine(std::size_t successes_first, Length length);
  Famine(const Famine&) = delete;
  ~Famine() { end(); }

  void end();
  /// Whether any allocation has failed.
  bool has_struck() const;

  static void suffer(const auto& work) {
    const Exemption lifted(false);
    work();
  }
  /// For the test's own bookkeeping, in a callback.
  static void spare(const auto& work) {
    const Exemption granted(true);
    work();
  }

 private:
  class Exemption {
   public:
    explicit Exemption(bool is_exempt);
    Exemption(const Exemption&) = delete;
    ~Exemption();

   private:
    bool was_exempt_;
  };

  Exemption for_the_test_{true};
};

}  // namespace porthole::test
