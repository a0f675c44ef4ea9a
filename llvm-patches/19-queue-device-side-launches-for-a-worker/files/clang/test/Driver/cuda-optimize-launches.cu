// DEFINE: %{cuda} = %clang -### --target=x86_64-linux-gnu -nogpuinc -nogpulib --offload-arch=sm_70 -c %s

// RUN: %{cuda} -fgpu-rdc 2>&1 | FileCheck %s --implicit-check-not=-nvptx-optimize-launches
// RUN: %{cuda} -fgpu-rdc -fcuda-optimize-launches 2>&1 | FileCheck %s --check-prefixes=CHECK,ON
// RUN: %{cuda} -fgpu-rdc -fcuda-optimize-launches -fno-cuda-optimize-launches 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,OFF
// CHECK: "-nvptx-launch-runtime={{.*}}cuda-launch-runtime.bc"
// ON-SAME: "-nvptx-optimize-launches=true"
// OFF-SAME: "-nvptx-optimize-launches=false"

// RUN: %{cuda} 2>&1 | FileCheck %s --check-prefix=NO-RDC
// NO-RDC-NOT: -nvptx-launch-runtime
