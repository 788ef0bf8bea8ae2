// The module pddlkit.space._kernel. Its types are stated in _kernel.pyi.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <memory>

#include "analysis.hpp"

namespace nb = nanobind;

namespace pddlkit {
namespace {

static_assert(std::endian::native == std::endian::little, "states are read byte by byte");

template <class T>
using Input = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

template <class T>
std::span<const T> view(const Input<T>& array) {
  return {array.data(), array.size()};
}

// Hands the memory to Python without a copy.
template <class As = void, class T>
nb::object to_python(Buffer<T>&& buffer) {
  using Item = std::conditional_t<std::is_void_v<As>, T, As>;
  buffer.reserve(0);
  auto* owned = new Buffer<T>(std::move(buffer));
  nb::capsule owner(owned, [](void* pointer) noexcept { delete static_cast<Buffer<T>*>(pointer); });
  return nb::cast(
      nb::ndarray<nb::memview, const Item, nb::ndim<1>>(owned->data(), {owned->size()}, owner));
}

// Python runs its signal handlers during the call, so Ctrl-C arrives as an exception.
Monitor monitor_calling(nb::handle report) {
  return Monitor([report](const Progress& progress) {
    nb::gil_scoped_acquire lock;
    if (PyErr_CheckSignals()) throw nb::python_error();
    if (!report.is_none()) report(progress.states, progress.transitions, progress.depth);
  });
}

template <class Work>
auto unlocked(Work work) {
  nb::gil_scoped_release release;
  return work();
}

template <class ActionId>
nb::tuple explore_with(const Program& program, Limits limits, Monitor& monitor) {
  Graph<ActionId> graph = unlocked([&] {
    return with_width(program.state_words(), [&](auto width) {
      return Search<decltype(width), ActionId>(program, width, limits, monitor).run();
    });
  });
  return nb::make_tuple(to_python(std::move(graph.states)), to_python(std::move(graph.flags)),
                        to_python(std::move(graph.offsets)), to_python(std::move(graph.targets)),
                        to_python(std::move(graph.actions)), to_python(std::move(graph.layers)),
                        graph.out_of_memory);
}

nb::tuple explore(const Program& program, size_t max_states, size_t max_bytes, bool stop_at_goal,
                  nb::handle report) {
  Monitor monitor = monitor_calling(report);
  const Limits limits{max_states, max_bytes, stop_at_goal};
  return program.action_count() <= UINT16_MAX + 1
             ? explore_with<uint16_t>(program, limits, monitor)
             : explore_with<uint32_t>(program, limits, monitor);
}

nb::object distances(Input<uint64_t> offsets, Input<StateId> targets, Input<uint8_t> flags,
                     size_t max_bytes) {
  Monitor monitor = monitor_calling(nb::none());
  return to_python<int32_t>(unlocked([&] {
    return goal_distances({view(offsets), view(targets)}, view(flags), max_bytes, monitor);
  }));
}

nb::object goal_mask(const Program& program, Input<Word> states) {
  Monitor monitor = monitor_calling(nb::none());
  return to_python(unlocked([&] {
    Evaluator evaluator(program);
    Buffer<uint8_t> mask(states.size() / program.state_words());
    for (size_t state = 0; state < mask.size(); ++state) {
      monitor.tick(program.slow_to_evaluate() ? 0 : state);
      evaluator.load(states.data() + state * program.state_words());
      mask[state] = evaluator.holds(program.goal);
    }
    return mask;
  }));
}

nb::tuple costs_to_goal(Input<uint64_t> offsets, Input<StateId> targets, Input<uint8_t> flags,
                        Input<double> weights) {
  Monitor monitor = monitor_calling(nb::none());
  Policy policy = unlocked([&] {
    return least_costs({view(offsets), view(targets)}, view(flags), view(weights), monitor);
  });
  return nb::make_tuple(to_python(std::move(policy.costs)), to_python(std::move(policy.edges)));
}

nb::object strong_components(Input<uint64_t> offsets, Input<StateId> targets) {
  Monitor monitor = monitor_calling(nb::none());
  return to_python(unlocked([&] { return components({view(offsets), view(targets)}, monitor); }));
}

class StateIndex {
 public:
  StateIndex(Input<Word> states, size_t width) : states_(states), width_(width) {
    Monitor monitor = monitor_calling(nb::none());
    nb::gil_scoped_release release;
    const size_t count = states.size() / width;
    table_.make_room(count, monitor);
    for (uint32_t number = 0; number < count; ++number) {
      monitor.tick(number);
      const Word* state = states.data() + number * width;
      const uint32_t hash = hash_state(state, width);
      table_.find(state, hash, states.data(), width) = {hash, number + 1};
    }
  }

  int64_t find(Input<Word> state) {
    if (state.size() != width_) throw std::invalid_argument("a state of another width");
    const uint32_t hash = hash_state(state.data(), width_);
    return int64_t{table_.find(state.data(), hash, states_.data(), width_).number_plus_one} - 1;
  }

 private:
  Input<Word> states_;
  size_t width_;
  StateTable table_;
};

}  // namespace
}  // namespace pddlkit

NB_MODULE(_kernel, module) {
  using namespace pddlkit;
  using namespace nb::literals;
  nb::set_leak_warnings(false);
  nb::class_<Program>(module, "Program").def("__init__", [](Program* self, Input<uint32_t> code) {
    new (self) Program(view(code));
  });
  nb::class_<StateIndex>(module, "StateIndex")
      .def(nb::init<Input<Word>, size_t>())
      .def("find", &StateIndex::find);
  module.def("explore", &explore, "program"_a, "max_states"_a, "max_bytes"_a, "stop_at_goal"_a,
             "report"_a.none());
  module.def("least_costs", &costs_to_goal, "offsets"_a, "targets"_a, "flags"_a, "weights"_a);
  module.def("components", &strong_components, "offsets"_a, "targets"_a);
  module.def("goal_mask", &goal_mask, "program"_a, "states"_a);
  module.def("goal_distances", &distances, "offsets"_a, "targets"_a, "flags"_a, "max_bytes"_a);
}
