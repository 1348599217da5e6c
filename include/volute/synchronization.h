// Barriers of a block, fences, and stopping. `__syncthreads` is clang's own.
#pragma once

__VOLUTE_DEVICE int __syncthreads_count(int __predicate) { return __nvvm_bar0_popc(__predicate); }
__VOLUTE_DEVICE int __syncthreads_and(int __predicate) { return __nvvm_bar0_and(__predicate); }
__VOLUTE_DEVICE int __syncthreads_or(int __predicate) { return __nvvm_bar0_or(__predicate); }
__VOLUTE_DEVICE void __barrier_sync(unsigned __id) { __nvvm_barrier_sync(__id); }
__VOLUTE_DEVICE void __barrier_sync_count(unsigned __id, unsigned __n) { __nvvm_barrier_sync_cnt(__id, __n); }
__VOLUTE_DEVICE void __threadfence_block() { __nvvm_membar_cta(); }
__VOLUTE_DEVICE void __threadfence() { __nvvm_membar_gl(); }
__VOLUTE_DEVICE void __threadfence_system() { __nvvm_membar_sys(); }

__device__ void __nanosleep(unsigned) __VOLUTE_IS("llvm.nvvm.nanosleep");
__attribute__((noreturn)) __VOLUTE_DEVICE void __trap() { __builtin_trap(); }
__VOLUTE_DEVICE void __brkpt() { __builtin_trap(); }
__VOLUTE_DEVICE void __prof_trigger(int) {}
