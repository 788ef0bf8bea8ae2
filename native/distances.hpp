// Each state's number of steps to the nearest goal.
//
// Sweeping over the forward edges needs no reversed copy of them. Sweeps alternate in direction,
// so one settles every stretch of a shortest path along which the state numbers only rise or only
// fall, and a few suffice for most spaces. Where they do not, and memory allows, a breadth-first
// search over reversed edges bounds the time.
#pragma once

#include <span>

#include "search.hpp"

namespace pddlkit {

struct Edges {
  std::span<const uint64_t> offsets;
  std::span<const StateId> targets;

  size_t states() const { return offsets.size() - 1; }
};

inline constexpr uint32_t kUnreachable = UINT32_MAX;

inline bool sweep(Edges edges, bool downward, Buffer<uint32_t>& distances, Monitor& monitor) {
  bool improved = false;
  for (size_t step = 0, count = edges.states(); step < count; ++step) {
    monitor.tick(step);
    const size_t state = downward ? count - 1 - step : step;
    uint32_t nearest = kUnreachable;
    for (size_t edge = edges.offsets[state]; edge < edges.offsets[state + 1]; ++edge)
      nearest = std::min(nearest, distances[edges.targets[edge]]);
    const auto best =
        static_cast<uint32_t>(std::min<uint64_t>(distances[state], nearest + uint64_t{1}));
    improved |= best != distances[state];
    distances[state] = best;
  }
  return improved;
}

// Gives each edge a place in the order of targets, and returns where each target's places start.
template <class Put>
Buffer<uint64_t> reverse(Edges edges, Monitor& monitor, Put put) {
  const size_t count = edges.states();
  Buffer<uint64_t> starts(count + 2);
  for (size_t edge = 0; edge < edges.targets.size(); ++edge) {
    monitor.tick(edge);
    ++starts[edges.targets[edge] + size_t{2}];
  }
  for (size_t state = 0; state < count; ++state) starts[state + 2] += starts[state + 1];
  for (StateId state = 0; state < count; ++state) {
    monitor.tick(state);
    for (size_t edge = edges.offsets[state]; edge < edges.offsets[state + 1]; ++edge)
      put(starts[edges.targets[edge] + size_t{1}]++, state, edge);
  }
  return starts;
}

inline void search_backward(Edges edges, Buffer<uint32_t>& distances, Monitor& monitor) {
  Buffer<StateId> sources(edges.targets.size()), queue(edges.states());
  const Buffer<uint64_t> starts = reverse(
      edges, monitor, [&](size_t place, StateId source, size_t) { sources[place] = source; });
  size_t tail = 0;
  for (StateId state = 0; state < edges.states(); ++state) {
    if (distances[state])
      distances[state] = kUnreachable;
    else
      queue[tail++] = state;
  }
  for (size_t head = 0; head < tail; ++head) {
    monitor.tick(head);
    const size_t state = queue[head];
    for (size_t edge = starts[state]; edge < starts[state + 1]; ++edge)
      if (distances[sources[edge]] == kUnreachable) {
        distances[sources[edge]] = distances[state] + 1;
        queue[tail++] = sources[edge];
      }
  }
}

inline Buffer<uint32_t> goal_distances(Edges edges, std::span<const uint8_t> flags,
                                       size_t max_bytes, Monitor& monitor) {
  constexpr int kSweepsWorthTrying = 20;
  const size_t count = edges.states();
  Buffer<uint32_t> distances(count);
  for (size_t state = 0; state < count; ++state)
    distances[state] = flags[state] & kGoal ? 0 : kUnreachable;
  const bool reversal_fits = 16 * count + 4 * edges.targets.size() + 4 * kHugePage <= max_bytes;
  for (int sweeps = 0;; ++sweeps) {
    if (sweeps == kSweepsWorthTrying && reversal_fits) {
      try {
        search_backward(edges, distances, monitor);
        break;
      } catch (const std::bad_alloc&) {  // it allocates before it writes, so sweeps can go on
      }
    }
    if (!sweep(edges, sweeps % 2 == 0, distances, monitor)) break;
  }
  return distances;
}

}  // namespace pddlkit
