// A 5 x 5 weighted sum over an image, as in the manual of MATLAB's stencilfun.

#include <Kokkos_Core.hpp>
#include <cstdio>
#include <pentathlon/stencil.hpp>

using Exec = Kokkos::DefaultExecutionSpace;
using Image = Kokkos::View<float**>;

Image convolve(const Image& in, const Image& w) {
  const auto weigh = KOKKOS_LAMBDA(pentathlon::Window<float, 5, 5> x) {
    float y = 0;
    for (int j = 0; j < 5; ++j) {
      for (int i = 0; i < 5; ++i) y += x(i, j) * w(i, j);
    }
    return y;
  };
  return stencilfun(Exec(), weigh, in, pentathlon::window<5, 5>(), pentathlon::Shape::same);
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  constexpr int side = 1000;
  const Image image("image", side, side);
  const Image weights("weights", 5, 5);
  Kokkos::deep_copy(image, 3);
  Kokkos::deep_copy(weights, 2);

  const auto out =
      Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), convolve(image, weights));

  // A window at the border holds fewer elements of the image, and zeros for the rest.
  const auto covered = [](int i) {
    return 1 + (i < 2 ? i : 2) + (i > side - 3 ? side - 1 - i : 2);
  };
  int wrong = 0;
  for (int j = 0; j < side; ++j) {
    for (int i = 0; i < side; ++i) {
      if (out(i, j) != static_cast<float>(6 * covered(i) * covered(j))) ++wrong;
    }
  }
  std::printf("%d of %d sums are wrong\n", wrong, side * side);
  return wrong == 0 ? 0 : 1;
}
