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
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace {

enum Shape {
  Flag,
  /// Takes a value, as the next argument or after '='.
  Value,
  /// Takes a value that is a list, and is translated once for each item.
  List,
  /// A list whose items may have spaces. After a single letter, it may follow
  /// at once.
  Names,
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
  void addForHost(StringRef Option);
  void apply(const Rule &R, StringRef Value);
  size_t translate(ArrayRef<const char *> Args);
  size_t pass(ArrayRef<const char *> Args);

  SmallVectorImpl<const char *> &Out;
  StringSaver &Saver;
  StringRef Arch, OutputExtension;
  SmallVector<StringRef> Sources;
  bool HasCode = false, HasTarget = false, HasOutput = false,
       HasDeviceLevel = false;
  bool DeviceDebug = false, LineInfo = false, UnknownIsForHost = false;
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
    {"-link", "--link", Flag, ""},
    {"-ptx", "--ptx", Flag, "--cuda-device-only -S"},
    {"-cubin", "--cubin", Flag, "--cuda-device-only -c"},
    {"-x", "--x", Value, ""},

    // Device code.
    {"-rdc", "--relocatable-device-code", Value, "-fgpu-rdc", "true"},
    {"-rdc", "--relocatable-device-code", Value, "-fno-gpu-rdc", "false"},
    {"-dlto", "--dlink-time-opt", Flag, "-foffload-lto"},
    {"-lto", "--lto", Flag, "-foffload-lto"},
    {"-G", "--device-debug", Flag, "-g --cuda-noopt-device-debug"},
    {"-lineinfo", "--generate-line-info", Flag, ""},
    {"-default-stream", "--default-stream", Value, "", "null"},
    {"-default-stream", "--default-stream", Value, "-fgpu-default-stream=%"},
    {"-use_fast_math", "--use_fast_math", Flag, "-fgpu-approx-transcendentals -fgpu-flush-denormals-to-zero"},
    {"-ftz", "--ftz", Value, "-fgpu-flush-denormals-to-zero", "true"},
    {"-ftz", "--ftz", Value, "-fno-gpu-flush-denormals-to-zero", "false"},
    {"-fmad", "--fmad", Value, "-Xarch_device -ffp-contract=off", "false"},
    {"-fmad", "--fmad", Value, "", "true"},
    {"-maxrregcount", "--maxrregcount", Value, "-Xcuda-ptxas -maxrregcount=%"},
    {"-res-usage", "--resource-usage", Flag, "-Xcuda-ptxas -v"},

    // Options for other tools. Translator::apply handles the first.
    {"-Xcompiler", "--compiler-options", List, ""},
    {"-Xlinker", "--linker-options", List, "-Xlinker %"},
    {"-Xnvlink", "--nvlink-options", List, "-Xoffload-linker %"},
    {"-Xptxas", "--ptxas-options", List, "-Xcuda-ptxas %"},
    {"-cudart", "--cudart", Value, "-lcudart", "shared"},
    {"-cudart", "--cudart", Value, ""},

    // Other spellings of clang's options.
    {"-std", "--std", Value, "-std=%"},
    {"-keep", "--keep", Flag, "-save-temps"},
    {"", "--debug", Flag, "-g"},
    {"-D", "--define-macro", Names, "-D%"},
    {"-I", "--include-path", Names, "-I%"},
    {"-isystem", "--system-include", Names, "-isystem %"},
    {"-l", "--library", Names, "-l%"},
    {"-L", "--library-path", Names, "-L%"},
    {"-U", "--undefine-macro", Names, "-U%"},
    {"", "--machine", Value, "-m%"},
    {"", "--optimize", Value, "-O%"},
    {"", "--output-file", Value, "-o%"},
    {"-include", "--pre-include", Names, "-include %"},
    {"-Werror", "--Werror", List, "-Werror", "all-warnings"},
    {"-Werror", "--Werror", List, "-Werror=%", "deprecated-declarations"},
    {"-Werror", "--Werror", List, "-Werror=%", "reorder"},

    // Clang would take these for -o or -l. It refuses the long forms.
    {"-ldir", "", Value, "--libdevice-directory=%"},
    {"-odir", "--output-directory", Value, "--output-directory=%"},
    {"-optf", "", Value, "--options-file=%"},
    {"-opt-info", "", Value, "--optimization-info=%"},
    {"-objtemp", "", Flag, "--objdir-as-tempdir"},
    {"-optix-ir", "", Flag, "--optix-ir"},
    {"-ltoir", "", Flag, "--ltoir"},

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
    {"-Werror", "--Werror", List, "", "cross-execution-space-call"},
    {"-Werror", "--Werror", List, "", "default-stream-launch"},
    {"-Werror", "--Werror", List, "", "ext-lambda-captures-this"},
    {"-Werror", "--Werror", List, "", "missing-launch-bounds"},
    {"-Wno-deprecated-gpu-targets", "--Wno-deprecated-gpu-targets", Flag, ""},
    {"-Xcudafe", "--cudafe-options", Value, ""},
    {"-Xfatbin", "--fatbin-options", Value, ""},
};
// clang-format on

static const Rule *findRule(StringRef Name, StringRef Value) {
  const Rule *R = find_if(Rules, [&](const Rule &R) {
    return !Name.empty() && (Name == R.Short || Name == R.Long) &&
           (R.Only.empty() || R.Only == Value);
  });
  return R == std::end(Rules) ? nullptr : R;
}

/// Splits at the \p Separators that are not escaped, quoted or in parentheses.
static SmallVector<std::string> splitList(StringRef Text,
                                          StringRef Separators) {
  SmallVector<std::string> Items(1);
  int Depth = 0;
  bool IsQuoted = false;
  for (char C : Text) {
    IsQuoted ^= C == '"';
    if (!IsQuoted)
      Depth += (C == '(') - (C == ')');
    if (!Separators.contains(C) || IsQuoted || Depth > 0)
      Items.back() += C;
    else if (StringRef(Items.back()).ends_with("\\"))
      Items.back().back() = C;
    else
      Items.emplace_back();
  }
  erase(Items, "");
  return Items;
}

static SmallVector<std::string> getItems(Shape Kind, StringRef Text) {
  if (Kind == Names)
    return splitList(Text, ",");
  if (Kind != List)
    return {Text.str()};
  SmallVector<std::string> Items;
  for (const std::string &Group : splitList(Text, " ")) {
    bool IsInLinkerOption = false;
    for (StringRef Item : splitList(Group, ",")) {
      bool IsQuoted = Item.starts_with("\"");
      // The commas of a -Wl option are its own.
      if (IsInLinkerOption && !IsQuoted)
        Items.back() += ("," + Item).str();
      else
        append_range(Items, splitList(IsQuoted ? Item.trim('"') : Item, " "));
      IsInLinkerOption |= Item == "-Wl";
    }
  }
  return Items;
}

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

/// Macros, paths and the ABI must be the same on both sides, but not
/// arithmetic.
void Translator::addForHost(StringRef Option) {
  static const Regex Arithmetic(
      "^-Ofast|^-f(no-)?(approx-func|complex-arithmetic|cx-|denormal-|fp-|"
      "honor-|signed-zeros|single-precision|[a-z-]*math)");
  add(Arithmetic.match(Option) ? "-Xarch_host %" : "%", Option);
}

void Translator::apply(const Rule &R, StringRef Value) {
  DeviceDebug |= R.Short == "-G";
  LineInfo |= R.Short == "-lineinfo";
  HasOutput |= R.Long == "--output-file";
  UnknownIsForHost |= R.Short == "-forward-unknown-to-host-compiler";
  if (R.Short == "-ptx" || R.Short == "-cubin")
    OutputExtension = R.Short.drop_front();

  if (R.Short == "-Xcompiler") {
    addForHost(Value);
  } else if (R.Short == "-arch") {
    Arch = Value;
  } else if (R.Short == "-code" || R.Short == "-gencode") {
    HasCode |= R.Short == "-code";
    Value.consume_front("code=");
    if (!Value.starts_with("arch="))
      for (StringRef Name : split(Value, ','))
        addTarget(Name.trim("[]\"\\"));
  } else if (R.Short == "-x") {
    // It applies to the inputs before it as well.
    Out.insert(Out.begin() + 1,
               Saver.save("-x" + (Value == "cu" ? "cuda" : Value)).data());
  } else {
    add(R.Clang, Value);
  }
}

/// Translates the option that \p Args start with, and returns how many it took:
/// none if it is not nvcc's.
size_t Translator::translate(ArrayRef<const char *> Args) {
  StringRef Arg = Args[0];
  auto [Name, Given] = Arg.split('=');
  bool IsJoined = Name != Arg;
  if (!IsJoined && Args.size() > 1)
    Given = Args[1];
  const Rule *R = findRule(Name, Given.split(',').first);
  if (const Rule *Letter = findRule(Arg.take_front(2), "");
      !R && Letter && Letter->Kind == Names) {
    R = Letter;
    Given = Arg.drop_front(2);
    IsJoined = true;
  }
  if (!R || (R->Kind == Flag ? IsJoined : !IsJoined && Args.size() == 1))
    return 0;

  for (const std::string &Item : getItems(R->Kind, Given))
    if (const Rule *Own = R->Only.empty() ? R : findRule(Name, Item))
      apply(*Own, Saver.save(Item));
    else
      add("%", (Name + "=" + Item).str());
  return R->Kind == Flag || IsJoined ? 1 : 2;
}

/// Gives clang the input or option that \p Args start with, and returns how
/// many it took.
size_t Translator::pass(ArrayRef<const char *> Args) {
  StringRef Arg = Args[0], Name = Arg.split('=').first;
  HasTarget |= Name == "--offload-arch" || Name == "--cuda-gpu-arch";
  HasOutput |= Arg.starts_with("-o");
  if (Args.size() > 1 && (Arg.starts_with("-X") || Arg == "-mllvm")) {
    HasDeviceLevel |=
        Arg == "-Xarch_device" && StringRef(Args[1]).starts_with("-O");
    append_range(Out, Args.take_front(2));
    return 2;
  }
  if (!Arg.starts_with("-") &&
      is_contained<StringRef>({".c", ".cc", ".cpp", ".cu", ".cxx"},
                              sys::path::extension(Arg).lower()))
    Sources.push_back(Arg);
  if (UnknownIsForHost)
    addForHost(Arg);
  else
    Out.push_back(Args[0]);
  return 1;
}

void Translator::run(ArrayRef<const char *> Args) {
  // nvcc does not mind an option that the step in hand has no use for.
  add("--driver-mode=g++ -Qunused-arguments");
  while (!Args.empty()) {
    size_t Taken = translate(Args);
    Args = Args.drop_front(Taken ? Taken : pass(Args));
  }

  if (!OutputExtension.empty() && !HasOutput && Sources.size() == 1)
    add("-o %", (sys::path::stem(Sources[0]) + "." + OutputExtension).str());
  // On its own, -arch asks for PTX as well.
  if (Arch.empty() && !HasTarget)
    Arch = "sm_75";
  if (!Arch.empty() && !HasCode)
    addTarget(Arch.consume_front("sm_") ? Saver.save("compute_" + Arch) : Arch);
  if (LineInfo && !DeviceDebug)
    add("-Xarch_device -gline-tables-only");
  // -O is for the host alone.
  if (!HasDeviceLevel)
    add(DeviceDebug ? "-Xarch_device -O0" : "-Xarch_device -O3");
}

void clang::translateNvccOptions(SmallVectorImpl<const char *> &Args,
                                 StringSaver &Saver) {
  SmallVector<const char *> Original(drop_begin(Args));
  Args.truncate(1);
  Translator(Args, Saver).run(Original);
}
