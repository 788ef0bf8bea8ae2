// Finds the actions that apply in a state, in ascending order.
//
// With few actions and facts, each byte of the state selects a precomputed set of the actions that
// it permits, and their intersection is the answer, with no branch per action. Otherwise each
// action watches one of the bits that it needs, and only the watchers of set bits are tested.
#pragma once

#include <vector>

#include "evaluator.hpp"

namespace pddlkit {

class Matcher {
 public:
  explicit Matcher(const Program& program)
      : program_(program),
        set_words_(words_for(program.action_count())),
        bytes_(std::max<size_t>(1, (program.all_bits + 7) / 8)),
        tabulated_(set_words_ * bytes_ <= kMostWordsIntersected) {
    tabulated_ ? tabulate() : assign_watchers();
  }

  size_t set_words() const { return set_words_; }

  // `set` has `set_words()` words.
  void find(Evaluator& evaluator, Word* set) const {
    tabulated_ ? intersect(evaluator, set) : test_watchers(evaluator, set);
  }

 private:
  static constexpr size_t kMostWordsIntersected = 512;

  void intersect(Evaluator& evaluator, Word* set) const {
    const auto* bytes = reinterpret_cast<const uint8_t*>(evaluator.bits());
    const Word* rows[kMostWordsIntersected];
    const size_t count = set_words_ ? bytes_ : 0;
    for (size_t byte = 0; byte < count; ++byte)
      rows[byte] = &permitted_[(byte * 256 + bytes[byte]) * set_words_];
    for (size_t word = 0, words = set_words_; word < words; ++word) {
      Word common = ~Word{0};
      for (size_t byte = 0; byte < count; ++byte) common &= rows[byte][word];
      const Word undecided = common & with_disjunctions_[word];
      for_each_bit(&undecided, 1, [&](uint32_t bit) {
        if (!evaluator.disjunctions_hold(program_.preconditions[word * 64 + bit]))
          common &= ~bit_mask(bit);
      });
      set[word] = common;
    }
  }

  void test_watchers(Evaluator& evaluator, Word* set) const {
    std::fill_n(set, set_words_, 0);
    const auto test = [&](const std::vector<uint32_t>& actions) {
      for (const uint32_t action : actions)
        if (evaluator.holds(program_.preconditions[action])) set_bit(set, action);
    };
    test(unwatched_);
    for_each_bit(evaluator.bits(), program_.all_words(),
                 [&](uint32_t bit) { test(watchers_[bit]); });
  }

  void tabulate() {
    std::vector<Word> all(set_words_);
    with_disjunctions_.resize(set_words_);
    for (size_t action = 0; action < program_.action_count(); ++action) {
      set_bit(all.data(), action);
      if (!program_.disjunctions[program_.preconditions[action]].empty())
        set_bit(with_disjunctions_.data(), action);
    }
    for (size_t row = 0; row < bytes_ * 256; ++row)
      permitted_.insert(permitted_.end(), all.begin(), all.end());
    for (size_t action = 0; action < program_.action_count(); ++action)
      for (const Masks& test : program_.tests[program_.preconditions[action]])
        for (size_t part = 0; part < 8; ++part)
          forbid(action, test.word * size_t{8} + part, static_cast<uint8_t>(test.on >> 8 * part),
                 static_cast<uint8_t>(test.off >> 8 * part));
  }

  void forbid(size_t action, size_t byte, uint8_t on, uint8_t off) {
    if (!(on | off)) return;
    for (size_t value = 0; value < 256; ++value)
      if ((~value & on) | (value & off))
        permitted_[(byte * 256 + value) * set_words_ + action / 64] &= ~bit_mask(action);
  }

  // A good bit to watch is seldom set. The guess: one that starts clear and that few actions need.
  void assign_watchers() {
    const auto for_each_needed = [&](size_t action, auto visit) {
      for (const Masks& test : program_.tests[program_.preconditions[action]])
        for_each_bit(&test.on, 1, [&](uint32_t bit) { visit(test.word * 64 + bit); });
    };
    const size_t actions = program_.action_count();
    std::vector<size_t> commonness(program_.all_bits);
    for_each_bit(program_.initial.data(), program_.state_words(),
                 [&](uint32_t bit) { commonness[bit] = actions; });
    for (size_t action = 0; action < actions; ++action)
      for_each_needed(action, [&](uint32_t bit) { ++commonness[bit]; });
    watchers_.resize(program_.all_bits);
    for (uint32_t action = 0; action < actions; ++action) {
      std::vector<uint32_t>* list = &unwatched_;
      size_t least = SIZE_MAX;
      for_each_needed(action, [&](uint32_t bit) {
        if (commonness[bit] >= least) return;
        least = commonness[bit];
        list = &watchers_[bit];
      });
      list->push_back(action);
    }
  }

  const Program& program_;
  const size_t set_words_;
  const size_t bytes_;
  const bool tabulated_;
  std::vector<Word> permitted_;  // by byte, then by its value: a set of actions
  std::vector<Word> with_disjunctions_;
  std::vector<std::vector<uint32_t>> watchers_;  // by bit
  std::vector<uint32_t> unwatched_;
};

}  // namespace pddlkit
