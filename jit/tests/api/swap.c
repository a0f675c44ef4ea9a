// Uses every function of the header. Its arguments are an architecture and a GPU's number.
#include "cdp_jit.h"
#include <assert.h>
#include <cuda.h>
#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

// This must link where there is no driver.
#define DRIVER(name) ((__typeof__(&name))dlsym(dlopen("libcuda.so.1", RTLD_NOW), #name))

int main(int argc, char **argv) {
  // As many servers do.
  signal(SIGCHLD, SIG_IGN);
  const char *flags[] = {"-DFIRST=6", NULL};
  cdp_options options = {.arch = argv[1], .prelude = "__device__ int f(int);", .flags = flags};
  cdp_error *error = NULL;
  cdp_compiler *compiler = cdp_compiler_new(&options, &error);
  cdp_program *open =
      cdp_compile(compiler, "a.cu", "__global__ void run() { printf(\"%d\\n\", f(FIRST)); }", NULL);
  assert(open);
  cdp_compiler_free(compiler);

  assert(!cdp_program_define(open, "f", "\n__device__ int f(int x) { return y; }", &error));
  assert(!strcmp(error->file, "f") && error->line == 2 && strstr(error->message, "'y'"));
  cdp_error_free(error);
  assert(!cdp_program_whole(NULL, NULL));

  cdp_program *apart =
      cdp_program_define(open, "f", "__device__ int f(int x) { x; return 7 * x; }", NULL);
  assert(strstr(cdp_program_diagnostics(apart, NULL), "f:1:27: warning: "));
  cdp_program *whole = cdp_program_whole(apart, NULL);
  size_t size = 0;
  const void *cubin = cdp_program_cubin(whole, &size, NULL);
  assert(size > 4 && !memcmp(cubin, "\177ELF", 4));

  cdp_module *module = cdp_program_load(whole, atoi(argv[2]), &error);
  if (module) {
    CUfunction run = cdp_module_kernel(module, "run", NULL);
    assert(!DRIVER(cuLaunchKernel)(run, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL));
    assert(!DRIVER(cuCtxSynchronize)());
  } else {
    puts(error->text);
    cdp_error_free(error);
  }
  cdp_module_free(module);
  cdp_program_free(whole);
  cdp_program_free(apart);
  cdp_program_free(open);
}
