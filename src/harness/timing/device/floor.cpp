#include "harness/timing/floor.hpp"

#include <algorithm>
#include <cmath>
#include <pentathlon/backend/launch.hpp>
#include <pentathlon/backend/pack.hpp>
#include <pentathlon/support/arithmetic.hpp>

#include "harness/checking/comparison.hpp"
#include "harness/runtime/device/execution.hpp"

namespace harness {
namespace {

namespace backend = pentathlon::backend;
namespace support = pentathlon::support;
using Word = std::uint64_t;
using Wide = backend::Pack<Word, 2>;

/// Words that look random, since a device moves constant data with less power.
struct Scramble {
  Word* words;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    words[i] = (static_cast<Word>(i) + 1) * 0x9e3779b97f4a7c15U;
  }
};

/// Copies, or with no `from` zeroes. A thread has `Depth` wide accesses in flight.
template <int Depth>
struct Move {
  static constexpr int threads = 256;
  static constexpr int width = backend::team_size<Exec, threads>;
  static constexpr int per_team = backend::is_gpu<Exec> ? threads * Depth : 4096;

  const Wide* from;
  Wide* to;
  std::int64_t count;

  KOKKOS_FUNCTION void operator()(const backend::Team<Exec>& team) const {
    const std::int64_t begin = std::int64_t{team.league_rank()} * per_team;
    const std::int64_t end = support::min(begin + per_team, count);
    for (std::int64_t first = begin + team.team_rank(); first < end; first += width * Depth) {
      Wide held[Depth] = {};
      PENTATHLON_UNROLL
      for (std::int64_t k = 0; k < Depth; ++k) {
        if (from != nullptr && first + k * width < end) held[k] = from[first + k * width];
      }
      PENTATHLON_UNROLL
      for (std::int64_t k = 0; k < Depth; ++k) {
        if (first + k * width < end) to[first + k * width] = held[k];
      }
    }
  }
};

class Floor : public Workload {
 public:
  explicit Floor(const Traffic& traffic) : traffic_(traffic) {
    const double bytes =
        traffic.fill ? traffic.bytes_written : (traffic.bytes_read + traffic.bytes_written) / 2;
    count_ = std::max<std::int64_t>(1, std::llround(bytes / sizeof(Wide)));
    require_memory(traffic.fill ? bytes : 2 * bytes);
    to_ = DeviceArray<Word>(2 * count_);
    if (traffic.fill) return;
    from_ = DeviceArray<Word>(2 * count_);
    backend::launch_range("harness::scramble", exec(), from_.size(), Scramble{from_.data()});
  }

  Traffic traffic() override { return traffic_; }

  Trial prepare(const std::string& method) override {
    return {[this, method] {
      for (std::int64_t step = 1; step < traffic_.steps; ++step) move(method);
      return move(method);
    }};
  }

  void poison() override { to_.poison(); }

  Check check() override {
    Comparison comparison{element_type_of<Word>(), traffic_.fill ? Coverage::sparse : Coverage::all,
                          to_.data(), to_.size(), from_.data()};
    comparison.value_count = from_.size();
    return {find_mismatches(comparison).count, {}};
  }

 private:
  std::string_view move(std::string_view method) const {
    if (method == "kernel") return launch<1>("kernel");
    if (method == "unrolled kernel") return launch<4>("unrolled kernel");
    if (traffic_.fill) {
      to_.fill(0);
      return "memset";
    }
    to_.copy_from(from_);
    return "memcpy";
  }

  template <int Depth>
  std::string_view launch(std::string_view name) const {
    using Kernel = Move<Depth>;
    const Kernel kernel{static_cast<const Wide*>(from_.address()),
                        static_cast<Wide*>(to_.address()), count_};
    backend::launch_teams<Kernel::threads>("harness::floor", exec(),
                                           support::ceil_div(count_, Kernel::per_team), 0, kernel);
    return name;
  }

  Traffic traffic_;
  std::int64_t count_ = 0;
  DeviceArray<Word> from_;
  DeviceArray<Word> to_;
};

}  // namespace

std::vector<std::string> floor_methods() {
  if (backend::is_gpu<Exec>) return {"library", "kernel", "unrolled kernel"};
  return {"library", "unrolled kernel"};
}

std::unique_ptr<Workload> make_floor(const Traffic& traffic) {
  return std::make_unique<Floor>(traffic);
}

}  // namespace harness
