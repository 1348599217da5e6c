// How a function's arguments and result are passed, for `volute abi`.

import { printType } from '../../front/llvm/print/types.ts';
import type { Attributes } from '../../ir/annotation.ts';
import type { IrFunction } from '../../ir/module.ts';
import type { Type } from '../../ir/type.ts';
import { classifySignature } from '../../target/calling-convention/classify.ts';
import type { Convention, Passing } from '../../target/calling-convention/passing.ts';
import { cTypeOf } from './signatures.ts';

export interface PassedValue {
  readonly name: string;
  /** As LLVM writes it. */
  readonly type: string;
  readonly passing: Passing;
}

export interface FunctionAbi {
  readonly name: string;
  readonly kernel: boolean;
  readonly result: Omit<PassedValue, 'name'>;
  readonly parameters: readonly PassedValue[];
}

function typeAttribute(attributes: Attributes, ...names: string[]): Type | undefined {
  return names.map((name) => attributes.get(name)).find((value) => typeof value === 'object');
}

/** A signature that is lowered already is read back to the values that it passes. */
export function describeAbi(fn: IrFunction, convention: Convention): FunctionAbi {
  const returned = fn.arguments.map(({ attributes }) => typeAttribute(attributes, 'sret'));
  const result = returned.find((type) => type) ?? fn.functionType.result;
  const list = fn.arguments.filter(({ id }) => !returned[id]);
  const types = list.map(({ attributes, type }) => typeAttribute(attributes, 'byval', 'byref') ?? type);
  const parameters = types.map((type, index) => cTypeOf(type, list[index].attributes));
  const classes = classifySignature(
    { result: cTypeOf(result, fn.resultAttributes), parameters, kernel: fn.isKernel },
    convention,
  );
  return {
    name: fn.name,
    kernel: fn.isKernel,
    result: { type: printType(result), passing: classes.result },
    parameters: list.map(({ name }, index) => ({
      name: name || `arg${index}`,
      type: printType(types[index]),
      passing: classes.parameters[index],
    })),
  };
}
