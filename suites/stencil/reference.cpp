#include "suites/stencil/reference.hpp"

#include <type_traits>

namespace stencil_suite {

Extents extents_of(const std::vector<std::int64_t>& leading) {
  Extents extents = {1, 1, 1, 1, 1, 1};
  std::copy(leading.begin(), leading.end(), extents.begin());
  return extents;
}

std::int64_t count_of(const Extents& extents) {
  std::int64_t count = 1;
  for (const std::int64_t extent : extents) count *= extent;
  return count;
}

Extents indices_of(std::int64_t position, const Extents& extents) {
  Extents indices = {};
  for (int axis = 0; position > 0; position /= extents[axis++]) {
    indices[axis] = position % extents[axis];
  }
  return indices;
}

Extents Geometry::output() const {
  Extents lengths;
  for (int axis = 0; axis < axes; ++axis) {
    std::int64_t length = input[axis];
    if (shape == Shape::full) length += window[axis] - 1;
    if (shape == Shape::valid) length -= window[axis] - 1;
    lengths[axis] = length <= 0 ? 0 : (length - 1) / stride[axis] + 1;
  }
  return lengths;
}

std::int64_t Geometry::before(int axis) const {
  if (shape == Shape::full) return window[axis] - 1;
  return shape == Shape::same ? (window[axis] - 1) / 2 : 0;
}

std::int64_t Geometry::source_of_outside(int axis, std::int64_t index) const {
  const std::int64_t count = input[axis];
  if (boundary[axis] == Boundary::constant) return -1;
  if (boundary[axis] == Boundary::nearest || count == 1) return index < 0 ? 0 : count - 1;
  // Copies of the axis lie end to end. Mirrored ones share their ends, and odd ones run backwards.
  const std::int64_t length = boundary[axis] == Boundary::mirror ? count - 1 : count;
  const std::int64_t copy = (index < 0 ? index - length + 1 : index) / length;
  const std::int64_t place = index - copy * length;
  return boundary[axis] == Boundary::wrap || copy % 2 == 0 ? place : count - 1 - place;
}

std::vector<WindowRow> rows_of(const Extents& window, const std::vector<bool>& unread) {
  std::vector<WindowRow> rows;
  for (std::int64_t first = 0; first < count_of(window); first += window[0]) {
    WindowRow row{indices_of(first, window), {}};
    for (std::int64_t tap = first; tap < first + window[0]; ++tap) {
      if (unread.empty() || !unread[tap]) row.taps.push_back(tap);
    }
    if (!row.taps.empty()) rows.push_back(row);
  }
  return rows;
}

Answer<std::uint8_t> weighted_bytes(const Geometry& geometry,
                                    const std::vector<std::uint8_t>& input, std::uint8_t padding,
                                    const std::vector<std::uint8_t>& weights) {
  Answer<std::uint8_t> answer{std::vector<std::uint8_t>(count_of(geometry.output()))};
  fold_windows(
      geometry, input, padding, 0,
      [&](int& total, int element, std::int64_t tap) { total += element * weights[tap]; },
      [&](std::int64_t position, int total) {
        answer.values[position] = static_cast<std::uint8_t>(total / byte_weight_parts);
      });
  return answer;
}

template <class T>
Answer<T> weighted_sums(const Geometry& geometry, const std::vector<T>& input, T padding,
                        const std::vector<T>& weights, const std::vector<bool>& unread) {
  struct Total {
    T sum;
    T magnitude;
  };
  using Limits = std::numeric_limits<T>;
  const auto taps =
      static_cast<T>(count_of(geometry.window) - std::count(unread.begin(), unread.end(), true));
  Answer<T> answer;
  answer.values.resize(count_of(geometry.output()));
  answer.bounds.resize(answer.values.size());
  fold_windows(
      geometry, input, padding, Total{0, 0},
      [&](Total& total, T element, std::int64_t tap) {
        const T product = weights.empty() ? element : element * weights[tap];
        total.sum += product;
        total.magnitude += std::fabs(product);
      },
      [&](std::int64_t position, const Total& total) {
        answer.values[position] = total.sum;
        // The smallest normal number allows for underflow. An infinite sum has to be met exactly.
        const T bound = taps * Limits::epsilon() * (total.magnitude + Limits::min());
        answer.bounds[position] = std::isinf(total.sum) ? 0 : bound;
      },
      unread);
  return answer;
}

template <class T>
Answer<T> reductions(const Geometry& geometry, const std::vector<T>& input, T padding,
                     Reduction reduction) {
  if constexpr (std::is_floating_point_v<T>) {
    if (reduction == Reduction::sum) return weighted_sums<T>(geometry, input, padding, {});
  }
  Answer<T> answer{std::vector<T>(count_of(geometry.output()))};
  if (std::is_floating_point_v<T>) answer.bounds.resize(answer.values.size());
  if (reduction == Reduction::median) {
    fold_windows(
        geometry, input, padding, std::vector<T>(),
        [](std::vector<T>& all, T element, std::int64_t /*tap*/) { all.push_back(element); },
        [&](std::int64_t position, std::vector<T>& all) {
          auto found = std::find_if(all.begin(), all.end(), [](T x) { return std::isnan(x); });
          if (found == all.end()) {
            found = all.begin() + static_cast<std::ptrdiff_t>(all.size() / 2);
            std::nth_element(all.begin(), found, all.end());
          }
          answer.values[position] = *found;
        });
    return answer;
  }
  fold_windows(
      geometry, input, padding, T{0},
      [reduction](T& total, T element, std::int64_t tap) {
        if (reduction == Reduction::sum) {
          total = static_cast<T>(static_cast<std::uint64_t>(total) +
                                 static_cast<std::uint64_t>(element));
          return;
        }
        const bool better = reduction == Reduction::min ? element < total : element > total;
        total = tap == 0 || better || std::isnan(element) ? element : total;
      },
      [&](std::int64_t position, T total) { answer.values[position] = total; });
  return answer;
}

template <class T>
using Array = const std::vector<T>&;

template Answer<float> weighted_sums(const Geometry&, Array<float>, float, Array<float>,
                                     Array<bool>);
template Answer<double> weighted_sums(const Geometry&, Array<double>, double, Array<double>,
                                      Array<bool>);
template Answer<std::uint8_t> reductions(const Geometry&, Array<std::uint8_t>, std::uint8_t,
                                         Reduction);
template Answer<std::int64_t> reductions(const Geometry&, Array<std::int64_t>, std::int64_t,
                                         Reduction);
template Answer<std::uint64_t> reductions(const Geometry&, Array<std::uint64_t>, std::uint64_t,
                                          Reduction);
template Answer<float> reductions(const Geometry&, Array<float>, float, Reduction);
template Answer<double> reductions(const Geometry&, Array<double>, double, Reduction);

}  // namespace stencil_suite
