// Cooperative groups: the grid, a block, and parts of a warp.
#pragma once
#define _COOPERATIVE_GROUPS_H_

namespace cooperative_groups {

// A block, or some lanes of a warp.
class thread_group {
protected:
  // None for a block.
  unsigned __lanes;
  __VOLUTE_DEVICE explicit thread_group(unsigned __mask) : __lanes(__mask) {}
  static __VOLUTE_DEVICE unsigned __blockSize() { return blockDim.x * blockDim.y * blockDim.z; }
  static __VOLUTE_DEVICE unsigned __blockRank() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
  __VOLUTE_DEVICE unsigned __laneRank() const { return __popc(__lanes & __nvvm_read_ptx_sreg_lanemask_lt()); }
  friend class coalesced_group;

public:
  __VOLUTE_DEVICE void sync() const { __lanes ? __syncwarp(__lanes) : __syncthreads(); }
  __VOLUTE_DEVICE unsigned long long num_threads() const { return __lanes ? __popc(__lanes) : __blockSize(); }
  __VOLUTE_DEVICE unsigned long long size() const { return num_threads(); }
  __VOLUTE_DEVICE unsigned long long thread_rank() const { return __lanes ? __laneRank() : __blockRank(); }
};

template <unsigned = 1024> struct block_tile_memory {};

class thread_block : public thread_group {
public:
  struct arrival_token {};
  __VOLUTE_DEVICE thread_block() : thread_group(0) {}
  static __VOLUTE_DEVICE void sync() { __syncthreads(); }
  static __VOLUTE_DEVICE arrival_token barrier_arrive() { return {}; }
  static __VOLUTE_DEVICE void barrier_wait(arrival_token &&) { sync(); }
  static __VOLUTE_DEVICE unsigned num_threads() { return __blockSize(); }
  static __VOLUTE_DEVICE unsigned size() { return __blockSize(); }
  static __VOLUTE_DEVICE unsigned thread_rank() { return __blockRank(); }
  static __VOLUTE_DEVICE dim3 group_index() { return blockIdx; }
  static __VOLUTE_DEVICE dim3 thread_index() { return threadIdx; }
  static __VOLUTE_DEVICE dim3 dim_threads() { return blockDim; }
  static __VOLUTE_DEVICE dim3 group_dim() { return blockDim; }
};

class grid_group {
  typedef unsigned long long _Count;

public:
  static __VOLUTE_DEVICE bool is_valid() { return false; }
  static __VOLUTE_DEVICE void sync() { __volute_unsupported("a barrier for the whole grid needs a cooperative launch, which only CUDA has"); }
  static __VOLUTE_DEVICE _Count num_blocks() { return _Count(gridDim.x) * gridDim.y * gridDim.z; }
  static __VOLUTE_DEVICE _Count block_rank() { return (_Count(blockIdx.z) * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x; }
  static __VOLUTE_DEVICE _Count num_threads() { return num_blocks() * thread_block::size(); }
  static __VOLUTE_DEVICE _Count size() { return num_threads(); }
  static __VOLUTE_DEVICE _Count thread_rank() { return block_rank() * thread_block::size() + thread_block::thread_rank(); }
  static __VOLUTE_DEVICE dim3 block_index() { return blockIdx; }
  static __VOLUTE_DEVICE dim3 dim_blocks() { return gridDim; }
  static __VOLUTE_DEVICE dim3 group_dim() { return gridDim; }
};

// What tiles and coalesced groups share. _Group says which lanes it has, and turns a mask of lanes into one of ranks.
template <class _Group> class __warp_group : public thread_group {
protected:
  unsigned __metaRank, __metaSize;
  __VOLUTE_DEVICE __warp_group(unsigned __mask, unsigned __rank, unsigned __size) : thread_group(__mask), __metaRank(__rank), __metaSize(__size) {}
  __VOLUTE_DEVICE const _Group &__self() const { return static_cast<const _Group &>(*this); }

public:
  __VOLUTE_DEVICE unsigned meta_group_rank() const { return __metaRank; }
  __VOLUTE_DEVICE unsigned meta_group_size() const { return __metaSize; }
  __VOLUTE_DEVICE void sync() const { __syncwarp(__self().__mask()); }
  __VOLUTE_DEVICE int any(int __predicate) const { return __any_sync(__self().__mask(), __predicate); }
  __VOLUTE_DEVICE int all(int __predicate) const { return __all_sync(__self().__mask(), __predicate); }
  __VOLUTE_DEVICE unsigned ballot(int __predicate) const { return __self().__ranks(__ballot_sync(__self().__mask(), __predicate)); }
  template <class _T> __VOLUTE_DEVICE unsigned match_any(_T __x) const { return __self().__ranks(__match_any_sync(__self().__mask(), __x)); }
  template <class _T> __VOLUTE_DEVICE unsigned match_all(_T __x, int &__isSame) const {
    return __self().__ranks(__match_all_sync(__self().__mask(), __x, &__isSame));
  }
};

// Any lanes of a warp, ranked in their order.
class coalesced_group : public __warp_group<coalesced_group> {
public:
  __VOLUTE_DEVICE explicit coalesced_group(unsigned __mask, unsigned __rank = 0, unsigned __size = 1) : __warp_group(__mask, __rank, __size) {}
  __VOLUTE_DEVICE unsigned __mask() const { return __lanes; }
  __VOLUTE_DEVICE unsigned __ranks(unsigned __chosen) const {
    unsigned __packed = 0;
    for (unsigned __rest = __lanes, __bit = 1; __rest; __rest &= __rest - 1, __bit <<= 1)
      if (__chosen & __rest & -__rest) __packed |= __bit;
    return __packed;
  }
  // The run of `__n` ranks of the parent that holds this thread.
  static __VOLUTE_DEVICE coalesced_group __tileOf(const thread_group &__parent, unsigned __n) {
    if (__n > warpSize) __trap();
    unsigned __rank = __parent.thread_rank(), __size = __parent.size(), __first = __rank & -__n;
    unsigned __count = min(__n, __size - __first), __all = __parent.__lanes;
    unsigned __low = __all ? __fns(__all, 0, __first + 1) : __first % warpSize;
    unsigned __high = __all ? __fns(__all, __low, __count) : __low + __count - 1;
    return coalesced_group((__all ? __all : ~0u) & ~0u << __low & ~0u >> (31 - __high), __rank / __n, (__size + __n - 1) / __n);
  }
  __VOLUTE_DEVICE unsigned num_threads() const { return __popc(__lanes); }
  __VOLUTE_DEVICE unsigned size() const { return num_threads(); }
  __VOLUTE_DEVICE unsigned thread_rank() const { return __laneRank(); }
  template <class _T> __VOLUTE_DEVICE _T shfl(const _T &__x, unsigned __rank) const {
    return __volute::shuffle_idx(__lanes, __x, __rank == 0 ? __ffs(__lanes) - 1 : __fns(__lanes, 0, __rank + 1), warpSize);
  }
  template <class _T> __VOLUTE_DEVICE _T shfl_up(const _T &__x, unsigned __delta) const {
    return shfl(__x, thread_rank() - (__delta <= thread_rank() ? __delta : 0));
  }
  template <class _T> __VOLUTE_DEVICE _T shfl_down(const _T &__x, unsigned __delta) const {
    return shfl(__x, thread_rank() + (__delta < size() - thread_rank() ? __delta : 0));
  }
};

// `__n` threads in a row. One that is larger than a warp knows its ranks, and no more.
template <unsigned __n, class _Parent = void> class thread_block_tile;

template <unsigned __n> class thread_block_tile<__n, void> : public __warp_group<thread_block_tile<__n>> {
  static_assert(__n > 0 && __n <= 1024 && (__n & (__n - 1)) == 0, "a tile's size must be a power of two");
  static constexpr unsigned __width = __n < warpSize ? __n : warpSize;
  static __VOLUTE_DEVICE unsigned __firstLane() { return __n < warpSize ? __nvvm_read_ptx_sreg_laneid() & -__n : 0; }
  static __VOLUTE_DEVICE unsigned __ownLanes() { return ~0u >> (warpSize - __width) << __firstLane(); }

public:
  __VOLUTE_DEVICE explicit thread_block_tile(unsigned __parentRank, unsigned __parentSize)
      : __warp_group<thread_block_tile>(__ownLanes(), __parentRank / __n, (__parentSize + __n - 1) / __n) {}
  static __VOLUTE_DEVICE unsigned __mask() {
    if constexpr (__n > warpSize) __volute_unsupported("a tile of more than 32 threads cannot synchronize or exchange values");
    return __ownLanes();
  }
  static __VOLUTE_DEVICE unsigned __ranks(unsigned __chosen) { return __chosen >> __firstLane(); }
  static __VOLUTE_BOTH constexpr unsigned num_threads() { return __n; }
  static __VOLUTE_BOTH constexpr unsigned size() { return __n; }
  static __VOLUTE_DEVICE unsigned thread_rank() { return thread_block::thread_rank() % __n; }
#define __VOLUTE_TILE_SHUFFLE(name, mode)                                                                              \
  template <class _T> __VOLUTE_DEVICE _T name(const _T &__x, int __lane) const { return __volute::shuffle_##mode(__mask(), __x, __lane, __width); }
  __VOLUTE_TILE_SHUFFLE(shfl, idx) __VOLUTE_TILE_SHUFFLE(shfl_up, up) __VOLUTE_TILE_SHUFFLE(shfl_down, down)
  __VOLUTE_TILE_SHUFFLE(shfl_xor, bfly)
};

template <unsigned __n, class _Parent> class thread_block_tile : public thread_block_tile<__n> {
  using thread_block_tile<__n>::thread_block_tile;
};

__VOLUTE_DEVICE grid_group this_grid() { return {}; }
__VOLUTE_DEVICE thread_block this_thread_block() { return {}; }
template <unsigned __n> __VOLUTE_DEVICE thread_block this_thread_block(block_tile_memory<__n> &) { return {}; }
__VOLUTE_DEVICE thread_block_tile<1> this_thread() { return thread_block_tile<1>(thread_block::thread_rank(), thread_block::size()); }
__VOLUTE_DEVICE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

template <unsigned __n, class _Parent> __VOLUTE_DEVICE thread_block_tile<__n, _Parent> tiled_partition(const _Parent &__parent) {
  return thread_block_tile<__n, _Parent>(__parent.thread_rank(), __parent.size());
}
__VOLUTE_DEVICE coalesced_group tiled_partition(const thread_group &__parent, unsigned __n) { return coalesced_group::__tileOf(__parent, __n); }

// The groups are ranked by their first lanes.
template <class _Parent, class _Label> __VOLUTE_DEVICE coalesced_group labeled_partition(const _Parent &__parent, _Label __label) {
  unsigned __lanes = __match_any_sync(__parent.__mask(), (unsigned long long)__label), __first = __lanes & -__lanes;
  unsigned __firsts = __ballot_sync(__parent.__mask(), __first == __nvvm_read_ptx_sreg_lanemask_eq());
  return coalesced_group(__lanes, __popc(__firsts & (__first - 1)), __popc(__firsts));
}
template <class _Parent> __VOLUTE_DEVICE coalesced_group binary_partition(const _Parent &__parent, bool __predicate) {
  unsigned __all = __parent.__mask(), __chosen = __ballot_sync(__all, __predicate);
  if (__chosen == 0 || __chosen == __all) return coalesced_group(__all);
  return coalesced_group(__predicate ? __chosen : __all ^ __chosen, __predicate, 2);
}

template <class _Group> __VOLUTE_DEVICE void sync(const _Group &__group) { __group.sync(); }
template <class _Group> __VOLUTE_DEVICE auto thread_rank(const _Group &__group) -> decltype(__group.thread_rank()) { return __group.thread_rank(); }
template <class _Group> __VOLUTE_DEVICE auto group_size(const _Group &__group) -> decltype(__group.size()) { return __group.size(); }

template <class _Group, class _F, class... _A> __VOLUTE_DEVICE void invoke_one(const _Group &__group, _F &&__f, _A &&...__a) {
  if (__group.thread_rank() == 0) __f(static_cast<_A &&>(__a)...);
}
template <class _Group, class _F, class... _A>
__VOLUTE_DEVICE auto invoke_one_broadcast(const _Group &__group, _F &&__f, _A &&...__a) -> decltype(__f(static_cast<_A &&>(__a)...)) {
  decltype(__f(static_cast<_A &&>(__a)...)) __result{};
  if (__group.thread_rank() == 0) __result = __f(static_cast<_A &&>(__a)...);
  return __group.shfl(__result, 0);
}

// The operators of `reduce` and the scans. `less` and `greater` give an operand, not a truth.
#define __VOLUTE_GROUP_OPERATOR(name, value)                                                                           \
  template <class _T> struct name { __VOLUTE_DEVICE _T operator()(_T __a, _T __b) const { return value; } };
__VOLUTE_GROUP_OPERATOR(plus, __a + __b) __VOLUTE_GROUP_OPERATOR(less, __b < __a ? __b : __a)
__VOLUTE_GROUP_OPERATOR(greater, __a < __b ? __b : __a) __VOLUTE_GROUP_OPERATOR(bit_and, __a & __b)
__VOLUTE_GROUP_OPERATOR(bit_or, __a | __b) __VOLUTE_GROUP_OPERATOR(bit_xor, __a ^ __b)

} // namespace cooperative_groups
