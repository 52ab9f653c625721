// A stencil's function, with the mistake that a macro picks. With none, it counts from the centre.

#include <pentathlon/stencil.hpp>

#if defined(WRONG_ELEMENT_TYPE)
using Parameter = pentathlon::Window<double, 3, 5>;
#elif defined(WRONG_EXTENTS)
using Parameter = pentathlon::Window<float, 5, 3>;
#elif defined(WRONG_PARAMETERS)
using Parameter = float*;
#else
using Parameter = pentathlon::Window<float, 3, 5>;
#endif

struct Function {
  KOKKOS_FUNCTION auto operator()([[maybe_unused]] const Parameter& x) const {
#if defined(WRONG_RESULTS)
    return pentathlon::results(1, 2);
#elif defined(WRONG_PARAMETERS)
    return 1;
#else
    return x(-1, 0);
#endif
  }
};

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::View<float**> in("in", 8, 8);
  const Kokkos::View<float**> out("out", 8, 8);
  stencil(Kokkos::DefaultExecutionSpace(), Function(), in, pentathlon::window<3, 5>(), out,
          pentathlon::Shape::same, pentathlon::stencil_variants::Naive());
  Kokkos::fence();
}
