// Long loops call `tick` often. About twenty times a second that reaches the caller, who may show
// progress or throw to interrupt.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <utility>

namespace pddlkit {

struct Progress {
  uint64_t states = 0;
  uint64_t transitions = 0;
  uint64_t depth = 0;
};

class Monitor {
 public:
  explicit Monitor(std::function<void(const Progress&)> report) : report_(std::move(report)) {}

  Progress progress;

  void tick() {
    const auto now = Clock::now();
    if (now - last_ < std::chrono::milliseconds(50)) return;
    last_ = now;
    report_(progress);
  }

  // For loops whose steps are too short to read the clock in each.
  void tick(uint64_t step) {
    if (step % 4096 == 0) tick();
  }

 private:
  using Clock = std::chrono::steady_clock;
  std::function<void(const Progress&)> report_;
  Clock::time_point last_ = Clock::now();
};

}  // namespace pddlkit
