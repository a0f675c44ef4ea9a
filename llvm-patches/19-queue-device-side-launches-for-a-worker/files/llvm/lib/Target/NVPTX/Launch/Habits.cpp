//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Many kernels launch from one thread of each block, or of the grid:
/// \code
///   if (blockIdx.x * blockDim.x + threadIdx.x == 0)
///     child<<<g, b>>>();
/// \endcode
/// Such a condition is an equation that only one value of an index can solve.
///
//===----------------------------------------------------------------------===//

#include "Habits.h"
#include "llvm/IR/CycleInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm::PatternMatch;

namespace llvm::nvptx_launch {

/// How far into a condition to look. Its terms may be shared, so the work can
/// double at each step.
static constexpr unsigned MostDepth = 12;

namespace {

/// A sum of multiples of threadIdx.x, blockIdx.x and blockIdx.x * blockDim.x.
struct Sum {
  int Threads = 0, Blocks = 0, BlockStarts = 0;
  /// Whether it has another term, the same in every thread.
  bool HasOffset = false;

  /// Returns false if \p V is not of this form.
  bool add(Value *V, int Sign, unsigned Depth);
  unsigned getHabitsIfZero() const;
};

} // namespace

bool Sum::add(Value *V, int Sign, unsigned Depth) {
  if (Depth++ == MostDepth)
    return false;
  auto Block = m_Intrinsic<Intrinsic::nvvm_read_ptx_sreg_ctaid_x>();
  auto Width = m_Intrinsic<Intrinsic::nvvm_read_ptx_sreg_ntid_x>();
  auto Length = m_Intrinsic<Intrinsic::nvvm_read_ptx_sreg_nctaid_x>();
  Value *L, *R;
  if (match(V, m_ZExtOrSExt(m_Value(L))))
    return add(L, Sign, Depth);
  if (match(V, m_AddLike(m_Value(L), m_Value(R))))
    return add(L, Sign, Depth) && add(R, Sign, Depth);
  if (match(V, m_Sub(m_Value(L), m_Value(R))))
    return add(L, Sign, Depth) && add(R, -Sign, Depth);

  if (match(V, m_Intrinsic<Intrinsic::nvvm_read_ptx_sreg_tid_x>()))
    Threads += Sign;
  else if (match(V, Block))
    Blocks += Sign;
  else if (match(V, m_c_Mul(m_ZExtOrSelf(Block), m_ZExtOrSelf(Width))))
    BlockStarts += Sign;
  else if (isa<Constant, Argument>(V) || match(V, m_CombineOr(Width, Length)))
    HasOffset |= !match(V, m_Zero());
  else
    return false;
  return true;
}

unsigned Sum::getHabitsIfZero() const {
  bool FixesBlock =
      Blocks ? !BlockStarts && (!Threads || (Threads == Blocks && !HasOffset))
             : BlockStarts && std::abs(Threads) <= 1;
  return (Threads ? OneThreadInX : 0) | (FixesBlock ? OneBlockInX : 0);
}

static unsigned getHabitsIfEqual(Value *L, Value *R, unsigned Depth) {
  if (Depth++ == MostDepth)
    return 0;
  Value *A, *B;
  if (match(R, m_Zero()) && match(L, m_Or(m_Value(A), m_Value(B))))
    return getHabitsIfEqual(A, R, Depth) | getHabitsIfEqual(B, R, Depth);
  Sum S;
  return S.add(L, 1, Depth) && S.add(R, -1, Depth) ? S.getHabitsIfZero() : 0;
}

static unsigned getHabitsIf(Value *Condition, bool Holds, unsigned Depth = 0) {
  if (Depth++ == MostDepth)
    return 0;
  Value *L, *R;
  if (Holds ? match(Condition, m_LogicalAnd(m_Value(L), m_Value(R)))
            : match(Condition, m_LogicalOr(m_Value(L), m_Value(R))))
    return getHabitsIf(L, Holds, Depth) | getHabitsIf(R, Holds, Depth);
  auto Equal = Holds ? ICmpInst::ICMP_EQ : ICmpInst::ICMP_NE;
  if (match(Condition, m_SpecificICmp(Equal, m_Value(L), m_Value(R))))
    return getHabitsIfEqual(L, R, Depth);
  return 0;
}

static unsigned getHabitsOnReaching(BasicBlock *BB, const DominatorTree &DT) {
  unsigned Habits = 0;
  for (DomTreeNode *Above = DT[BB]; Above; Above = Above->getIDom()) {
    BasicBlock *From = Above->getBlock();
    auto *Branch = dyn_cast<BranchInst>(From->getTerminator());
    if (Branch && Branch->isConditional())
      for (unsigned Side : {0, 1})
        if (DT.dominates(BasicBlockEdge(From, Branch->getSuccessor(Side)), BB))
          Habits |= getHabitsIf(Branch->getCondition(), /*Holds=*/Side == 0);
  }
  return Habits;
}

unsigned findHabits(Kernel &Root) {
  CycleInfo Cycles;
  Cycles.compute(*Root.Flat);
  DominatorTree DT(*Root.Flat);
  unsigned Habits = BoundedLaunches | OnlyLeaves | OneThreadInX | OneBlockInX;
  SmallPtrSet<CallBase *, 4> Sites;
  for (auto [Launch, Child] : Root.Edges) {
    if (Cycles.getCycle(Launch->getParent()))
      return 0;
    Sites.insert(Launch);
    Habits &= BoundedLaunches | (Child->has(Launches) ? 0 : OnlyLeaves) |
              getHabitsOnReaching(Launch->getParent(), DT);
  }
  return Habits + Sites.size() * LaunchSite;
}

} // namespace llvm::nvptx_launch
