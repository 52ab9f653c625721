// Six users in two cells of three ask for two channels. In each cell, a channel goes to the user
// who asked for it with the highest gain.

#include <Kokkos_Core.hpp>
#include <cstdio>
#include <pentathlon/resolve.hpp>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  constexpr int users = 6;
  constexpr int channels = 2;
  constexpr int asks[users][channels] = {{1, 0}, {1, 1}, {0, 1}, {1, 0}, {1, 0}, {1, 0}};
  constexpr double gains[users][channels] = {{1, 9}, {2, 3}, {9, 4}, {5, 1}, {5, 2}, {5, 3}};
  constexpr int granted[users][channels] = {{0, 0}, {1, 0}, {0, 1}, {1, 0}, {0, 0}, {0, 0}};

  const Kokkos::View<int**> assigned("assigned", users, channels);
  const Kokkos::View<double**> gain("gain", users, channels);
  const auto host_assigned = Kokkos::create_mirror_view(assigned);
  const auto host_gain = Kokkos::create_mirror_view(gain);
  for (int user = 0; user < users; ++user) {
    for (int channel = 0; channel < channels; ++channel) {
      host_assigned(user, channel) = asks[user][channel];
      host_gain(user, channel) = gains[user][channel];
    }
  }
  Kokkos::deep_copy(assigned, host_assigned);
  Kokkos::deep_copy(gain, host_gain);

  pentathlon::resolve(exec, assigned, gain, 3, assigned);

  Kokkos::deep_copy(host_assigned, assigned);
  int wrong = 0;
  for (int user = 0; user < users; ++user) {
    for (int channel = 0; channel < channels; ++channel) {
      if (host_assigned(user, channel) != granted[user][channel]) ++wrong;
    }
  }
  std::printf("%d of %d entries are wrong\n", wrong, users * channels);
  return wrong == 0 ? 0 : 1;
}
