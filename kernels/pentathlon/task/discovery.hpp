#pragma once

// Finds the tasks that a user's `solve` takes, and makes each from the harness's arguments. The
// order of arrays and numbers is that of the task's members.

#include <pentathlon/task.hpp>
#include <type_traits>
#include <utility>

namespace pentathlon::detail {

template <class View>
void borrow(View& view, const TaskArray& array) {
  using Layout = typename View::array_layout;
  Layout layout;
  for (unsigned axis = 0; axis < View::rank; ++axis) {
    layout.dimension[axis] = array.extents[axis];
    if constexpr (std::is_same_v<Layout, Kokkos::LayoutStride>) {
      layout.stride[axis] = array.strides[axis];
    }
  }
  view = View(static_cast<typename View::value_type*>(array.data), layout);
}

template <class... Views>
void borrow_all(const TaskArguments& arguments, Views&... views) {
  std::size_t next = 0;
  (borrow(views, arguments.arrays[next++]), ...);
}

inline Kokkos::Array<std::int64_t, 3> triple_at(const TaskArguments& arguments, std::size_t first) {
  return {
      {arguments.integers[first], arguments.integers[first + 1], arguments.integers[first + 2]}};
}

/// Has the `name` of a task, and can `make` one.
template <class AnyTask>
struct Maker;

template <class Key>
struct Maker<SortTask<Key>> {
  static std::string name() { return task_name<Key>("SortTask"); }
  static SortTask<Key> make(const TaskArguments& given) {
    SortTask<Key> task{Task(given), {}};
    borrow_all(given, task.keys);
    return task;
  }
};

template <class Key>
struct Maker<SortPairsTask<Key>> {
  static std::string name() { return task_name<Key>("SortPairsTask"); }
  static SortPairsTask<Key> make(const TaskArguments& given) {
    SortPairsTask<Key> task{Task(given), {}, {}};
    borrow_all(given, task.keys, task.values);
    return task;
  }
};

template <class Key>
struct Maker<SortSegmentsTask<Key>> {
  static std::string name() { return task_name<Key>("SortSegmentsTask"); }
  static SortSegmentsTask<Key> make(const TaskArguments& given) {
    SortSegmentsTask<Key> task{Task(given), {}, {}};
    borrow_all(given, task.keys, task.offsets);
    return task;
  }
};

template <class Flag, class Gain, class Layout>
struct Maker<ResolveTask<Flag, Gain, Layout>> {
  static std::string name() {
    const bool is_left = std::is_same_v<Layout, Kokkos::LayoutLeft>;
    return task_name<Flag, Gain>("ResolveTask", is_left ? "Kokkos::LayoutLeft" : "");
  }
  static ResolveTask<Flag, Gain, Layout> make(const TaskArguments& given) {
    ResolveTask<Flag, Gain, Layout> task{Task(given), {}, {}, {}, given.integers[0]};
    borrow_all(given, task.assigned, task.gain, task.output);
    return task;
  }
};

template <class T>
struct Maker<StencilTask<T>> {
  static std::string name() { return task_name<T>("StencilTask"); }
  static StencilTask<T> make(const TaskArguments& given) {
    const auto padding = static_cast<T>(given.reals[0]);
    StencilTask<T> task{Task(given), {}, {}, {}, triple_at(given, 0), triple_at(given, 3), padding};
    borrow_all(given, task.input, task.weights, task.output);
    return task;
  }
};

template <class T>
struct Maker<IterateTask<T>> {
  static std::string name() { return task_name<T>("IterateTask"); }
  static IterateTask<T> make(const TaskArguments& given) {
    const auto padding = static_cast<T>(given.reals[0]);
    IterateTask<T> task{
        Task(given), {}, {}, triple_at(given, 0), given.integers[3], given.integers[4] != 0,
        padding};
    borrow_all(given, task.field, task.weights);
    return task;
  }
};

template <class T>
struct Maker<ExtractTask<T>> {
  static std::string name() { return task_name<T>("ExtractTask"); }
  static ExtractTask<T> make(const TaskArguments& given) {
    ExtractTask<T> task{Task(given), {}, {}, triple_at(given, 0)};
    borrow_all(given, task.source, task.output);
    return task;
  }
};

template <class T>
struct Maker<InsertTask<T>> {
  static std::string name() { return task_name<T>("InsertTask"); }
  static InsertTask<T> make(const TaskArguments& given) {
    InsertTask<T> task{Task(given), {}, {}, triple_at(given, 0)};
    borrow_all(given, task.input, task.target);
    return task;
  }
};

template <>
struct Maker<FetchTask> {
  static std::string name() { return "FetchTask"; }
  static FetchTask make(const TaskArguments& given) {
    FetchTask task{Task(given), {}, {}, {}};
    borrow_all(given, task.data, task.periods, task.output);
    return task;
  }
};

template <class Voxel>
struct Maker<VisibilityTask<Voxel>> {
  static std::string name() { return task_name<Voxel>("VisibilityTask"); }
  static VisibilityTask<Voxel> make(const TaskArguments& given) {
    VisibilityTask<Voxel> task{Task(given), {}, {}, {}, given.reals[0], given.reals[1]};
    borrow_all(given, task.map, task.positions, task.distances);
    return task;
  }
};

template <class Voxel>
struct Maker<VisibilitySegmentsTask<Voxel>> {
  static std::string name() { return task_name<Voxel>("VisibilitySegmentsTask"); }
  static VisibilitySegmentsTask<Voxel> make(const TaskArguments& given) {
    VisibilitySegmentsTask<Voxel> task{Task(given), {}, {}, {}, {}, given.reals[0]};
    borrow_all(given, task.map, task.starts, task.ends, task.flags);
    return task;
  }
};

template <class... Tasks>
struct TaskList {
  /// Whether `Call` takes any of them.
  template <class Call>
  static constexpr bool has_one_for = (std::is_invocable_v<Call, Tasks&> || ...);

