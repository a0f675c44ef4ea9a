// CUDA 13.0 is recognised: no warning, PTX 9.0, and CCCL on the include path.
// RUN: rm -rf %t && mkdir -p %t/bin %t/include/cccl %t/nvvm/libdevice
// RUN: touch %t/nvvm/libdevice/libdevice.10.bc
// RUN: echo '#define CUDA_VERSION 13000' > %t/include/cuda.h
// RUN: %clang -### -c --target=x86_64-linux-gnu --offload-arch=sm_110 \
// RUN:   --cuda-path=%t %s 2>&1 | FileCheck %s --implicit-check-not=warning:

// A newer one is taken for 13.0.
// RUN: echo '#define CUDA_VERSION 13010' > %t/include/cuda.h
// RUN: %clang -### -c --target=x86_64-linux-gnu --offload-arch=sm_110 \
// RUN:   --cuda-path=%t %s 2>&1 | FileCheck %s --check-prefixes=NEWER,CHECK

// NEWER: newer than the latest supported version 13.0
// CHECK: "-target-sdk-version=13.0"
// CHECK-SAME: "+ptx90"
// CHECK-SAME: "-internal-isystem" "{{[^"]*}}include{{/|\\\\}}cccl"
