; RUN: opt -S -mcpu=sm_70 -passes=nvptx-mark-launches,nvptx-launch-opt -nvptx-launch-runtime=unused < %s | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

declare i32 @__nv_launch_wait()

; CHECK: define ptx_kernel void @waits_last() [[MARKED:#[0-9]+]]
; CHECK-NEXT: ret void
define ptx_kernel void @waits_last() {
  call i32 @__nv_launch_wait()
  ret void
}

; CHECK: attributes [[MARKED]] = {{.*}}"nvptx-queue-launches"
