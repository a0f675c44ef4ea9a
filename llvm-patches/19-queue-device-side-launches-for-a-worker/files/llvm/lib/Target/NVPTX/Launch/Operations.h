//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The instructions whose meaning depends on the grid that runs them.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_NVPTX_LAUNCH_OPERATIONS_H
#define LLVM_LIB_TARGET_NVPTX_LAUNCH_OPERATIONS_H

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstrTypes.h"
#include <string>

namespace llvm::nvptx_launch {

/// What clang's headers call the device-side cudaDeviceSynchronize.
constexpr StringLiteral WaitName = "__nv_launch_wait";

/// The calls that canonicalise() leaves in place of the device runtime's.
constexpr StringLiteral LaunchMarker = "nvptx.launch";
constexpr StringLiteral StreamMarker = "nvptx.launch.stream";
enum LaunchOperand : unsigned {
  KernelOperand,
  GridOperand,
  BlockOperand = GridOperand + 3,
  SharedOperand = BlockOperand + 3,
  StreamOperand,
  BufferOperand,
};

enum class Operation {
  None,
  /// Reads a part of threadIdx, blockDim, blockIdx or gridDim.
  Index,
  Barrier,
  /// Names a mask of lanes that take part.
  WarpSync,
  GetBuffer,
  Launch,
  Wait,
  CreateStream,
  CreateEvent,
  /// Records an event or waits for one.
  UseEvent,
  Destroy,
  /// Copies or fills in a stream.
  Transfer,
  TakeError,
  PeekError,
  /// Any other call that can set the last error.
  Query,
  /// Cannot be run by a worker.
  Foreign,
};

Operation classify(const Instruction &I);
bool isLaunchFunction(const Function &F);

/// Returns the calls in \p F that are of one kind.
SmallVector<CallBase *> findOperations(Function &F, Operation Kind);
SmallVector<CallBase *> findCalls(Function &F, StringRef Callee);

/// Returns the callee, if its definition is the one that will run.
Function *getDefinedCallee(const Instruction &I);

/// Whether \p I calls a function that only another file can define.
bool callsUndefined(const Instruction &I);

/// Completes "the kernel ..." for a call that keeps it out of a worker.
std::string describeUse(const CallBase &Call);

/// Returns a function's name as its source has it.
std::string getSourceName(const Function &F);

unsigned getIndexWord(const CallBase &Index);
/// Whether \p I loads from a struct argument that the kernel does not change.
bool readsArgument(const Instruction &I);
/// Whether \p I is the same in all the threads of a block if its operands are.
bool keepsUniformity(const Instruction &I);
Use &getLaneMask(CallBase &WarpSync);

/// Whether a runtime call takes stream 0 to mean the thread's own.
bool hasPerThreadDefault(const CallBase &Call);
/// Whether a call is into the runtime that CUDA 12 replaced.
bool isLegacyRuntime(const CallBase &Call);

bool isSharedVariable(const Value *V);
/// Whether no other block can write what \p Pointer points to.
bool isBlockPrivate(const Value *Pointer);
void collectSharedVariables(const User &U,
                            SetVector<GlobalVariable *> &Variables);

} // namespace llvm::nvptx_launch

#endif // LLVM_LIB_TARGET_NVPTX_LAUNCH_OPERATIONS_H
