// REQUIRES: x86-registered-target, nvptx-registered-target
// UNSUPPORTED: system-windows

// Fatbinaries with one empty cubin each, for sm_80 and for sm_90.
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{image} = %python -c "import struct,sys; sys.stdout.buffer.write(struct.pack('<IHHQHHIQ12xI32x', 0xBA55ED50, 1, 16, 64, 2, 0, 64, 0, int(sys.argv[1][3:])))"
// RUN: %{image} sm_80 > sm_80.fatbin
// RUN: %{image} sm_90 > sm_90.fatbin
// DEFINE: %{compile} = %clang --target=x86_64-linux-gnu -nogpuinc -nogpulib --cuda-host-only -c -fgpu-rdc %s
// RUN: %{compile} -Xclang -fcuda-include-gpubinary -Xclang sm_90.fatbin -cuid=a -o a.o
// RUN: %{compile} -Xclang -fcuda-include-gpubinary -Xclang sm_90.fatbin -cuid=b -o b.o
// RUN: %{compile} -Xclang -fcuda-include-gpubinary -Xclang sm_80.fatbin -cuid=c -o c.o
// RUN: llvm-ar rcs libb.a b.o

// DEFINE: %{link} = clang-linker-wrapper --dry-run --host-triple=x86_64-linux-gnu --linker-path=ld -o out
// RUN: %{link} --print-wrapped-module a.o -L. -lb -lb 2>&1 | FileCheck %s
// CHECK: clang{{.*}} -march=sm_90 {{[^ ]*}}a-nvptx64{{[^ ]*}} {{[^ ]*}}libb{{[^ ]*}}{{$}}
// CHECK: fatbinary{{.*}} --image3=kind=elf,sm=90
// CHECK-COUNT-2: define hidden void @__cudaRegisterLinkedBinary__nv_
// CHECK-NOT: define

// A library alone is enough to start a device link.
// RUN: %{link} libb.a 2>&1 | FileCheck %s --check-prefix=LIBRARY
// LIBRARY: clang{{.*}} -march=sm_90

// RUN: not %{link} a.o c.o 2>&1 | FileCheck %s --check-prefix=DISJOINT
// DISJOINT: no GPU architecture in common: 'a.o' has no code for sm_80; 'c.o' has no code for sm_90
