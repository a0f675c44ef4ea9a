// RUN: %clang -### -c --target=x86_64-linux-gnu -nogpuinc -nogpulib \
// RUN:   -fgpu-default-stream=per-thread %s 2>&1 | FileCheck %s

// CHECK: "-fcuda-is-device" {{.*}} "-fgpu-default-stream=per-thread"
// CHECK: "-triple" "x86_64-unknown-linux-gnu" {{.*}} "-fgpu-default-stream=per-thread"
