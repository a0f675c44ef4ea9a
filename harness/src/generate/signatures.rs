//! Random kernel signatures. The parent sets scalars in every argument, and the child checks them.

use std::fmt::Write;

use fastrand::Rng;

pub const PER_FILE: usize = 50;

/// A type, and the paths from one of its values to the scalars in it.
type Known = (&'static str, &'static [&'static str]);

const SCALARS: &[&str] = &[
    "bool",
    "char",
    "unsigned char",
    "short",
    "int",
    "unsigned",
    "long long",
    "__int128",
    "float",
    "double",
    "_Float16",
    "Small",
    "Raised",
    "Lowered",
    "char *",
];

const VECTORS: &[Known] = &[
    ("char3", &[".x", ".y", ".z"]),
    ("short2", &[".x", ".y"]),
    ("int3", &[".x", ".y", ".z"]),
    ("float4", &[".x", ".w"]),
    ("double2", &[".x", ".y"]),
    ("Floats", &["[0]", "[3]"]),
    ("Shorts", &["[0]", "[1]"]),
];

const PRELUDE: &str = "\
//@ layout
//@ run
//@ no-nvcc: it misplaces over-aligned arguments
#include \"check.h\"
enum Small : short {};
typedef int Raised __attribute__((aligned(16)));
typedef long long Lowered __attribute__((aligned(4)));
typedef float Floats __attribute__((vector_size(16)));
typedef short Shorts __attribute__((vector_size(4)));
#define AS(x, n) (decltype(strip(x)))(n)
template <class T> __device__ T strip(T);
";

struct Type {
    name: String,
    scalars: Vec<String>,
}

/// Draws a type, appending the definitions that it needs to `out`.
fn draw(rng: &mut Rng, depth: u32, out: &mut String) -> Type {
    match rng.u32(0..if depth == 0 { 6 } else { 10 }) {
        0..5 => Type {
            name: SCALARS[rng.usize(..SCALARS.len())].into(),
            scalars: vec![String::new()],
        },
        5 => {
            let (name, paths) = VECTORS[rng.usize(..VECTORS.len())];
            Type {
                name: name.into(),
                scalars: paths.iter().map(ToString::to_string).collect(),
            }
        }
        _ => draw_record(rng, depth, out),
    }
}

fn draw_record(rng: &mut Rng, depth: u32, out: &mut String) -> Type {
    let is_union = rng.u32(0..8) == 0;
    let (mut members, mut scalars) = (String::new(), Vec::new());
    for index in 0..rng.u32(0..5) {
        let member = draw(rng, depth - 1, out);
        let (declarator, access) = match rng.u32(0..6) {
            0 if member.name != "Raised" => {
                let length = rng.u32(1..6);
                (format!("[{length}]"), format!("[{}]", length - 1))
            }
            1 if member.name == "unsigned" => (format!(" : {}", rng.u32(7..20)), String::new()),
            _ => Default::default(),
        };
        write!(members, " {} m{index}{declarator};", member.name).unwrap();
        if !is_union || index == 0 {
            scalars.extend(
                member
                    .scalars
                    .iter()
                    .map(|path| format!(".m{index}{access}{path}")),
            );
        }
    }
    let attribute = match rng.u32(0..8) {
        0 | 1 => "__attribute__((packed)) ".into(),
        2 | 3 => format!("__attribute__((aligned({}))) ", 1 << rng.u32(1..8)),
        4 => format!("__attribute__((packed, aligned({}))) ", 1 << rng.u32(1..5)),
        _ => String::new(),
    };
    let name = format!("S{}", out.len());
    let keyword = if is_union { "union" } else { "struct" };
    writeln!(out, "{keyword} {attribute}{name} {{{members} }};").unwrap();
    Type { name, scalars }
}

/// A case with `count` kernels.
pub fn case(rng: &mut Rng, count: usize) -> String {
    let mut out = format!("// Random kernel signatures.\n{PRELUDE}");
    let mut launches = String::new();
    for kernel in 0..count {
        let (mut parameters, mut arguments) = (Vec::new(), Vec::new());
        let (mut fill, mut intact) = (String::new(), String::from("true"));
        for index in 0..rng.u32(1..9) {
            let Type { name, scalars } = draw(rng, 2, &mut out);
            let argument = format!("a{index}");
            writeln!(fill, "  {name} {argument} = {{}};").unwrap();
            for path in scalars {
                let value = format!("AS({argument}{path}, {})", rng.u32(1..128));
                writeln!(fill, "  {argument}{path} = {value};").unwrap();
                write!(intact, "\n    && {argument}{path} == {value}").unwrap();
            }
            parameters.push(format!("{name} {argument}"));
            arguments.push(argument);
        }
        let (parameters, arguments) = (parameters.join(", "), arguments.join(", "));
        writeln!(
            out,
            "__global__ void child{kernel}({parameters}) {{\n  EXPECT({intact});\n}}"
        )
        .unwrap();
        writeln!(
            out,
            "__global__ void parent{kernel}() {{\n{fill}  child{kernel}<<<1, 1>>>({arguments});\n}}"
        )
        .unwrap();
        writeln!(launches, "  parent{kernel}<<<1, 1>>>();").unwrap();
    }
    out + &format!("int main() {{\n{launches}  return finish({count});\n}}\n")
}
