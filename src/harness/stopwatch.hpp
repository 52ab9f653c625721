#pragma once

#include <functional>

namespace harness {

enum class Mode {
  /// With flushed caches; on a GPU, device time without the host's launch cost.
  cold,
  /// With warm caches: the wall time of the call and a fence.
  warm,
};

inline const char* name_of(Mode mode) { return mode == Mode::cold ? "cold" : "warm"; }

/// The microseconds that the work queued by `call` takes. Work queued earlier is not counted.
double time_once(Mode mode, const std::function<void()>& call);

}  // namespace harness
