// The README's example, built as any case is, and by the README's command with no warning.
//@ cuda: 12..
//@ revisions: plain readme
//@[readme] step: clang++ -O2 --offload-arch=sm_{sm} -fgpu-rdc -Werror {case} -o main
//@ run
//@ output: Hello World!
#include "../../examples/hello.cu"
