#include "harness/user_kernel/measure_peer.hpp"

#include "harness/runtime/runtime.hpp"

namespace harness {
namespace {

/// A workload whose only variant is the peer.
class PeerWorkload final : public Workload {
 public:
  PeerWorkload(const UserKernel& peer, Workload& inner) : peer_(peer), inner_(inner) {}

  const std::string& note() const { return note_; }

  Trial prepare(const std::string& /*name*/) override {
    const TaskInput input = inner_.task();
    pentathlon::detail::TaskArguments arguments{
        exec_address(), {}, input.integers, input.reals, {}};
    for (const TaskInput::Array& array : input.arrays) {
      arguments.arrays.emplace_back(array.description).data = array.memory.address();
    }
    peer_.prepare(input.name, arguments);
    // Its tasks share one function, which finds them prepared.
    return {[this, arguments]() -> std::string_view {
      peer_.solves.begin()->second(arguments);
      return peer_.name;
    }};
  }

  Check check() override {
    note_ = peer_.finish();
    fence();
    return inner_.check();
  }

  Traffic traffic() override { return inner_.traffic(); }
  void poison() override { inner_.poison(); }
  void restore() override { inner_.restore(); }
  std::map<std::string, double> counters() override { return inner_.counters(); }

 private:
  const UserKernel& peer_;
  Workload& inner_;
  std::string note_;
};

}  // namespace

Row measure_peer(const UserKernel& peer, Workload& workload, const RowId& id,
                 const Method& method) {
  RowId floor = id;
  floor.kind = Kind::floor;
  const Row before = measure(workload, floor);
  PeerWorkload served(peer, workload);
  Row row = measure(served, id, method);
  row.note = served.note();
  if (row.status == Status::ok) row.disturbance = disturbance(before, measure(workload, floor));
  return row;
}

}  // namespace harness
