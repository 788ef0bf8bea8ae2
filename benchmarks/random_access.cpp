// The machine's limit: nanoseconds per read of a random cache line, prefetched well ahead.
// Usage: random_access MEGABYTES THREADS, where MEGABYTES is a power of two.
#include <chrono>
#include <cstdio>

#include "../native/buffer.hpp"
#include "../native/machine.hpp"

int main(int count, char** words) {
  if (count != 3) return 2;
  constexpr size_t kReads = 1 << 24, kAhead = 64;
  const size_t size = std::strtoull(words[1], nullptr, 10) << 17, threads = std::atoi(words[2]);
  pddlkit::Buffer<uint64_t> memory(size);
  std::fill_n(memory.data(), size, 1);
  const auto at = [&](uint64_t step) {
    step *= 0x9E3779B97F4A7C15;
    return &memory[(step ^ step >> 32) * 0xD6E8FEB86659FD93 >> 24 & (size - 1)];
  };
  std::atomic<uint64_t> reads = 0;
  const auto started = std::chrono::steady_clock::now();
  pddlkit::in_parallel(threads, [&](size_t thread) {
    uint64_t sum = 0;
    for (size_t step = thread * kReads; step < (thread + 1) * kReads; ++step) {
      pddlkit::prefetch(at(step + kAhead));
      sum += *at(step);
    }
    reads += sum;
  });
  const std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - started;
  std::printf("%.2f\n", time.count() / reads);
}
