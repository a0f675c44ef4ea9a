// ptxas gets threads for relocatable code, unless the user has chosen.
// RUN: rm -rf %t && mkdir -p %t/bin %t/include %t/nvvm/libdevice
// RUN: touch %t/nvvm/libdevice/libdevice.10.bc
// RUN: echo '#define CUDA_VERSION 13000' > %t/include/cuda.h
// DEFINE: %{cc} = %clang -### -c --target=x86_64-linux-gnu -O2 \
// DEFINE:   --offload-arch=sm_90 --cuda-path=%t -fgpu-rdc %s
// RUN: %{cc} 2>&1 | FileCheck %s
// RUN: %{cc} -Xcuda-ptxas --split-compile=1 2>&1 | not FileCheck %s
// RUN: %{cc} -fno-gpu-rdc 2>&1 | not FileCheck %s

// CHECK: ptxas{{.*}} "--split-compile=4"
