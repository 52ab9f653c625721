#pragma once

/* The C interface of libpentathlon. docs/python.md lists the operations and their arguments.
 *
 * The first call starts Kokkos, on the thread's current GPU. Any thread may call, and calls take
 * turns. One whose arrays all lie in host memory returns when its results are complete. If any lies
 * on the GPU, the work is queued on the stream whose handle is the argument "stream", or else on
 * the default stream. */

#include <stddef.h> /* NOLINT(modernize-deprecated-headers) */

#ifdef __cplusplus
extern "C" {
#endif

enum PentathlonStatus {
  PENTATHLON_OK = 0,
  /* No variant of a race was right. */
  PENTATHLON_WRONG_RESULT = 1,
  PENTATHLON_INVALID_INPUT = 2,
  /* The variant cannot serve this input or this build. */
  PENTATHLON_NOT_APPLICABLE = 3,
  PENTATHLON_FAILED = 4,
  PENTATHLON_OUT_OF_MEMORY = 5,
  /* This is a build for a GPU, and there is none. */
  PENTATHLON_NO_DEVICE = 6
};

/* An array, numbers or a word. Numbers are a tensor of int64 or of double, of rank 0 or 1. */
struct PentathlonArgument {
  const char* name;
  /* A DLPack DLTensor of any strides, on the host or the GPU; or null. */
  const void* tensor;
  const char* text;
};

/* Returns memory for a result that is not among the arguments, or null. `wanted` is a DLTensor with
 * the result's device, type, extents and strides, which are dense in some order of its axes. */
typedef void* (*PentathlonAllocate)(void* context, const char* name, const void* wanted);

struct PentathlonCall {
  const char* operation;
  const struct PentathlonArgument* arguments;
  size_t count;
  PentathlonAllocate allocate;
  void* context;
};

/* Runs the argument "variant", by default "auto". The message names the one that did the work. */
int pentathlon_run(const struct PentathlonCall* call);

/* Checks and times every variant, and leaves the results of the fastest right one. The message is
 * the JSON of docs/formats.md. It allocates all of its results. */
int pentathlon_race(const struct PentathlonCall* call);

enum PentathlonStep {
  /* Untimed. `task` is JSON with the name, the arrays and the numbers of the next calls' task. */
  PENTATHLON_PREPARE,
  PENTATHLON_SOLVE,
  /* Untimed, and for a peer alone: put the last call's results into the task's outputs. The answer
   * is a note for the row. */
  PENTATHLON_FINISH
};

/* A kernel of the caller's, as docs/own-kernel.md has them. */
struct PentathlonKernel {
  const char* name;
  /* The names of the tasks that it solves, as C++ spells them, one on each line. */
  const char* tasks;
  /* Whether it is measured as a peer, and so is trusted. */
  int is_peer;
  /* Returns a PentathlonStatus. It may write a line of under `room` bytes to `answer`. */
  int (*take_step)(int step, const char* task, char* answer, size_t room);
};

/* The program bench_<problem>, with `kernel` as its only variant. Returns the exit code. It takes
 * over the process's signals and output, and no other thread may be in a call. */
int pentathlon_bench(const char* problem, const struct PentathlonKernel* kernel,
                     const char* const* arguments, size_t count);

/* As pentathlon_race, with `kernel` as the only variant. The results are written only if it was
 * always right. */
int pentathlon_race_kernel(const struct PentathlonCall* call,
                           const struct PentathlonKernel* kernel);

/* The message is JSON with the backend, and each operation's variants and element types. */
int pentathlon_describe(void);

/* What the calling thread's latest call has to say. After a failure it names the cause, with the
 * names of arguments in `backquotes`. */
const char* pentathlon_message(void);

/* Waits for all calls, and frees the temporary memory that is kept from one to the next. */
int pentathlon_release(void);

/* Frees all memory and ends Kokkos. Later calls fail. */
void pentathlon_finalize(void);

#ifdef __cplusplus
}
#endif
