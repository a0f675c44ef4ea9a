//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The kernels of a module that launch or are launched, and which of their
/// launches can be queued.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_NVPTX_LAUNCH_GRAPH_H
#define LLVM_LIB_TARGET_NVPTX_LAUNCH_GRAPH_H

#include "Canonical.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/Support/NVPTXLaunchABI.h"

namespace llvm::nvptx_launch {

/// Function attributes: the optimiser is on for a kernel, or it has opted out.
constexpr StringLiteral QueueAttribute = "nvptx-queue-launches";
constexpr StringLiteral OptOutAttribute = "nvptx-real-launches";

struct Kernel : Hindrances {
  Function *Entry = nullptr;
  /// A canonical copy, with every callee that depends on the grid inlined.
  Function *Flat = nullptr;

  /// A launch in Flat, once for each kernel that it may be of.
  struct Edge {
    CallBase *Launch;
    Kernel *Child;
  };
  SmallVector<Edge> Edges;

  unsigned Traits = 0;
  /// Where its shared variables go in a worker.
  MapVector<GlobalVariable *, uint64_t> SharedOffsets;
  uint64_t StaticShared = 0;
  bool Polls = false;
  bool CallsUndefined = false;
  /// Whether it may suffer from a limit on registers.
  bool IsDemanding = false;
  /// Empty if its launches are queued when it runs as a real grid.
  std::string WhyReal;

  bool has(KernelTraits Trait) const { return Traits & Trait; }
  bool isRoot() const { return has(Launches) && WhyReal.empty(); }
};

class Graph {
public:
  Graph(Module &M, FunctionAnalysisManager &FAM, unsigned SmVersion);
  ~Graph();

  auto kernels() { return make_pointee_range(Order); }
  unsigned getSmVersion() const { return SmVersion; }

  /// The kernels that a worker for \p Root runs or launches for real.
  static SetVector<Kernel *> getMembers(Kernel &Root);

private:
  void surveyFunctions();
  Kernel &getKernel(Function &F);
  void flatten(Kernel &K);
  void inspect(Kernel &K);
  void layOutShared(Kernel &K, ArrayRef<GlobalVariable *> Variables);
  void analyse(Kernel &K);
  void decide(Kernel &K);

  Module &M;
  FunctionAnalysisManager &FAM;
  unsigned SmVersion;
  /// Functions that, with their callees, depend on the grid, or launch or wait.
  SetVector<Function *> Dependent, Launching;
  SmallPtrSet<Function *, 4> Recursive;
  DenseMap<Function *, std::unique_ptr<Kernel>> ByEntry;
  SmallVector<Kernel *> Order;
};

/// Adds to \p Functions all that call them, directly or not.
void addCallers(SetVector<Function *> &Functions);

} // namespace llvm::nvptx_launch

#endif // LLVM_LIB_TARGET_NVPTX_LAUNCH_GRAPH_H
