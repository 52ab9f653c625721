#pragma once

// The tasks that a kernel of your own may solve. A file defines `void solve(const SomeTask&)` for
// one or more of them, and `pentathlon run --with FILE` ranks it. docs/own-kernel.md has the rules.
//
// Any extent may be 0, 1 or odd. Before a kernel is timed, it is checked against all that the
// comments here say, on small and awkward inputs. It may decline those that it does not serve.

#include <Kokkos_Core.hpp>
#include <cstddef>
#include <cstdint>
#include <pentathlon/support/errors.hpp>
#include <pentathlon/task/arguments.hpp>
#include <string>

namespace pentathlon {

/// What all tasks have. A kernel may capture a task by value, to use its Views and numbers.
class Task {
 public:
  explicit Task(const detail::TaskArguments& arguments)
      : exec(*static_cast<const Kokkos::DefaultExecutionSpace*>(arguments.exec)),
        arguments_(&arguments) {}

  /// Queue all work on this instance. The harness waits for it, so `solve` need not.
  const Kokkos::DefaultExecutionSpace& exec;

  /// Uninitialised memory for this call, whose allocation is not timed. No two requests overlap.
  template <class T>
  Kokkos::View<T*> scratch(std::size_t count) const {
    return Kokkos::View<T*>(static_cast<T*>(arguments_->scratch(count * sizeof(T))), count);
  }

  /// Ends the call. The row is skipped, and shows `reason`.
  [[noreturn]] void decline(const std::string& reason) const { throw NotApplicable(reason); }

 protected:
  const detail::TaskArguments& arguments() const { return *arguments_; }

 private:
  const detail::TaskArguments* arguments_;
};

/// Sort `keys` in place, rising and stably. A key may be any value of its type, and keeps its bits.
/// NaNs come last, whatever their sign. They equal each other, and -0 equals +0.
template <class Key>
struct SortTask : Task {
  Kokkos::View<Key*> keys;
};

/// The same, and each value, which may be any number, moves with its key.
template <class Key>
struct SortPairsTask : Task {
  Kokkos::View<Key*> keys;
  Kokkos::View<std::uint32_t*> values;
};

/// The same, for each segment of keys from `offsets(i)` up to `offsets(i + 1)`. The offsets rise
/// from 0 to the number of keys. A segment may have any length, and may be empty.
template <class Key>
struct SortSegmentsTask : Task {
  Kokkos::View<Key*> keys;
  Kokkos::View<const std::int32_t*> offsets;
};

/// Each `group_size` rows are a group, and the last may be shorter. In each group and column,
/// `output` is 1 at the assigned entry with the highest gain, if there is one, and 0 elsewhere. A
/// gain may be any value of its type. Ties go to the lowest row, and NaN ranks below every number,
/// -inf included. `assigned` holds 0 and 1, and `group_size` is at least 1.
template <class Flag, class Gain, class Layout = Kokkos::LayoutRight>
struct ResolveTask : Task {
  Kokkos::View<const Flag**, Layout> assigned;
  Kokkos::View<const Gain**, Layout> gain;
  Kokkos::View<Flag**, Layout> output;
  std::int64_t group_size;
};

/// `output(x, y, z)` is the sum over all i, j and k of `weights(i, j, k)` times
/// `input(x * stride[0] + i - before[0], ...)`, which outside the input is `padding`. The window
/// may be even, or larger than the input. The order of the additions is free, within the error
/// bound in docs/stencil.md. An infinity or a NaN reaches only the outputs whose windows hold it.
template <class T>
struct StencilTask : Task {
  Kokkos::View<const T***, Kokkos::LayoutLeft> input;
  Kokkos::View<const T***, Kokkos::LayoutLeft> weights;
  Kokkos::View<T***, Kokkos::LayoutLeft> output;
  Kokkos::Array<std::int64_t, 3> stride;
  Kokkos::Array<std::int64_t, 3> before;
  T padding;
};

/// Replace `field`, `steps` times over, by its weighted sums. The sum at (x, y, z) is that over all
/// i, j and k of `weights(i, j, k)` times `field(x + i - before[0], ...)`, as the field was before
/// the step. Outside the field stands `padding`, or if it `is_periodic` the field again. `steps`
/// may be 0, and all numbers are finite. The order of the additions is free, within the error bound
/// in docs/iterate.md.
template <class T>
struct IterateTask : Task {
  Kokkos::View<T***, Kokkos::LayoutLeft> field;
  Kokkos::View<const T***, Kokkos::LayoutLeft> weights;
  Kokkos::Array<std::int64_t, 3> before;
  std::int64_t steps;
  bool is_periodic;
  T padding;
};

/// `output(x, y, z)` is `source(begin[0] + x, begin[1] + y, begin[2] + z)`, bit for bit. Each array
/// is dense, with its first or its last axis contiguous, and the two may differ in that.
template <class T>
struct ExtractTask : Task {
  Kokkos::View<const T***, Kokkos::LayoutStride> source;
  Kokkos::View<T***, Kokkos::LayoutStride> output;
  Kokkos::Array<std::int64_t, 3> begin;
};

/// The inverse: `target(begin[0] + x, ...)` is `input(x, ...)`, and the rest of it stays.
template <class T>
struct InsertTask : Task {
  Kokkos::View<const T***, Kokkos::LayoutStride> input;
  Kokkos::View<T***, Kokkos::LayoutStride> target;
  Kokkos::Array<std::int64_t, 3> begin;
};

/// With P = `periods(t)` and N samples, `output(j, t)` is the sum of `data(floor(k * P + 0.5) + j)`
/// for k = 0 to floor(N / P) - 1. For j >= floor(P) it is 0. P is from 1 to N, and the offsets are
/// computed in double. The order of the additions is free, but a sum may be off by at most 2^-20 of
/// the sum of its samples' magnitudes, which a long running sum in float is not.
struct FetchTask : Task {
  Kokkos::View<const float*> data;
  Kokkos::View<const double*> periods;
  Kokkos::View<float**, Kokkos::LayoutLeft> output;
};

/// `distances(i, j)` is the distance of two rows of `positions`, if it is at most `radius` and they
/// see each other through the non-zero voxels of `map`. Otherwise it is 0. docs/visibility.md
/// defines the distance and the line between them, to the bit. The positions lie anywhere inside
/// the map, whose first or last axis is contiguous. `voxel_size` is positive, and `radius` may be
/// 0.
template <class Voxel>
struct VisibilityTask : Task {
  Kokkos::View<const Voxel***, Kokkos::LayoutStride> map;
  Kokkos::View<const double**, Kokkos::LayoutRight> positions;
  Kokkos::View<double**, Kokkos::LayoutRight> distances;
  double voxel_size;
  double radius;
};

/// `flags(i)` is 1 if row i of `starts` sees row i of `ends`, and otherwise 0.
template <class Voxel>
struct VisibilitySegmentsTask : Task {
  Kokkos::View<const Voxel***, Kokkos::LayoutStride> map;
  Kokkos::View<const double**, Kokkos::LayoutRight> starts;
  Kokkos::View<const double**, Kokkos::LayoutRight> ends;
  Kokkos::View<std::uint8_t*> flags;
  double voxel_size;
};

}  // namespace pentathlon