  template <class Call>
  static void offer(UserKernel& kernel) {
    (offer_one<Call, Tasks>(kernel), ...);
  }

 private:
  template <class Call, class AnyTask>
  static void offer_one(UserKernel& kernel) {
    if constexpr (std::is_invocable_v<Call, AnyTask&>) {
      kernel.solves[Maker<AnyTask>::name()] = [](const TaskArguments& arguments) {
        AnyTask task = Maker<AnyTask>::make(arguments);
        Call()(task);
      };
    }
  }
};

template <template <class> class Of>
using ForEachKey = TaskList<Of<std::uint32_t>, Of<std::int32_t>, Of<std::uint64_t>,
                            Of<std::int64_t>, Of<float>, Of<double>>;

template <template <class> class Of>
using ForEachWidth = TaskList<Of<std::uint8_t>, Of<std::uint16_t>, Of<float>, Of<double>>;

template <template <class> class Of>
using ForEachVoxel = TaskList<Of<std::uint8_t>, Of<double>>;

template <class Layout>
using ResolveTasks =
    TaskList<ResolveTask<std::int32_t, double, Layout>, ResolveTask<std::int32_t, float, Layout>,
             ResolveTask<std::uint8_t, double, Layout>, ResolveTask<std::uint8_t, float, Layout>>;

template <class... Lists>
struct TaskLists {
  template <class Call>
  static constexpr bool has_one_for = (Lists::template has_one_for<Call> || ...);

  /// `Call` passes a task on to `solve`, and cannot be called with one that `solve` does not take.
  template <class Call>
  static UserKernel discover(std::string name) {
    UserKernel kernel{std::move(name), {}};
    (Lists::template offer<Call>(kernel), ...);
    return kernel;
  }
};

using AllTasks =
    TaskLists<ForEachKey<SortTask>, ForEachKey<SortPairsTask>, ForEachKey<SortSegmentsTask>,
              ResolveTasks<Kokkos::LayoutRight>, ResolveTasks<Kokkos::LayoutLeft>,
              ForEachWidth<ExtractTask>, ForEachWidth<InsertTask>, ForEachVoxel<VisibilityTask>,
              ForEachVoxel<VisibilitySegmentsTask>,
              TaskList<StencilTask<float>, StencilTask<double>, IterateTask<float>,
                       IterateTask<double>, FetchTask>>;

}  // namespace pentathlon::detail
