// REQUIRES: nvptx-registered-target, system-linux
// The server writes to its standard input, so a file can hold both directions:
// an empty prelude and one request, and then the reply.
// RUN: printf '\1\0\0\0\0\0\0\0\2\0\0\0\1\0\0\0a\43\0\0\0' > %t
// RUN: printf '__attribute__((global)) void k() {}' >> %t
// RUN: sh -c '%clang -cc1cuda-compile --offload-arch=sm_70 --cuda-feature=+ptx63 -nogpuinc -nogpulib <> %t'
// RUN: FileCheck %s < %t

// CHECK: "kernels":[{"is_device_runtime":false,"name":"k","symbol":"_Z1kv"}]
// CHECK: .entry _Z1kv

// RUN: not %clang -cc1cuda-link %t.missing ptxas 2>&1 | FileCheck %s --check-prefix=LINK
// LINK: error: {{.*}}.missing
