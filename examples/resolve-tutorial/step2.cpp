// Step 2, no divergence: every work item loads every gain, and selects where step 1 branched.

#include <cmath>
#include <cstdint>
#include <pentathlon/task.hpp>

void solve(const pentathlon::ResolveTask<std::int32_t, double>& task) {
  const auto rows = static_cast<std::int64_t>(task.gain.extent(0));
  const auto columns = static_cast<std::int64_t>(task.gain.extent(1));
  const std::int64_t groups = rows == 0 ? 0 : (rows - 1) / task.group_size + 1;

  Kokkos::parallel_for(
      "step2", Kokkos::RangePolicy<>(task.exec, 0, groups * columns),
      KOKKOS_LAMBDA(std::int64_t item) {
        const std::int64_t column = item % columns;
        const std::int64_t first = item / columns * task.group_size;
        const std::int64_t end = rows - first < task.group_size ? rows : first + task.group_size;
        std::int64_t winner = -1;
        double best = 0;
        for (std::int64_t row = first; row < end; ++row) {
          const bool is_assigned = task.assigned(row, column) != 0;
          const double gain = task.gain(row, column);
          const bool outranks =
              winner < 0 || gain > best || (std::isnan(best) && !std::isnan(gain));
          best = is_assigned && outranks ? gain : best;
          winner = is_assigned && outranks ? row : winner;
        }
        for (std::int64_t row = first; row < end; ++row) task.output(row, column) = row == winner;
      });
}
