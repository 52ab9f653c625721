#pragma once

// What a problem tells its benchmark binary. Building a Suite must not need a device.

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "harness/suite/random.hpp"
#include "harness/suite/summaries.hpp"
#include "harness/suite/workload.hpp"
#include "harness/user_kernel/rule.hpp"

namespace harness {

using Sizes = std::vector<std::int64_t>;

/// What a peer in another language needs to make a case's input by itself.
struct Definition {
  std::map<std::string, std::string> words;
  std::map<std::string, std::vector<double>> numbers;
  /// The input's extents at a size, the fastest first. Null if the case has no definition.
  std::function<Sizes(std::int64_t size)> extents;
};

// The parts of a user's problem, which harness/own_problem defines.
struct OwnCase;
struct OwnVariant;
using OwnVariants = std::map<std::string, std::shared_ptr<const OwnVariant>>;

struct Case {
  std::string name;
  /// What the size counts, such as "keys".
  std::string size_unit;
  Sizes full_sizes;
  Sizes quick_sizes;
  /// Makes the input for any size from 1. It calls `require_memory` before it allocates much.
  std::function<std::unique_ptr<Workload>(std::int64_t size, std::uint64_t seed)> make;
  Definition definition = {};
  /// The peers of this case, if they differ from the operation's.
  std::optional<std::vector<std::string>> peers = {};
  /// The name of its workloads' `task`, if they have one.
  std::string task = {};
  std::string summary = {};
  /// In a user's problem, this takes the place of `make`.
  std::shared_ptr<const OwnCase> own = {};
};

/// A user's kernel gets another seed for each call, but this part of it stays. What a caller would
/// keep between calls, such as a prepared map, is drawn from it.
inline std::uint64_t fixed_seed_bits(std::uint64_t seed) { return seed & 0xffffffffU; }

inline Case with_task(Case source, std::string task) {
  source.task = std::move(task);
  return source;
}

inline Case described(std::string summary, Case source) {
  source.summary = std::move(summary);
  return source;
}

/// Shapes that the survey draws at random. survey.hpp has helpers.
struct Draws {
  /// One word that the shapes' names begin with. The survey reports a mean for each group.
  std::string group;
  int count;
  /// A case of one size, which `make` ignores, and whose arrays have about `bytes`.
  std::function<Case(Random& random, double bytes)> draw;
};

struct Operation {
  std::string name;
  std::vector<std::string> variants;
  /// The peers that this build has.
  std::vector<std::string> peers;
  /// The first is the one that the quick sweep runs.
  std::vector<Case> cases;
  std::vector<Draws> survey = {};
  /// One line about each variant and peer.
  Summaries summaries = {};

  const std::vector<std::string>& peers_of(const Case& source) const {
    return source.peers ? *source.peers : peers;
  }
};

struct Suite {
  std::string problem;
  std::vector<Operation> operations;
  std::string summary = {};
  /// The rules of its cases' tasks, which a user's kernel must meet before it is timed.
  Rules rules = {};
  /// The file that `--with` names, which takes the place of our variants, peers and floor.
  std::optional<UserKernel> user_kernel = {};
  /// The variants and peers of a user's problem, by name.
  OwnVariants own_variants = {};
};

/// `suite` with `kernel` as its only variant, no peers, and only the cases that `kernel` solves.
/// A kernel that is a peer becomes the only peer, of all cases.
Suite with_only(Suite suite, const UserKernel& kernel);

/// Defined by each problem, in its cases.cpp. libpentathlon holds several, whose definitions are
/// weak for that reason.
Suite make_suite();

/// 1, base, base^2, ... up to `max_size`, and then `extra`.
Sizes powers_of(std::int64_t base, std::int64_t max_size, const Sizes& extra = {});

/// `axes` extents whose product is `size`, as even as its factors allow, larger first.
Sizes split_evenly(std::int64_t size, int axes);

}  // namespace harness
