// Whole-graph questions: least costs to the goal, and strongly connected components.
#pragma once

#include <limits>
#include <queue>

#include "distances.hpp"

namespace pddlkit {

struct Policy {
  Buffer<double> costs;   // infinite where no goal can be reached
  Buffer<int64_t> edges;  // the edge to take; -1 in goals and dead ends
};

// Dijkstra's algorithm from the goals, over reversed edges. Weights are not negative.
inline Policy least_costs(Edges edges, std::span<const uint8_t> flags,
                          std::span<const double> weights, Monitor& monitor) {
  const size_t count = edges.states();
  Buffer<StateId> sources(edges.targets.size());
  Buffer<uint64_t> originals(edges.targets.size());
  const Buffer<uint64_t> starts =
      reverse(edges, monitor, [&](size_t place, StateId source, size_t edge) {
        sources[place] = source;
        originals[place] = edge;
      });
  using Entry = std::pair<double, StateId>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  Policy policy{Buffer<double>(count), Buffer<int64_t>(count)};
  for (StateId state = 0; state < count; ++state) {
    policy.edges[state] = -1;
    if (flags[state] & kGoal)
      queue.emplace(0, state);
    else
      policy.costs[state] = std::numeric_limits<double>::infinity();
  }
  for (size_t step = 0; !queue.empty(); ++step) {
    monitor.tick(step);
    const auto [cost, state] = queue.top();
    queue.pop();
    if (cost > policy.costs[state]) continue;
    for (size_t place = starts[state]; place < starts[state + size_t{1}]; ++place) {
      const double total = cost + weights[originals[place]];
      if (total >= policy.costs[sources[place]]) continue;
      policy.costs[sources[place]] = total;
      policy.edges[sources[place]] = static_cast<int64_t>(originals[place]);
      queue.emplace(total, sources[place]);
    }
  }
  return policy;
}

// The path-based algorithm. Components are numbered as they finish, so edges never lead upward.
inline Buffer<uint32_t> components(Edges edges, Monitor& monitor) {
  constexpr uint32_t kDone = UINT32_MAX;
  Buffer<uint32_t> component(edges.states()), place(edges.states());  // in `open`, from 1
  std::vector<StateId> open;
  std::vector<uint32_t> boundaries;
  std::vector<std::pair<StateId, uint64_t>> path;
  const auto enter = [&](StateId state) {
    open.push_back(state);
    boundaries.push_back(place[state] = static_cast<uint32_t>(open.size()));
    path.emplace_back(state, edges.offsets[state]);
  };
  uint32_t finished = 0;
  enter(0);  // every state is reachable from it
  for (size_t step = 0; !path.empty(); ++step) {
    monitor.tick(step);
    auto& [state, edge] = path.back();
    if (edge < edges.offsets[state + size_t{1}]) {
      const StateId target = edges.targets[edge++];
      if (!place[target])
        enter(target);
      else
        while (boundaries.back() > place[target]) boundaries.pop_back();
      continue;
    }
    if (boundaries.back() == place[state]) {
      for (; open.size() >= boundaries.back(); open.pop_back()) {
        component[open.back()] = finished;
        place[open.back()] = kDone;
      }
      boundaries.pop_back();
      ++finished;
    }
    path.pop_back();
  }
  return component;
}

}  // namespace pddlkit
