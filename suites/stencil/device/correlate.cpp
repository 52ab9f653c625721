// The kernel of the variant `blocked`, with weights and results as SciPy takes and makes them.

#include "suites/stencil/correlate.hpp"

#include <limits>
#include <pentathlon/stencil/detail/filter/weighted_tiles.hpp>

#include "harness/runtime/device/execution.hpp"

namespace stencil_suite {
namespace {

namespace inner = pentathlon::detail::stencil;

template <class Sum>
struct SciPyWeights {
  const void* data;
  bool are_doubles;
  inner::Point<std::int64_t, 3> strides;
  /// Weights up to this magnitude count as 0.
  double negligible;
  /// 0, or a NaN if no weight is skipped.
  Sum skipped;
  Sum outside;

  template <class Same>
  PENTATHLON_INLINE Sum weight(const inner::Point<int, 3>& tap) const {
    const std::int64_t at = inner::offset_of(strides.at, tap);
    const double given =
        are_doubles ? static_cast<const double*>(data)[at] : static_cast<const float*>(data)[at];
    return -negligible <= given && given <= negligible ? 0 : static_cast<Sum>(given);
  }

  template <class Same>
  PENTATHLON_INLINE Sum padding() const {
    return outside;
  }

  PENTATHLON_INLINE bool skips(Sum weight) const { return weight == skipped; }
};

/// For windows of 3 to 15, longer strips than the library's take up to a sixth less time.
template <class Sum>
struct GpuTeam : inner::filter::GpuForm {
  static constexpr pentathlon::tuning::FilterTeam team{128, 31, 15, sizeof(Sum) > 4 ? 96 : 128,
                                                       100};
};
using HostTeam =
    inner::filter::WithTeam<inner::filter::HostForm, &pentathlon::tuning::Filter::weights>;

}  // namespace

template <class Sum, class T>
void correlate(const Correlation<T>& correlation) {
  using Result = std::conditional_t<std::is_integral_v<T>, std::int32_t, T>;
  const Geometry& geometry = correlation.geometry;
  const bool skips = correlation.skips_zeros;
  SciPyWeights<Sum> weights{correlation.weights,
                            correlation.has_double_weights,
                            {},
                            skips ? std::numeric_limits<double>::epsilon() : 0,
                            skips ? 0 : std::numeric_limits<Sum>::quiet_NaN(),
                            static_cast<Sum>(correlation.padding)};
  inner::Sliding<3> sliding;
  inner::filter::Source<T, inner::Identity, 3> source{{correlation.input}, {}, {}};
  inner::filter::Target<Result, T, 3> target{{correlation.output}};
  std::int64_t stride = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const std::int64_t extent = geometry.input[axis];
    sliding.extents[axis] = source.array.extent[axis] = target.array.extent[axis] = extent;
    sliding.window[axis] = static_cast<int>(geometry.window[axis]);
    sliding.step[axis] = 1;
    sliding.before[axis] = static_cast<int>(correlation.before[axis]);
    source.array.stride[axis] = target.array.stride[axis] = stride;
    source.edges[axis] = {static_cast<pentathlon::Boundary>(geometry.boundary[axis]), extent,
                          correlation.before[axis]};
    weights.strides[axis] = correlation.weight_strides[axis];
    stride *= extent;
  }
  using Form =
      std::conditional_t<pentathlon::backend::is_gpu<harness::Exec>, GpuTeam<Sum>, HostTeam>;
  inner::filter::WeightedTiles<Form, Sum, 3, decltype(source), decltype(target),
                               decltype(weights)>::launch("pentathlon::stencil::blocked",
                                                          harness::exec(), sliding, source, target,
                                                          weights);
}

template void correlate<double>(const Correlation<std::uint8_t>&);
template void correlate<double>(const Correlation<std::uint16_t>&);
template void correlate<float>(const Correlation<float>&);
template void correlate<double>(const Correlation<float>&);
template void correlate<double>(const Correlation<double>&);

}  // namespace stencil_suite
