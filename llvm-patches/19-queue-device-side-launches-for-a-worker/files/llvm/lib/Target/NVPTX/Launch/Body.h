//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Turns a kernel into a function that a worker calls for one of its threads.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_NVPTX_LAUNCH_BODY_H
#define LLVM_LIB_TARGET_NVPTX_LAUNCH_BODY_H

#include "Graph.h"
#include "Runtime.h"

namespace llvm::nvptx_launch {

/// The parameters of a body. It returns the point to resume at, or 0.
enum BodyParameter : unsigned {
  ThreadParameter,
  ArgumentsParameter,
  FrameParameter,
  PointParameter,
};

/// A call of this stands for a place where a thread leaves its team.
constexpr StringLiteral SuspendMarker = "nvptx.launch.suspend";

/// Returns the body. If the kernel waits, it has SuspendMarkers.
Function *createBody(Kernel &K, DescriptorLookup Descriptor, unsigned SmVersion,
                     FunctionAnalysisManager &FAM);

/// Makes \p Body return at each SuspendMarker, and able to resume from there.
/// Returns the bytes of frame that a thread needs.
uint64_t splitAtSuspensions(Function &Body, FunctionAnalysisManager &FAM);

} // namespace llvm::nvptx_launch

#endif // LLVM_LIB_TARGET_NVPTX_LAUNCH_BODY_H
