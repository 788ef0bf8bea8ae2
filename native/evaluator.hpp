// Derives a state's remaining bits and tells which conditions hold in it.
#pragma once

#include <algorithm>
#include <vector>

#include "program.hpp"

namespace pddlkit {

class Evaluator {
 public:
  explicit Evaluator(const Program& program)
      : program_(program), extended_(program.all_words()), memo_(program.alternatives.size()) {}

  // The state must stay in place until the next call.
  void load(const Word* state) {
    loaded_ = ++epoch_;
    bits_ = state;
    if (program_.all_bits > program_.stored_bits) derive(state);
  }

  const Word* bits() const { return bits_; }

  bool holds(uint32_t condition) {
    for (const Masks& test : program_.tests[condition])
      if ((~bits_[test.word] & test.on) | (bits_[test.word] & test.off)) return false;
    return disjunctions_hold(condition);
  }

  bool disjunctions_hold(uint32_t condition) {
    for (const uint32_t disjunction : program_.disjunctions[condition])
      if (!any_alternative_holds(disjunction)) return false;
    return true;
  }

 private:
  // Disjunctions are shared, so without the memo the work could be exponential in their depth.
  bool any_alternative_holds(uint32_t disjunction) {
    uint64_t& memo = memo_[disjunction];
    // What held once holds for the rest of the state; what did not may, after a new derived bit.
    if (memo >> 1 < (memo & 1 ? loaded_ : epoch_)) {
      const auto alternatives = program_.alternatives[disjunction];
      memo = epoch_ << 1 | std::any_of(alternatives.begin(), alternatives.end(),
                                       [&](uint32_t condition) { return holds(condition); });
    }
    return memo & 1;
  }

  void derive(const Word* state) {
    std::fill(std::copy_n(state, program_.state_words(), extended_.begin()), extended_.end(), 0);
    bits_ = extended_.data();
    uint32_t rule = 0;
    for (const size_t end : program_.stratum_ends)
      for (; rule < end; ++rule) {
        try_rule(rule, rule);
        while (!woken_.empty()) {
          const uint32_t again = woken_.back();
          woken_.pop_back();
          try_rule(again, rule);
        }
      }
  }

  // A new bit wakes the rules that were already tried without it.
  void try_rule(uint32_t rule, uint32_t last_tried) {
    const auto [head, condition] = program_.rules[rule];
    if (test_bit(bits_, head) || !holds(condition)) return;
    set_bit(extended_.data(), head);
    ++epoch_;
    for (const uint32_t other : program_.woken_rules[head - program_.stored_bits])
      if (other <= last_tried) woken_.push_back(other);
  }

  const Program& program_;
  const Word* bits_ = nullptr;
  std::vector<Word> extended_;
  std::vector<uint64_t> memo_;  // by disjunction: the epoch of its last evaluation, and the result
  uint64_t epoch_ = 0;
  uint64_t loaded_ = 0;
  std::vector<uint32_t> woken_;
};

}  // namespace pddlkit
