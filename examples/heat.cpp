// Periodic diffusion in three dimensions, with a diffusivity for each cell. Where that is uniform,
// a sine wave keeps its shape and decays at a known rate.

#include <Kokkos_Core.hpp>
#include <cmath>
#include <cstdio>
#include <pentathlon/stencil.hpp>

using Field = Kokkos::View<double***>;
using Cube = pentathlon::Window<double, 3, 3, 3>;

// `k` is the diffusivity times dt / dx^2. The flux through a face takes the mean of its two cells.
void advance(const Field& u, const Field& k, int steps) {
  const auto diffuse = KOKKOS_LAMBDA(const Cube& t, const Cube& c) {
    const auto flux = [&](int x, int y, int z) {
      return (c(x, y, z) + c(1, 1, 1)) / 2 * (t(x, y, z) - t(1, 1, 1));
    };
    return t(1, 1, 1) + flux(0, 1, 1) + flux(2, 1, 1) + flux(1, 0, 1) + flux(1, 2, 1) +
           flux(1, 1, 0) + flux(1, 1, 2);
  };
  // The one result replaces `u`, and `k` stays.
  iterate(Kokkos::DefaultExecutionSpace(), diffuse, std::tuple(u, k), pentathlon::window<3, 3, 3>(),
          pentathlon::Steps{steps}, pentathlon::Boundary::wrap);
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  constexpr int n = 48, steps = 100;
  constexpr double rate = 0.1, wave = 2 * M_PI / n;
  const auto index_sum = [](int i) { return i % n + i / n % n + i / n / n; };
  const auto sine = [=](int i) { return std::sin(wave * index_sum(i)); };
  const Field u("u", n, n, n), k("k", n, n, n);
  const auto host = Kokkos::create_mirror(u);
  for (int i = 0; i < n * n * n; ++i) host.data()[i] = sine(i);
  Kokkos::deep_copy(u, host);
  Kokkos::deep_copy(k, rate);

  advance(u, k, steps);

  Kokkos::deep_copy(host, u);
  const double decay = std::exp(-3 * wave * wave * rate * steps);
  double error = 0;
  for (int i = 0; i < n * n * n; ++i)
    error += std::fabs(host.data()[i] - decay * sine(i)) / (n * n * n);
  std::printf("The wave has decayed to %.4f, with a mean error of %.1e\n", decay, error);
  return error < 1e-3 ? 0 : 1;
}
