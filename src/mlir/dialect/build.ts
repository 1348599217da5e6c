import type { Attribute } from '../ir/attributes.ts';
import type { Operation, Value } from '../ir/operation.ts';
import type { Type } from '../ir/types.ts';
import { createOperation } from './index.ts';

export interface OperationParts {
  readonly operands?: Value[];
  readonly attributes?: Readonly<Record<string, Attribute | undefined>>;
  readonly result?: Type;
}

/** An operation of the spirv dialect, whose name may lack the prefix. */
export function build(
  name: string,
  offset: number,
  { operands = [], attributes = {}, result }: OperationParts = {},
): Operation {
  const op = createOperation(name.startsWith('spirv.') ? name : `spirv.${name}`, offset);
  op.operands = operands;
  for (const [key, value] of Object.entries(attributes)) if (value) op.attributes.set(key, value);
  if (result) op.addResult(result);
  return op;
}
