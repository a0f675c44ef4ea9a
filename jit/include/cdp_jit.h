// Compiles CUDA at run time with clang-cdp. Link with -lcdp_jit.
//
// A function that can fail returns null and, unless `error` is null, stores an error there. Free
// every object with its own function, in any order; freeing null does nothing. Objects can be used
// from several threads at once. Strings are UTF-8.
#ifndef CDP_JIT_H
#define CDP_JIT_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cdp_compiler cdp_compiler;
typedef struct cdp_program cdp_program;
typedef struct cdp_module cdp_module;

typedef struct cdp_error {
  // The whole report.
  const char *text;
  // The first error in the source. For other failures, "", 0, 0 and the text again.
  const char *file;
  unsigned line, column;
  const char *message;
} cdp_error;

// A field that is zero has its default.
typedef struct cdp_options {
  // Such as "sm_90". By default, that of GPU 0.
  const char *arch;
  // Text that comes before every source.
  const char *prelude;
  // More options for clang and for ptxas. Each list ends with null.
  const char *const *flags, *const *ptxas_flags;
  // By default CDP_TOOLCHAIN, or else what `cdp toolchain path` prints; and its toolkit.
  const char *toolchain, *toolkit;
  // The limit on one compilation or link; a minute by default.
  unsigned timeout_ms;
  // How many compiled sources are kept, and how many linked programs; 256 by default.
  unsigned cache_entries;
} cdp_options;

// Starts a compiler. `options` may be null.
cdp_compiler *cdp_compiler_new(const cdp_options *options, cdp_error **error);

// Compiles `source`. A device function that it declares and does not define is open.
cdp_program *cdp_compile(const cdp_compiler *compiler, const char *name, const char *source,
                         cdp_error **error);

// Returns a program that also has `source`, in place of any defined under the same name.
cdp_program *cdp_program_define(const cdp_program *program, const char *name, const char *source,
                                cdp_error **error);

// Returns the same program with its sources optimised together.
cdp_program *cdp_program_whole(const cdp_program *program, cdp_error **error);

// Returns its warnings and remarks, a line each. They last as long as the program.
const char *cdp_program_diagnostics(const cdp_program *program, cdp_error **error);

// Links it, with no need of a GPU. The cubin lasts as long as the program.
const void *cdp_program_cubin(const cdp_program *program, size_t *size, cdp_error **error);

// Links it and loads it in the primary context of a GPU, which becomes this thread's context.
cdp_module *cdp_program_load(const cdp_program *program, unsigned gpu, cdp_error **error);

// Returns a CUfunction, which lasts as long as the module, by its name in the source or its symbol.
struct CUfunc_st *cdp_module_kernel(const cdp_module *module, const char *name, cdp_error **error);

void cdp_compiler_free(cdp_compiler *compiler);
void cdp_program_free(cdp_program *program);
void cdp_module_free(cdp_module *module);
void cdp_error_free(cdp_error *error);

#ifdef __cplusplus
}
#endif

#endif
