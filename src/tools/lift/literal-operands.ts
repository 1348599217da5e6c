import { isIdUse } from '../../spirv/module.ts';
import type { FunctionLifter } from './body.ts';

/** The value of a literal or a constant operand. */
export function constantAt(step: FunctionLifter, index: number): number | undefined {
  if (index >= step.count) return undefined;
  if (!isIdUse(step.spirv.kinds[step.first + index])) return step.word(index);
  const value = step.value(index);
  return value.kind === 'int' ? value.signed : undefined;
}
