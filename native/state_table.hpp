// From a packed state to its number. The states themselves are stored once, by the caller.
//
// Open addressing with linear probing. A slot holds a 32-bit hash beside the number, and the hash
// alone decides the position: a probe rarely reads a state in vain, and growing reads none.
#pragma once

#include "bits.hpp"
#include "buffer.hpp"
#include "monitor.hpp"

namespace pddlkit {

template <class Width>
uint32_t hash_state(const Word* state, Width width) {
  Word hash = 0;
  for (size_t word = 0; word < width; ++word) {
    hash = (hash ^ state[word]) * 0x9E3779B97F4A7C15;
    hash ^= hash >> 32;
  }
  return static_cast<uint32_t>(hash * 0xD6E8FEB86659FD93 >> 32);
}

class StateTable {
 public:
  struct Slot {
    uint32_t hash;
    uint32_t number_plus_one;  // zero in an empty slot, as fresh pages are
  };

  // Three quarters of the 2^32 slots that a hash can address.
  static constexpr size_t kMostStates = size_t{3} << 30;

  // The most memory in use while making room for this many states.
  size_t peak_bytes(size_t states) const {
    const size_t slots = slots_for(states);
    return (slots + (slots > slots_.size() ? slots_.size() : 0)) * sizeof(Slot);
  }

  void make_room(size_t states, Monitor& monitor) {
    const size_t count = slots_for(states);
    if (count == slots_.size()) return;
    Buffer<Slot> grown(count);
    const int shift = 32 - std::countr_zero(count);
    for (size_t old = 0; old < slots_.size(); ++old) {
      monitor.tick(old);
      if (!slots_[old].number_plus_one) continue;
      size_t position = slots_[old].hash >> shift;
      while (grown[position].number_plus_one) position = (position + 1) & (count - 1);
      grown[position] = slots_[old];
    }
    slots_ = std::move(grown);
    shift_ = shift;
  }

  const Slot& home(uint32_t hash) const { return slots_[hash >> shift_]; }

  // The slot that holds the state, or else the empty one where it belongs.
  template <class Width>
  Slot& find(const Word* state, uint32_t hash, const Word* states, Width width) {
    for (size_t position = hash >> shift_;; position = (position + 1) & (slots_.size() - 1)) {
      Slot& slot = slots_[position];
      if (!slot.number_plus_one) return slot;
      if (slot.hash != hash) continue;
      const Word* stored = states + size_t{slot.number_plus_one - 1} * width;
      Word difference = 0;
      for (size_t word = 0; word < width; ++word) difference |= stored[word] ^ state[word];
      if (!difference) return slot;
    }
  }

 private:
  size_t slots_for(size_t states) const {
    size_t count = std::max<size_t>(slots_.size(), 1024);
    while (states > count / 4 * 3 && count < size_t{1} << 32) count *= 2;
    return count;
  }

  Buffer<Slot> slots_;
  int shift_ = 0;
};

}  // namespace pddlkit
