//! `cdp-inspect BITCODE MAJOR` verifies a module. It then prints as JSON where the stub of each
//! direct launch stores its arguments, on a GPU of compute capability MAJOR.

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use inkwell::OptimizationLevel;
use inkwell::attributes::AttributeLoc;
use inkwell::context::Context;
use inkwell::module::Module;
use inkwell::passes::PassBuilderOptions;
use inkwell::targets::{CodeModel, InitializationConfig, RelocMode, Target, TargetData};
use inkwell::values::{
    BasicValue, BasicValueEnum, CallSiteValue, FunctionValue, InstructionOpcode, InstructionValue,
};
use serde_json::{Value, json};

/// How many of a stub's parameters come before the kernel's own.
const CONFIGURATION: usize = 5;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [bitcode, major] = &arguments[..] else {
        bail!("usage: cdp-inspect BITCODE MAJOR");
    };
    let context = Context::create();
    let module =
        Module::parse_bitcode_from_path(bitcode, &context).map_err(|it| anyhow!("{it}"))?;
    module
        .verify()
        .map_err(|it| anyhow!("the module is invalid: {it}"))?;
    fold_offsets(&module, major.to_string_lossy().parse()?)?;

    let layout = TargetData::create(module.get_data_layout().as_str().to_str()?);
    let mut launches = Vec::new();
    for (call, stub) in calls(&module) {
        let kernel =
            operand(call, 0).and_then(|it| module.get_function(it.get_name().to_str().ok()?));
        let is_stub = stub.get_string_attribute(AttributeLoc::Function, "cuda-device-stub");
        if let (Some(kernel), Some(_)) = (kernel, is_stub) {
            let name = kernel.get_name().to_str()?;
            let stores = stores(stub, &layout).with_context(|| format!("the stub for {name}"))?;
            launches.push(json!({ "kernel": name, "stores": stores }));
        }
    }
    println!("{}", Value::from(launches));
    Ok(())
}

fn instructions(function: FunctionValue<'_>) -> impl Iterator<Item = InstructionValue<'_>> {
    function
        .get_basic_block_iter()
        .flat_map(|block| block.get_instructions())
}

fn callee(instruction: InstructionValue<'_>) -> Option<FunctionValue<'_>> {
    CallSiteValue::try_from(instruction)
        .ok()?
        .get_called_fn_value()
}

/// Every direct call, with its callee.
fn calls<'a>(module: &Module<'a>) -> Vec<(InstructionValue<'a>, FunctionValue<'a>)> {
    let all = module.get_functions().flat_map(instructions);
    all.filter_map(|call| Some((call, callee(call)?))).collect()
}

fn operand(instruction: InstructionValue<'_>, index: u32) -> Option<BasicValueEnum<'_>> {
    instruction.get_operand(index)?.value()
}

fn constant(instruction: InstructionValue<'_>, index: u32) -> Option<u64> {
    inkwell::values::IntValue::try_from(operand(instruction, index)?)
        .ok()?
        .get_zero_extended_constant()
}

/// Answers the stubs' question of which GPU they run on, so that their offsets become constants.
fn fold_offsets(module: &Module<'_>, major: u64) -> Result<()> {
    for (call, callee) in calls(module) {
        if callee.get_name() == c"__clang_cuda_sm_major" {
            let result =
                inkwell::values::IntValue::try_from(call).map_err(|()| anyhow!("no result"))?;
            result.replace_all_uses_with(result.get_type().const_int(major, false));
        }
    }
    Target::initialize_nvptx(&InitializationConfig::default());
    let triple = module.get_triple();
    let machine = Target::from_triple(&triple)
        .map_err(|it| anyhow!("{it}"))?
        .create_target_machine(
            &triple,
            "",
            "",
            OptimizationLevel::None,
            RelocMode::Default,
            CodeModel::Default,
        )
        .context("no target machine")?;
    module
        .run_passes("instsimplify", &machine, PassBuilderOptions::create())
        .map_err(|it| anyhow!("{it}"))
}

/// The instruction that defines `value`, if it is of the given kind.
fn defined_by(
    value: BasicValueEnum<'_>,
    opcode: InstructionOpcode,
) -> Option<InstructionValue<'_>> {
    value
        .as_instruction_value()
        .filter(|it| it.get_opcode() == opcode)
}

/// The offset and size of each write to the buffer, which must be of each argument in turn.
fn stores(stub: FunctionValue<'_>, layout: &TargetData) -> Result<Vec<Value>> {
    let mut arguments = stub.get_param_iter().skip(CONFIGURATION);
    let mut stores = Vec::new();
    for write in instructions(stub) {
        let is_copy =
            callee(write).is_some_and(|it| it.get_name().to_bytes().starts_with(b"llvm.memcpy"));
        let (source, address, size) = match write.get_opcode() {
            InstructionOpcode::Store => {
                let value = operand(write, 0);
                (
                    value,
                    operand(write, 1),
                    value.map(|it| layout.get_abi_size(&it.get_type())),
                )
            }
            _ if is_copy => (operand(write, 1), operand(write, 0), constant(write, 2)),
            _ => continue,
        };
        let widened = source.and_then(|it| operand(defined_by(it, InstructionOpcode::ZExt)?, 0));
        ensure!(
            widened.or(source) == arguments.next(),
            "{write} is out of turn"
        );
        let offset = match address.and_then(|it| defined_by(it, InstructionOpcode::GetElementPtr)) {
            Some(step) => constant(step, 1).context("an offset is not constant")?,
            None => 0,
        };
        stores.push(json!({ "offset": offset, "size": size }));
    }
    ensure!(arguments.next().is_none(), "an argument is not stored");
    Ok(stores)
}
