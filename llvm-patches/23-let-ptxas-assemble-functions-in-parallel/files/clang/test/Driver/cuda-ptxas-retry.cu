// REQUIRES: nvptx-registered-target, system-linux
// A ptxas that crashes is run again with other numbers of threads.
// RUN: rm -rf %t && split-file %s %t && chmod +x %t/ptxas
// DEFINE: %{cc} = %clang --target=x86_64-linux-gnu -nogpuinc -nogpulib --offload-arch=sm_70 \
// DEFINE:   --cuda-feature=+ptx63 --cuda-device-only -fno-crash-diagnostics -c %t/empty.cu \
// DEFINE:   -o %t/out --ptxas-path=%t/ptxas
// RUN: env WORKS=--split-compile=1 %{cc} 2>&1 | count 0
// RUN: not env WORKS=never %{cc} 2>&1 | FileCheck %s

// CHECK: ptxas command failed due to signal

//--- empty.cu
//--- ptxas
#!/bin/sh
case "$*" in *"$WORKS") exit 0 ;; esac
kill -SEGV $$
