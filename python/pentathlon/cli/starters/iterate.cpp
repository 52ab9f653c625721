// A first attempt at time steps of a weighted sum: a launch for each step, and a work item for each
// cell. Each step reads and writes the whole field. Could a team take several steps on its tile?
//
// To specialise it, decline other windows: if (task.weights.extent(2) != 1) task.decline("not
// 2-D").

#include <cstdint>
#include <pentathlon/task.hpp>
#include <utility>

template <class T>
void solve(const pentathlon::IterateTask<T>& task) {
  const Kokkos::Array<std::int64_t, 3> extents = {
      {task.field.extent_int(0), task.field.extent_int(1), task.field.extent_int(2)}};
  const Kokkos::RangePolicy<> cells(task.exec, 0, static_cast<std::int64_t>(task.field.size()));
  T* from = task.field.data();
  T* to = task.template scratch<T>(task.field.size()).data();

  for (std::int64_t step = 0; step < task.steps; ++step, std::swap(from, to)) {
    Kokkos::parallel_for(
        "step", cells, KOKKOS_LAMBDA(std::int64_t n) {
          // The index of what stands `tap` cells into the window of `at`, or -1 for padding.
          const auto source = [&](int axis, std::int64_t at, int tap) -> std::int64_t {
            const std::int64_t index = at + tap - task.before[axis];
            if (index >= 0 && index < extents[axis]) return index;
            return task.is_periodic ? (index % extents[axis] + extents[axis]) % extents[axis] : -1;
          };
          T sum = 0;
          for (int k = 0; k < task.weights.extent_int(2); ++k) {
            const std::int64_t z = source(2, n / extents[0] / extents[1], k);
            for (int j = 0; j < task.weights.extent_int(1); ++j) {
              const std::int64_t y = source(1, n / extents[0] % extents[1], j);
              for (int i = 0; i < task.weights.extent_int(0); ++i) {
                const std::int64_t x = source(0, n % extents[0], i);
                const bool is_padding = x < 0 || y < 0 || z < 0;
                sum += task.weights(i, j, k) *
                       (is_padding ? task.padding : from[x + extents[0] * (y + extents[1] * z)]);
              }
            }
          }
          to[n] = sum;
        });
  }
  if (task.steps % 2 == 0) return;
  Kokkos::parallel_for(
      "copy back", cells, KOKKOS_LAMBDA(std::int64_t n) { to[n] = from[n]; });
}
