// Requires a verified spirv.module. Turns annotated arguments into bound global variables, and each entry point's
// attribute into spirv.EntryPoint and spirv.ExecutionMode operations.
import { ExecutionMode, StorageClass } from '../../spirv/enums.generated.ts';
import { Version } from '../../spirv/version.ts';
import type { TargetEnvironment } from '../../target/environment.ts';
import { build } from '../dialect/build.ts';
import {
  type AttributeOf,
  arrayAttribute,
  elementsOf,
  entriesOf,
  enumAttribute,
  integerAttribute,
  stringAttribute,
  symbolAttribute,
  typeAttribute,
} from '../ir/attributes.ts';
import { ENUMS } from '../ir/enums.ts';
import { Failure, fail } from '../ir/failure.ts';
import { type Operation, SymbolTables, usedValues, type Value, walk } from '../ir/operation.ts';
import { ENTRY_POINT_ABI, VARIABLE_ABI } from '../ir/target.ts';
import { functionType, I32, isNumber, makeType, type PointerType, pointerType, same, type Type } from '../ir/types.ts';
import { withVulkanLayout } from './layout.ts';
import { usedGlobals } from './used-globals.ts';

type VariableAbi = AttributeOf<'variableAbi'>;

const MODES: readonly (readonly [field: string, mode: ExecutionMode])[] = [
  ['workgroup_size', ExecutionMode.LocalSize],
  ['subgroup_size', ExecutionMode.SubgroupSize],
  ['target_width', ExecutionMode.SignedZeroInfNanPreserve],
];

function abisOf(func: Operation): (VariableAbi | undefined)[] {
  return elementsOf(func.attributes.get('arg_attrs')).map(
    (entry) => entriesOf(entry).get(VARIABLE_ABI) as VariableAbi | undefined,
  );
}

function hasBoundArguments(op: Operation): boolean {
  return op.name === 'spirv.func' && abisOf(op).some((abi) => abi);
}

/** The functions with an entry point's attribute that no spirv.EntryPoint names yet. */
function pendingEntryPoints(module: Operation): Operation[] {
  const declared = new Set(module.body.filter(({ name }) => name === 'spirv.EntryPoint').map((op) => op.text('fn')));
  return module.body.filter(
    (op) => op.name === 'spirv.func' && op.attributes.has(ENTRY_POINT_ABI) && !declared.has(op.symbolName),
  );
}

export function needsAbiLowering(module: Operation): boolean {
  return module.body.some(hasBoundArguments) || pendingEntryPoints(module).length > 0;
}

function refuseArguments(func: Operation, reason: string): never {
  return fail(func.offset, `failed to legalize operation 'spirv.func' that was explicitly marked illegal: ${reason}`);
}

/** A scalar is wrapped in a struct, as a buffer must be one. */
function variableType(func: Operation, type: Type, { storage }: VariableAbi, index: number): PointerType {
  if (type.kind === 'pointer') return pointerType(withVulkanLayout(type.element), type.storage);
  if (!isNumber(type)) refuseArguments(func, `argument #${index} is neither a scalar nor a pointer`);
  if (storage === undefined) refuseArguments(func, `scalar argument #${index} needs a storage class`);
  const wrapper = makeType({ kind: 'struct', members: [{ type, decorations: [] }], decorations: [] });
  return pointerType(withVulkanLayout(wrapper), storage);
}

/** The operations that give an argument's value from its variable; the last one's result is that value. */
function readArgument(variable: Operation, type: Type, isUsed: boolean): Operation[] {
  const { offset } = variable;
  const pointer = variable.typeOf<'pointer'>('type');
  const address = build('mlir.addressof', offset, {
    attributes: { variable: symbolAttribute(variable.symbolName) },
    result: pointer,
  });
  if (same(type, pointer) || (type.kind === 'pointer' && !isUsed)) return [address];
  if (type.kind === 'pointer') return [address, build('Bitcast', offset, { operands: [address.result], result: type })];
  const zero = build('Constant', offset, { attributes: { value: integerAttribute(0) }, result: I32 });
  const member = build('AccessChain', offset, {
    operands: [address.result, zero.result],
    result: pointerType(type, pointer.storage),
  });
  return [address, zero, member, build('Load', offset, { operands: [member.result], result: type })];
}

