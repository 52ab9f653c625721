// Sorts scores from the highest down, and finds where each one came from.

#include <Kokkos_Core.hpp>
#include <cstdio>
#include <pentathlon/sort.hpp>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  using Exec = Kokkos::DefaultExecutionSpace;
  const Exec exec;
  constexpr int count = 100000;

  const Kokkos::View<float*> scores("scores", count);
  const Kokkos::View<int*> origins("origins", count);
  Kokkos::parallel_for(
      "fill", Kokkos::RangePolicy<Exec>(exec, 0, count), KOKKOS_LAMBDA(int i) {
        scores(i) = static_cast<float>(i % 100);
        origins(i) = i;
      });

  pentathlon::sort(exec, scores, origins, pentathlon::SortOrder::descending);

  // The sort is stable, so the origins of equal scores ascend: 99, 199, 299, ...
  int wrong = 0;
  Kokkos::parallel_reduce(
      "check", Kokkos::RangePolicy<Exec>(exec, 0, count),
      KOKKOS_LAMBDA(int i, int& sum) {
        const int score = 99 - i / 1000;
        if (scores(i) != static_cast<float>(score) || origins(i) != score + i % 1000 * 100) ++sum;
      },
      wrong);
  std::printf("%d of %d scores are out of place\n", wrong, count);
  return wrong == 0 ? 0 : 1;
}
