// Breadth-first exploration. States are numbered as they are found, so their array is the queue.
//
// Nearly all the time goes to cache misses in the table. So successors are made in batches, and
// their slots, then the states that those point to, are prefetched before any is looked up.
#pragma once

#include <vector>

#include "expander.hpp"
#include "state_table.hpp"

namespace pddlkit {

enum Flag : uint8_t { kGoal = 1, kCut = 2 };

// The edges of state s are those from offsets[s] up to offsets[s + 1].
template <class ActionId>
struct Graph {
  Buffer<Word> states;
  Buffer<uint8_t> flags;
  Buffer<uint64_t> offsets;
  Buffer<StateId> targets;
  Buffer<ActionId> actions;
  Buffer<uint64_t> layers;  // the first state of each depth
  bool out_of_memory = false;

  size_t resident_bytes(size_t words = 0, size_t expanded = 0, size_t edges = 0) const {
    return states.resident_bytes(words) + flags.resident_bytes(expanded) +
           offsets.resident_bytes(expanded) + targets.resident_bytes(edges) +
           actions.resident_bytes(edges) + layers.resident_bytes();
  }
};

struct Limits {
  size_t states;
  size_t bytes;
  bool stop_at_goal;
};

template <class Width, class ActionId>
class Search {
 public:
  Search(const Program& program, Width width, Limits limits, Monitor& monitor)
      : width_(width),
        max_states_(std::min(limits.states, StateTable::kMostStates)),
        max_bytes_(limits.bytes),
        stop_at_goal_(limits.stop_at_goal),
        slow_states_(program.slow_to_evaluate()),
        monitor_(monitor),
        expander_(program, width),
        batch_(width),
        hashes_(batch_.capacity) {
    const Word* initial = program.initial.data();
    graph_.states.extend(width);
    std::copy_n(initial, size_t{width}, graph_.states.data());
    graph_.offsets.push_back(0);
    table_.make_room(1, monitor);
    const uint32_t hash = hash_state(initial, width);
    table_.find(initial, hash, graph_.states.data(), width) = {hash, 1};
  }

  Graph<ActionId> run() && {
    size_t layer_end = 0;
    while (expanded() < found_) {
      if (expanded() == layer_end) {
        graph_.layers.push_back(layer_end);
        layer_end = found_;
      }
      fill_batch(layer_end);
      if (!make_room()) {
        graph_.out_of_memory = true;
        if (expanded()) break;
        max_states_ = found_;  // finish the first state among those known, to have a result
        reserve(0);
      }
      record_batch();
      if (reached_goal() || (graph_.out_of_memory && expanded())) break;
      monitor_.progress = {found_, graph_.targets.size(), graph_.layers.size() - 1};
      monitor_.tick();
    }
    if (expanded() < found_) keep_expanded_states();
    return std::move(graph_);
  }

 private:
  size_t expanded() const { return graph_.flags.size(); }

  bool reached_goal() const {
    return stop_at_goal_ && !batch_.goals.empty() && batch_.goals.back();
  }

  void fill_batch(size_t layer_end) {
    batch_.clear();
    for (size_t state = expanded(); state < layer_end && !batch_.full(); ++state) {
      expander_.expand(&graph_.states[state * width_], batch_);
      if (reached_goal()) break;
      if (slow_states_) monitor_.tick();
    }
  }

  bool make_room() {
    const size_t new_states = std::min(batch_.size, max_states_ - found_);
    const size_t bytes =
        graph_.resident_bytes(new_states * width_, batch_.ends.size(), batch_.size);
    if (bytes + table_.peak_bytes(found_ + new_states) > max_bytes_) return false;
    try {
      reserve(new_states);
    } catch (const std::bad_alloc&) {
      return false;
    }
    return true;
  }

  void reserve(size_t new_states) {
    table_.make_room(found_ + new_states, monitor_);
    graph_.states.reserve(new_states * width_);
    graph_.flags.reserve(batch_.ends.size());
    graph_.offsets.reserve(batch_.ends.size());
    graph_.targets.reserve(batch_.size);
    graph_.actions.reserve(batch_.size);
  }

  void prefetch_batch() {
    for (size_t index = 0; index < batch_.size; ++index) {
      hashes_[index] = hash_state(&batch_.successors[index * width_], width_);
      prefetch(&table_.home(hashes_[index]));
    }
    for (size_t index = 0; index < batch_.size; ++index) {
      const StateTable::Slot slot = table_.home(hashes_[index]);
      const size_t number_plus_one = slot.hash == hashes_[index] ? slot.number_plus_one : 0;
      prefetch(graph_.states.data() + (std::max<size_t>(number_plus_one, 1) - 1) * width_);
    }
  }

  void record_batch() {
    prefetch_batch();
    Word* const states = graph_.states.data();
    size_t edges = graph_.targets.size(), found = found_, index = 0;
    for (size_t source = 0;; ++source) {
      const bool finished = source < batch_.ends.size();
      for (const size_t end = finished ? batch_.ends[source] : batch_.size; index < end; ++index) {
        const Word* successor = &batch_.successors[index * width_];
        StateTable::Slot& slot = table_.find(successor, hashes_[index], states, width_);
        if (!slot.number_plus_one) {
          if (found == max_states_) {
            cut_ = kCut;
            continue;
          }
          for (size_t word = 0; word < width_; ++word)
            states[found * width_ + word] = successor[word];
          slot = {hashes_[index], static_cast<uint32_t>(++found)};
        }
        graph_.targets[edges] = slot.number_plus_one - 1;
        graph_.actions[edges++] = static_cast<ActionId>(batch_.actions[index]);
      }
      if (!finished) break;
      graph_.flags.push_back(std::exchange(cut_, 0) | (batch_.goals[source] ? kGoal : 0));
      graph_.offsets.push_back(edges);
    }
    found_ = found;
    graph_.states.set_size(found * width_);
    graph_.targets.set_size(edges);
    graph_.actions.set_size(edges);
  }

  // The expanded states and the edges among them are a closed prefix that needs no more memory.
  void keep_expanded_states() {
    const size_t kept = expanded();
    size_t read = 0, written = 0;
    for (size_t state = 0; state < kept; ++state) {
      monitor_.tick(state);
      for (; read < graph_.offsets[state + 1]; ++read) {
        if (graph_.targets[read] >= kept) {
          graph_.flags[state] |= kCut;
          continue;
        }
        graph_.targets[written] = graph_.targets[read];
        graph_.actions[written++] = graph_.actions[read];
      }
      graph_.offsets[state + 1] = written;
    }
    graph_.states.set_size(kept * width_);
    graph_.targets.set_size(written);
    graph_.actions.set_size(written);
    if (graph_.layers[graph_.layers.size() - 1] == kept)
      graph_.layers.set_size(graph_.layers.size() - 1);
  }

  const Width width_;
  size_t max_states_;
  const size_t max_bytes_;
  const bool stop_at_goal_;
  const bool slow_states_;
  Monitor& monitor_;
  Expander<Width> expander_;
  StateTable table_;
  Graph<ActionId> graph_;
  size_t found_ = 1;
  Batch batch_;
  std::vector<uint32_t> hashes_;
  uint8_t cut_ = 0;  // of the state that is being recorded
};

}  // namespace pddlkit
