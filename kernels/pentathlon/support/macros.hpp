#pragma once

// Compiler hints. This header includes nothing of Kokkos, so that plain CUDA files can use it.

#if defined(__CUDACC__)
#define PENTATHLON_INLINE __host__ __device__ __forceinline__
#else
#define PENTATHLON_INLINE inline __attribute__((always_inline))
#endif

// PENTATHLON_NO_UNROLL keeps a loop rolled: on a GPU to save registers, and on a host so that a
// short loop is still there to be vectorised.
#if defined(__CUDA_ARCH__) || defined(__clang__)
#define PENTATHLON_NO_UNROLL _Pragma("unroll 1")
#elif defined(__CUDACC__)
#define PENTATHLON_NO_UNROLL
#else
#define PENTATHLON_NO_UNROLL _Pragma("GCC unroll 1")
#endif

// PENTATHLON_UNROLL unrolls a loop of constant length, which keeps its arrays in registers.
// PENTATHLON_SIMD promises a host compiler that a loop's iterations are independent.
#if defined(__CUDA_ARCH__)
#define PENTATHLON_UNROLL _Pragma("unroll")
#define PENTATHLON_SIMD
#elif defined(__CUDACC__)
#define PENTATHLON_UNROLL
#define PENTATHLON_SIMD
#elif defined(__clang__)
#define PENTATHLON_UNROLL _Pragma("unroll")
#define PENTATHLON_SIMD _Pragma("clang loop vectorize(assume_safety)")
#else
#define PENTATHLON_UNROLL _Pragma("GCC unroll 32")
#define PENTATHLON_SIMD _Pragma("GCC ivdep")
#endif
