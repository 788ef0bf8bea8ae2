// Turns a state into its successors, and collects those of many states in a batch.
#pragma once

#include <array>
#include <vector>

#include "buffer.hpp"
#include "matcher.hpp"

namespace pddlkit {

// Of fixed capacity, since one wide state can have more successors than fit in memory.
struct Batch {
  explicit Batch(size_t width)
      : capacity(std::clamp<size_t>((size_t{1} << 16) / width, 1, 512)),
        successors(capacity * width),
        actions(capacity) {}

  const size_t capacity;
  size_t size = 0;
  std::vector<Word> successors;
  std::vector<uint32_t> actions;
  std::vector<size_t> ends;    // by finished state: where its successors end
  std::vector<uint8_t> goals;  // by finished state

  bool full() const { return size == capacity || ends.size() == capacity; }
  void clear() {
    size = 0;
    ends.clear();
    goals.clear();
  }
};

template <class Width>
class Expander {
 public:
  Expander(const Program& program, Width width)
      : program_(program),
        width_(width),
        matcher_(program),
        evaluator_(program),
        applicable_(matcher_.set_words()),
        actions_(program.action_count()),
        added_(width) {
    for (size_t action = 0; action < program.action_count(); ++action) {
      conditional_ |= !program.effect_conditions[action].empty();
      if constexpr (kDense) {
        dense_.resize(dense_.size() + 2 * width);
        for (const Masks& change : program.changes[action]) {
          dense_[2 * (action * width + change.word)] |= change.on;
          dense_[2 * (action * width + change.word) + 1] |= change.off;
        }
      }
    }
  }

  // Appends the state's successors to the batch. If they do not all fit, the next call must be
  // for the same state, and goes on from there.
  void expand(const Word* state, Batch& batch) {
    evaluator_.load(state);
    if (next_ == count_) {
      matcher_.find(evaluator_, applicable_.data());
      size_t count = 0;
      for_each_bit(applicable_.data(), applicable_.size(),
                   [&](uint32_t action) { actions_[count++] = action; });
      next_ = 0;
      count_ = count;
    }
    const size_t taken = std::min(count_ - next_, batch.capacity - batch.size);
    const uint32_t* from = actions_.data() + next_;
    uint32_t* actions = batch.actions.data() + batch.size;
    Word* successors = batch.successors.data() + batch.size * width_;
    for (size_t index = 0; index < taken; ++index)
      apply(actions[index] = from[index], state, successors + index * width_);
    batch.size += taken;
    next_ += taken;
    if (next_ < count_) return;
    batch.ends.push_back(batch.size);
    batch.goals.push_back(evaluator_.holds(program_.goal));
  }

 private:
  // Masks over the whole state avoid branches, but take too much room when states are wide.
  static constexpr bool kDense = !std::is_same_v<Width, size_t>;

  void apply(uint32_t action, const Word* state, Word* next) {
    if (conditional_ && !program_.effect_conditions[action].empty()) {
      apply_conditional(action, state, next);
    } else if constexpr (kDense) {
      const Word* masks = &dense_[2 * action * width_];
      for (size_t word = 0; word < width_; ++word)
        next[word] = (state[word] & ~masks[2 * word + 1]) | masks[2 * word];
    } else {
      std::copy_n(state, width_, next);
      for (const Masks& change : program_.changes[action]) next[change.word] &= ~change.off;
      for (const Masks& change : program_.changes[action]) next[change.word] |= change.on;
    }
  }

  // Bits are switched on last, so that switching on wins over switching off.
  void apply_conditional(uint32_t action, const Word* state, Word* next) {
    const auto fire = [&](std::span<const Masks> changes) {
      for (const Masks& change : changes) {
        next[change.word] &= ~change.off;
        added_[change.word] |= change.on;
      }
    };
    for (size_t word = 0; word < width_; ++word) next[word] = state[word];
    fire(program_.changes[action]);
    size_t effect = program_.first_effect[action];
    for (const uint32_t condition : program_.effect_conditions[action]) {
      if (evaluator_.holds(condition)) fire(program_.effect_changes[effect]);
      ++effect;
    }
    for (size_t word = 0; word < width_; ++word) next[word] |= std::exchange(added_[word], 0);
  }

  const Program& program_;
  const Width width_;
  const Matcher matcher_;
  Evaluator evaluator_;
  std::vector<Word> applicable_;
  std::vector<uint32_t> actions_;  // those that apply: `count_`, of which `next_` are done
  size_t count_ = 0;
  size_t next_ = 0;
  std::vector<Word> added_;
  std::vector<Word> dense_;  // by action, then by word: the bits switched on, and off
  bool conditional_ = false;
};

}  // namespace pddlkit