/** Gives the variables, which belong before the function. */
function bindArguments(func: Operation): Operation[] {
  const [entry] = func.blocks;
  if (!entry || !func.attributes.has(ENTRY_POINT_ABI))
    refuseArguments(func, `it has no body or no '${ENTRY_POINT_ABI}'`);
  const abis = abisOf(func);
  const used = usedValues(func);
  const replacements = new Map<Value, Value>();
  const prologue: Operation[] = [];
  const variables = entry.arguments.splice(0).map((argument, index) => {
    const abi = abis[index] ?? refuseArguments(func, `argument #${index} has no '${VARIABLE_ABI}'`);
    const attributes = {
      sym_name: stringAttribute(`${func.symbolName}_arg_${index}`),
      type: typeAttribute(variableType(func, argument.type, abi, index)),
      descriptor_set: integerAttribute(abi.set),
      binding: integerAttribute(abi.binding),
    };
    const variable = build('GlobalVariable', func.offset, { attributes });
    prologue.push(...readArgument(variable, argument.type, used.has(argument)));
    replacements.set(argument, prologue[prologue.length - 1].result);
    return variable;
  });
  walk(func, (op) => op.mapOperands((value) => replacements.get(value) ?? value));
  entry.replaceOperations(prologue.concat(entry.operations));
  func.attributes.set(
    'function_type',
    typeAttribute(functionType([], func.typeOf<'function'>('function_type').results)),
  );
  func.attributes.delete('arg_attrs');
  return variables;
}

/** A field whose mode the target lacks stays in the attribute, for whoever creates the pipeline. */
function executionModes(func: Operation, environment: TargetEnvironment): Operation[] {
  const fields = new Map(entriesOf(func.attributes.get(ENTRY_POINT_ABI)));
  const modes = MODES.flatMap(([field, mode]) => {
    const value = fields.get(field);
    const needed = ENUMS.ExecutionMode.entriesOf(mode)?.[0].capabilities ?? [];
    if (!value || (needed.length > 0 && environment.firstAllowedCapability(needed) === undefined)) return [];
    fields.delete(field);
    const values = arrayAttribute(value.kind === 'number' ? [value] : elementsOf(value));
    const attributes = {
      fn: symbolAttribute(func.symbolName),
      execution_mode: enumAttribute(ENUMS.ExecutionMode, mode),
      values,
    };
    return build('ExecutionMode', func.offset, { attributes });
  });
  if (fields.size > 0) func.attributes.set(ENTRY_POINT_ABI, { kind: 'record', mnemonic: 'entry_point_abi', fields });
  else func.attributes.delete(ENTRY_POINT_ABI);
  return modes;
}

function entryPoint(func: Operation, environment: TargetEnvironment, symbols: SymbolTables): Operation {
  const model = environment.executionModel();
  if (model === undefined) {
    const message = "lower entry point failure: could not select execution model based on 'spirv.target_env'";
    throw new Failure([{ severity: 'remark', message, offset: func.offset }]);
  }
  const listed = usedGlobals(func, symbols).filter((variable) => {
    const { storage } = variable.typeOf<'pointer'>('type');
    return environment.version >= Version.V1_4 || storage === StorageClass.Input || storage === StorageClass.Output;
  });
  const attributes = {
    execution_model: enumAttribute(ENUMS.ExecutionModel, model),
    fn: symbolAttribute(func.symbolName),
    interface: arrayAttribute(listed.map((variable) => symbolAttribute(variable.symbolName))),
  };
  return build('EntryPoint', func.offset, { attributes });
}

export function lowerAbiAttributes(module: Operation, environment: TargetEnvironment | undefined): void {
  if (!environment) module.fail('missing SPIR-V target env attribute');
  const [block] = module.blocks;
  block.replaceOperations(block.operations.flatMap((op) => (hasBoundArguments(op) ? [...bindArguments(op), op] : op)));
  const symbols = new SymbolTables();
  for (const func of pendingEntryPoints(module)) {
    block.append(entryPoint(func, environment, symbols));
    for (const mode of executionModes(func, environment)) block.append(mode);
  }
}
