// Puts a pulse into every fifth sample, folds the samples at two trial periods, and cuts the second
// trial's bins out of the result.

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <cstdio>
#include <pentathlon/domain.hpp>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;

  const Kokkos::View<float*> samples("samples", 700);
  pentathlon::for_each(
      exec, samples, {{0}, {700}},
      KOKKOS_LAMBDA(float& sample, std::int64_t i) { sample = i % 5 == 2 ? 1.0F : 0.0F; });

  const Kokkos::View<double*> periods("periods", 2);
  const auto host_periods = Kokkos::create_mirror_view(periods);
  host_periods(0) = 7;
  host_periods(1) = 5;
  Kokkos::deep_copy(periods, host_periods);

  const Kokkos::View<float**> folds("folds", 7, 2);
  pentathlon::fetch(exec, samples, periods, folds);

  // Ends are exclusive: this is bins 0 to 4 of trial 1.
  const Kokkos::View<float**> profile("profile", 5, 1);
  pentathlon::extract(exec, folds, {{0, 1}, {5, 2}}, profile);

  exec.fence();
  const auto found = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), profile);
  int wrong = 0;
  for (int bin = 0; bin < 5; ++bin) {
    std::printf("bin %d: %g\n", bin, found(bin, 0));
    if (found(bin, 0) != (bin == 2 ? 140.0F : 0.0F)) ++wrong;
  }
  return wrong == 0 ? 0 : 1;
}
