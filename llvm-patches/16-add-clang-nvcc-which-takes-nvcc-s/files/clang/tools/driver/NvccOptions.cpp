//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The command line of clang-nvcc.
///
//===----------------------------------------------------------------------===//

#include "NvccOptions.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/Twine.h"

using namespace llvm;

namespace {

enum Shape {
  Flag,
  /// Takes a value, as the next argument or after '='.
  Value,
  /// Takes a value that is a list, and is translated once for each item.
  List,
};

struct Rule {
  StringLiteral Short, Long;
  Shape Kind;
  /// Clang's arguments. A final '%' in one stands for the value.
  StringLiteral Clang;
  /// If not empty, the rule is for this value alone.
  StringLiteral Only = "";
};

class Translator {
public:
  Translator(SmallVectorImpl<const char *> &Out, StringSaver &Saver)
      : Out(Out), Saver(Saver) {}

  void run(ArrayRef<const char *> Args);

private:
  void add(StringRef Words, StringRef Value = "");
  void addTarget(StringRef Name);
  void apply(const Rule &R, StringRef Value);

  SmallVectorImpl<const char *> &Out;
  StringSaver &Saver;
  StringRef Arch;
  bool HasCode = false, HasTarget = false, DeviceDebug = false;
};

} // namespace

// clang-format off
static constexpr Rule Rules[] = {
    // Targets, which Translator::apply handles.
    {"-arch", "--gpu-architecture", Value, ""},
    {"-code", "--gpu-code", List, ""},
    {"-gencode", "--generate-code", List, ""},

    // Phases.
    {"-dc", "--device-c", Flag, "-fgpu-rdc -c"},
    {"-dw", "--device-w", Flag, "-fno-gpu-rdc -c"},
    {"-dlink", "--device-link", Flag, "--offload-link -Wl,--device-link-only"},
    {"-lib", "--lib", Flag, "--emit-static-lib"},
    {"-ptx", "--ptx", Flag, "--cuda-device-only -S"},
    {"-cubin", "--cubin", Flag, "--cuda-device-only -c"},
    {"-x", "--x", Value, ""},

    // Device code.
    {"-rdc", "--relocatable-device-code", Value, "-fgpu-rdc", "true"},
    {"-rdc", "--relocatable-device-code", Value, "-fno-gpu-rdc", "false"},
    {"-dlto", "--dlink-time-opt", Flag, "-foffload-lto"},
    {"-G", "--device-debug", Flag, "-g --cuda-noopt-device-debug"},
    {"-lineinfo", "--generate-line-info", Flag, "-Xarch_device -gline-tables-only"},
    {"-default-stream", "--default-stream", Value, "", "null"},
    {"-default-stream", "--default-stream", Value, "-fgpu-default-stream=%"},
    {"-use_fast_math", "--use_fast_math", Flag, "-fgpu-approx-transcendentals -fgpu-flush-denormals-to-zero"},
    {"-ftz", "--ftz", Value, "-fgpu-flush-denormals-to-zero", "true"},
    {"-ftz", "--ftz", Value, "-fno-gpu-flush-denormals-to-zero", "false"},
    {"-fmad", "--fmad", Value, "-Xarch_device -ffp-contract=off", "false"},
    {"-fmad", "--fmad", Value, "", "true"},
    {"-maxrregcount", "--maxrregcount", Value, "-Xcuda-ptxas -maxrregcount=%"},
    {"-res-usage", "--resource-usage", Flag, "-Xcuda-ptxas -v"},

    // Options for other tools.
    {"-Xcompiler", "--compiler-options", List, "%"},
    {"-Xlinker", "--linker-options", List, "-Xlinker %"},
    {"-Xnvlink", "--nvlink-options", List, "-Xoffload-linker %"},
    {"-Xptxas", "--ptxas-options", List, "-Xcuda-ptxas %"},
    {"-cudart", "--cudart", Value, "-lcudart", "shared"},
    {"-cudart", "--cudart", Value, ""},

    // Other spellings of clang's options.
    {"-std", "--std", Value, "-std=%"},
    {"-keep", "--keep", Flag, "-save-temps"},
    {"", "--debug", Flag, "-g"},
    {"", "--define-macro", Value, "-D%"},
    {"", "--include-path", Value, "-I%"},
    {"", "--library", List, "-l%"},
    {"", "--library-path", Value, "-L%"},
    {"", "--machine", Value, "-m%"},
    {"", "--optimize", Value, "-O%"},
    {"", "--output-file", Value, "-o%"},
    {"", "--pre-include", Value, "-include %"},

    // What clang does anyway, or has no use for.
    {"-allow-unsupported-compiler", "--allow-unsupported-compiler", Flag, ""},
    {"-ccbin", "--compiler-bindir", Value, ""},
    {"-diag-suppress", "--diag-suppress", Value, ""},
    {"-expt-extended-lambda", "--expt-extended-lambda", Flag, ""},
    {"-expt-relaxed-constexpr", "--expt-relaxed-constexpr", Flag, ""},
    {"-extended-lambda", "--extended-lambda", Flag, ""},
    {"-forward-unknown-to-host-compiler", "--forward-unknown-to-host-compiler", Flag, ""},
    {"-prec-div", "--prec-div", Value, ""},
    {"-prec-sqrt", "--prec-sqrt", Value, ""},
    {"-t", "--threads", Value, ""},
    {"-Wno-deprecated-gpu-targets", "--Wno-deprecated-gpu-targets", Flag, ""},
    {"-Xcudafe", "--cudafe-options", Value, ""},
    {"-Xfatbin", "--fatbin-options", Value, ""},
};
// clang-format on

