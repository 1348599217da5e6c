// Checks the `spirv.…` attributes that may be attached to any operation, and to functions' arguments and results.
import { type Attribute, elementsOf, entriesOf } from '../ir/attributes.ts';
import { ENUMS } from '../ir/enums.ts';
import { fail } from '../ir/failure.ts';
import type { Operation } from '../ir/operation.ts';
import { ENTRY_POINT_ABI, TARGET_ENV, VARIABLE_ABI } from '../ir/target.ts';
import { isNumber, type Type } from '../ir/types.ts';

function checkOnOperation(name: string, value: Attribute): string | false {
  if (name === TARGET_ENV) return value.kind !== 'targetEnv' && `'${name}' must be a spirv::TargetEnvAttr`;
  if (name !== ENTRY_POINT_ABI) return `found unsupported '${name}' attribute on operation`;
  return (
    (value.kind !== 'record' || value.mnemonic !== 'entry_point_abi') &&
    `'${name}' attribute must be an entry point ABI attribute`
  );
}

function checkOnArgument(name: string, value: Attribute, type: Type): string | false {
  if (name === 'spirv.decoration') {
    return (
      (value.kind !== 'enum' || value.enumeration !== ENUMS.Decoration) && `'${name}' must be a spirv::DecorationAttr`
    );
  }
  if (name !== VARIABLE_ABI) return `found unsupported '${name}' attribute on region argument`;
  if (value.kind !== 'variableAbi') return `'${name}' must be a spirv::InterfaceVarABIAttr`;
  const isScalar = isNumber(type) || type.key === 'index';
  return (
    value.storage !== undefined &&
    !isScalar &&
    `'${name}' attribute cannot specify storage class when attaching to a non-scalar value`
  );
}

export function verifyOperationAttributes(op: Operation): void {
  for (const [name, value] of op.attributes) {
    const problem = name.startsWith('spirv.') && checkOnOperation(name, value);
    if (problem) fail(op.offset, problem);
  }
}

export function verifyParameterAttributes(func: Operation): void {
  const { inputs, results } = func.typeOf<'function'>('function_type');
  for (const [list, side, types] of [
    ['arg_attrs', 'arguments', inputs],
    ['res_attrs', 'results', results],
  ] as const) {
    for (const [index, dictionary] of elementsOf(func.attributes.get(list)).entries()) {
      for (const [name, value] of entriesOf(dictionary)) {
        if (!name.includes('.')) func.fail(`${side} may only have dialect attributes`);
        if (!name.startsWith('spirv.')) continue;
        if (side === 'results' && func.name !== 'spirv.ARM.Graph') {
          fail(
            func.offset,
            'cannot attach SPIR-V attributes to region result which is not part of a spirv::GraphARMOp type',
          );
        }
        const problem = checkOnArgument(name, value, types[index]);
        if (problem) fail(func.offset, problem);
      }
    }
  }
}
