// Step 3, hiding latency: with the group's size known to the compiler, a work item asks for all of
// its rows before it waits for one. Indices of 32 bits make the division cheap.

#include <cmath>
#include <cstdint>
#include <limits>
#include <pentathlon/task.hpp>

using Task = pentathlon::ResolveTask<std::int32_t, double>;

template <unsigned GroupSize>
void resolve_groups(const Task& task) {
  const auto rows = static_cast<unsigned>(task.gain.extent(0));
  const auto columns = static_cast<unsigned>(task.gain.extent(1));
  const unsigned groups = (rows + GroupSize - 1) / GroupSize;

  Kokkos::parallel_for(
      "step3", Kokkos::RangePolicy<>(task.exec, 0, groups * columns), KOKKOS_LAMBDA(unsigned item) {
        const unsigned column = item % columns;
        const unsigned first = item / columns * GroupSize;
        std::int32_t assigned[GroupSize];
        double gain[GroupSize];
        for (unsigned r = 0; r < GroupSize; ++r) {
          // A short last group reads its last row again, and a tie changes nothing.
          const unsigned row = first + r < rows ? first + r : rows - 1;
          assigned[r] = task.assigned(row, column);
          gain[r] = task.gain(row, column);
        }
        unsigned winner = GroupSize;
        double best = 0;
        for (unsigned r = 0; r < GroupSize; ++r) {
          const bool outranks =
              winner == GroupSize || gain[r] > best || (std::isnan(best) && !std::isnan(gain[r]));
          best = assigned[r] != 0 && outranks ? gain[r] : best;
          winner = assigned[r] != 0 && outranks ? r : winner;
        }
        for (unsigned r = 0; r < GroupSize; ++r) {
          if (first + r < rows) task.output(first + r, column) = r == winner;
        }
      });
}

void solve(const Task& task) {
  if (task.gain.size() > std::numeric_limits<std::int32_t>::max()) task.decline("too many entries");
  if (task.group_size == 2) return resolve_groups<2>(task);
  if (task.group_size == 3) return resolve_groups<3>(task);
  if (task.group_size == 4) return resolve_groups<4>(task);
  task.decline("it serves groups of 2, 3 and 4");
}