void Translator::add(StringRef Words, StringRef Value) {
  for (StringRef Word : split(Words, ' '))
    if (Word.consume_back("%"))
      Out.push_back(Saver.save(Word + Value).data());
    else if (!Word.empty())
      Out.push_back(Saver.save(Word).data());
}

void Translator::addTarget(StringRef Name) {
  HasTarget = true;
  if (Name.consume_front("compute_"))
    add("--offload-arch=sm_% --cuda-include-ptx=sm_%", Name);
  else if (Name.consume_front("lto_"))
    add("--offload-arch=sm_% -foffload-lto", Name);
  else
    add("--offload-arch=%", Name);
}

void Translator::apply(const Rule &R, StringRef Value) {
  DeviceDebug |= R.Short == "-G";
  if (R.Short == "-arch") {
    Arch = Value;
  } else if (R.Short == "-code" || R.Short == "-gencode") {
    HasCode |= R.Short == "-code";
    Value.consume_front("code=");
    if (!Value.starts_with("arch="))
      addTarget(Value.trim("[]\"\\"));
  } else if (R.Short == "-x") {
    // It applies to the inputs before it as well.
    Out.insert(Out.begin() + 1,
               Saver.save("-x" + (Value == "cu" ? "cuda" : Value)).data());
  } else {
    add(R.Clang, Value);
  }
}

void Translator::run(ArrayRef<const char *> Args) {
  // nvcc does not mind an option that the step in hand has no use for.
  add("--driver-mode=g++ -Qunused-arguments");

  for (size_t I = 0; I != Args.size(); ++I) {
    StringRef Arg = Args[I];
    auto [Name, Given] = Arg.split('=');
    bool IsJoined = Name != Arg;
    if (!IsJoined && I + 1 != Args.size())
      Given = Args[I + 1];
    const Rule *R = find_if(Rules, [Name = Name, Given = Given](const Rule &R) {
      return !Name.empty() && (Name == R.Short || Name == R.Long) &&
             (R.Only.empty() || R.Only == Given);
    });
    if (R == std::end(Rules) || (R->Kind == Flag ? IsJoined : Given.empty())) {
      HasTarget |= Name == "--offload-arch" || Name == "--cuda-gpu-arch";
      Out.push_back(Args[I]);
      continue;
    }

    I += R->Kind != Flag && !IsJoined;
    SmallVector<StringRef> Items;
    // The commas of a -Wl option are its own.
    if (R->Kind == List)
      SplitString(Given, Items, Given.contains("-Wl,") ? " " : " ,");
    else
      Items.push_back(Given);
    for (StringRef Item : Items)
      apply(*R, Item);
  }

  // On its own, -arch asks for PTX as well.
  if (Arch.empty() && !HasTarget)
    Arch = "sm_75";
  if (!Arch.empty() && !HasCode)
    addTarget(Arch.consume_front("sm_") ? Saver.save("compute_" + Arch) : Arch);
  // -O is for the host alone.
  add(DeviceDebug ? "-Xarch_device -O0" : "-Xarch_device -O3");
}

void clang::translateNvccOptions(SmallVectorImpl<const char *> &Args,
                                 StringSaver &Saver) {
  SmallVector<const char *> Original(drop_begin(Args));
  Args.truncate(1);
  Translator(Args, Saver).run(Original);
}
