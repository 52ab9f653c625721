#pragma once

// Sorting networks, with which one thread sorts a few items in its registers.

#include <pentathlon/sort/sequence.hpp>
#include <utility>

namespace pentathlon::detail::sort {

template <class Order, class Item>
PENTATHLON_INLINE void order_pair(const Order& order, Item& first, Item& second) {
  const Item a = first;
  const Item b = second;
  const bool swap = order.less(b.code, a.code);
  first = swap ? b : a;
  second = swap ? a : b;
}

/// The pairs that a network compares, in order.
template <int N>
struct Network {
  int count = 0;
  int low[N * N] = {};
  int high[N * N] = {};

  constexpr void add(int i, int j) {
    low[count] = i;
    high[count++] = j;
  }
};

/// Odd-even transposition, which exchanges only neighbours and so is stable.
template <int N>
constexpr Network<N> stable_network() {
  Network<N> network;
  for (int round = 0; round < N; ++round) {
    for (int i = round % 2; i + 1 < N; i += 2) network.add(i, i + 1);
  }
  return network;
}

/// Batcher's merge exchange: about half as many pairs for 17 items, but not stable.
template <int N>
constexpr Network<N> short_network() {
  Network<N> network;
  int top = 1;
  while (2 * top < N) top *= 2;
  for (int p = top; p > 0; p /= 2) {
    for (int q = top, r = 0, distance = p; q >= p; distance = q - p, q /= 2, r = p) {
      for (int i = 0; i + distance < N; ++i) {
        if ((i & p) == r) network.add(i, i + distance);
      }
    }
  }
  return network;
}

template <int N, bool Stable>
struct NetworkFor {
  static constexpr Network<N> pairs = Stable ? stable_network<N>() : short_network<N>();
  template <int K>
  static constexpr int low = pairs.low[K];
  template <int K>
  static constexpr int high = pairs.high[K];
  using Steps = std::make_integer_sequence<int, pairs.count>;
};

template <class Net, class Order, class Item, int... K>
PENTATHLON_INLINE void apply_network([[maybe_unused]] const Order& order,
                                     [[maybe_unused]] Item* items,
                                     std::integer_sequence<int, K...> /*steps*/) {
  (order_pair(order, items[Net::template low<K>], items[Net::template high<K>]), ...);
}

/// Fills `items` with `load(0)` to `load(count - 1)` in sorted order, for a count from 1 to N.
template <class Sequence, int N, class Load>
PENTATHLON_INLINE void sort_in_registers(const typename Sequence::Order& order, int count,
                                         const Load& load, typename Sequence::Item (&items)[N]) {
  // Copies of the greatest item fill the gap and stay behind it, so no key is set aside as padding.
  typename Sequence::Item greatest = items[0] = load(0);
  PENTATHLON_UNROLL
  for (int i = 1; i < N; ++i) {
    items[i] = i < count ? load(i) : greatest;
    if (order.less(greatest.code, items[i].code)) greatest.code = items[i].code;
  }
  using Net = NetworkFor<N, Sequence::shows_stability>;
  apply_network<Net>(order, items, typename Net::Steps{});
}

/// One thread sorts the up to N items from `begin` on into `to`, which may be `from`.
template <int N, class Sequence>
PENTATHLON_INLINE void sort_few(const Sequence& from, const Sequence& to, Index begin, Index end) {
  const int count = static_cast<int>(support::min<Index>(N, end - begin));
  typename Sequence::Item items[N];
  sort_in_registers<Sequence>(
      from.order, count, [&](int i) { return from.load(begin + i); }, items);
  PENTATHLON_UNROLL
  for (int i = 0; i < N; ++i) {
    if (i < count) to.store(begin + i, items[i]);
  }
}

}  // namespace pentathlon::detail::sort
