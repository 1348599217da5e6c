// Modules, functions, global variables and entry points.
import { LinkageType, StorageClass } from '../../spirv/enums.generated.ts';
import { elementsOf, entriesOf, numberOf, textOf } from '../ir/attributes.ts';
import type { OpFamily } from '../ir/definition.ts';
import { ENUMS } from '../ir/enums.ts';
import { fail } from '../ir/failure.ts';
import { findAll, type Operation, type SymbolTables } from '../ir/operation.ts';
import { same, type Type } from '../ir/types.ts';
import { specConstantType } from './constants.ts';
import { verifyReturns } from './control-flow.ts';
import { holdsBufferPointers, isAliasing } from './memory.ts';

export const FUNCTION_FIELDS =
  'function_type:FunctionType arg_attrs:Dictionaries? res_attrs:Dictionaries? sym_name:String';

function isSpirv({ name }: Operation): boolean {
  return name.startsWith('spirv.');
}

function verifyEntryPoint(op: Operation, symbols: SymbolTables, seen: Set<string>): void {
  const name = op.text('fn');
  if (symbols.find(op, name)?.name !== 'spirv.func') op.fail(`function '${name}' not found in 'spirv.module'`);
  for (const variable of elementsOf(op.attributes.get('interface')).map(textOf)) {
    if (symbols.find(op, variable)?.name !== 'spirv.GlobalVariable') {
      op.fail(`expected spirv.GlobalVariable symbol reference instead of'@${variable}'`);
    }
  }
  const key = `${op.number('execution_model')} ${op.text('entry_name') ?? name}`;
  if (seen.has(key)) op.fail('duplicate of a previous EntryPointOp');
  seen.add(key);
}

function verifyModuleFunction(func: Operation): void {
  const linkage = numberOf(entriesOf(func.attributes.get('linkage_attributes')).get('linkage_type'));
  if (func.blocks.length === 0 && linkage !== LinkageType.Import) {
    fail(
      func.offset,
      "'spirv.module' cannot contain external functions without 'Import' linkage_attributes (LinkageAttributes)",
    );
  }
  const foreign = func.blocks.flatMap((block) => block.operations).find((op) => !isSpirv(op));
  if (foreign) fail(foreign.offset, "functions in 'spirv.module' can only contain spirv.* ops");
}

function verifyModule(module: Operation, symbols: SymbolTables): undefined {
  const entryPoints = new Set<string>();
  for (const op of module.body) {
    if (!isSpirv(op)) fail(op.offset, "'spirv.module' can only contain spirv.* ops");
    if (op.name === 'spirv.EntryPoint') verifyEntryPoint(op, symbols, entryPoints);
    if (op.name === 'spirv.func') verifyModuleFunction(op);
  }
}

function checkAliasing(type: Type, decoration: number | undefined): string | false {
  if (type.kind !== 'pointer') return false;
  if (type.element.kind === 'pointer') {
    const message =
      "with a pointer points to a physical buffer pointer must be decorated either 'AliasedPointer' or 'RestrictPointer'";
    return holdsBufferPointers(type.element) && !isAliasing(decoration, true) && message;
  }
  const isPhysical = holdsBufferPointers(type.element.kind === 'array' ? type.element : type);
  return (
    isPhysical &&
    !isAliasing(decoration, false) &&
    "with physical buffer pointer must be decorated either 'Aliased' or 'Restrict'"
  );
}

function verifyFunctionType(op: Operation): string | false {
  const { inputs, results } = op.typeOf<'function'>('function_type');
  if (results.length > 1) return 'cannot have more than one result';
  const attributes = elementsOf(op.attributes.get('arg_attrs'));
  const decorationOf = (index: number): number | undefined =>
    numberOf(entriesOf(attributes[index]).get('spirv.decoration'));
  return inputs.reduce<string | false>(
    (problem, type, index) => problem || checkAliasing(type, decorationOf(index)),
    false,
  );
}

function verifyFunctionBody(func: Operation): undefined {
  verifyReturns(
    func,
    findAll(func, ({ name }) => name === 'spirv.Return' || name === 'spirv.ReturnValue'),
  );
}

function verifyGlobal(op: Operation, symbols: SymbolTables): string | false {
  const type = op.typeOf('type');
  if (type.kind !== 'pointer') return 'result must be of a !spv.ptr type';
  if (type.storage === StorageClass.Generic || type.storage === StorageClass.Function) {
    return `storage class cannot be '${ENUMS.StorageClass.nameOf(type.storage)}'`;
  }
  const isWrong = op.attributes.has('initializer') && !specConstantType(symbols.find(op, op.text('initializer')));
  return isWrong && 'initializer must be result of a spirv.SpecConstant or spirv.SpecConstantCompositeOp op';
}

function verifyAddress(op: Operation, symbols: SymbolTables): string | false {
  const variable = symbols.find(op, op.text('variable'));
  if (variable?.name !== 'spirv.GlobalVariable') return 'expected spirv.GlobalVariable symbol';
  return (
    !same(variable.typeOf('type'), op.result.type) && "result type mismatch with the referenced global variable's type"
  );
}

export function structureFamilies(): OpFamily[] {
  return [
    {
      names: 'module',
      signature: 'addressing_model:AddressingModel memory_model:MemoryModel vce_triple:Vce? sym_name:String?',
      syntax: '(? @sym_name?) =addressing_model =memory_model(? requires #vce_triple?) {attributes} &region',
      traits: ['isolated', 'symbolTable'],
      hasRegion: true,
      verifyRegion: verifyModule,
    },
    {
      names: 'func',
      signature: `${FUNCTION_FIELDS} function_control:FunctionControl linkage_attributes:Linkage?`,
      syntax: '@sym_name&signature "function_control" {attributes} &body',
      traits: ['inModule', 'symbol', 'function', 'isolated'],
      hasRegion: true,
      verify: verifyFunctionType,
      verifyRegion: verifyFunctionBody,
    },
    {
      names: 'GlobalVariable',
      signature:
        'type:Type sym_name:String initializer:Symbol? location:I32? binding:I32? descriptor_set:I32? built_in:String? linkage_attributes:Linkage?',
      syntax: '@sym_name(? initializer(#initializer)?) &binding {} : #type',
      traits: ['inModule', 'symbol'],
      rules: [{ infer: (_, op) => (op.typeOf('type').kind === 'pointer' ? undefined : 'expected spirv.ptr type') }],
      verify: verifyGlobal,
    },
    {
      names: 'mlir.addressof',
      signature: 'variable:Symbol -> pointer:pointer',
      syntax: '#variable {} : !pointer',
      traits: ['inFunction'],
      verify: verifyAddress,
    },
    {
      names: 'EntryPoint',
      signature: 'execution_model:ExecutionModel fn:Symbol interface:Symbols',
      syntax: '"execution_model" #fn(?, *interface?)',
      traits: ['inModule'],
    },
    {
      names: 'ExecutionMode',
      signature: 'fn:Symbol execution_mode:ExecutionMode values:I32s',
      syntax: '#fn "execution_mode"(?, *values?)',
      traits: ['inModule'],
    },
  ];
}
