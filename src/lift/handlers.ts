// The instructions that LLVM has something of its own for. Any other becomes a call.
import type { Op } from '../spirv/enums.generated.ts';
import { ARITHMETIC } from './arithmetic.ts';
import type { Handler } from './body.ts';
import { CALLS } from './calls.ts';
import { COMPOSITES } from './composites.ts';
import { CONTROL } from './control.ts';
import { MEMORY } from './memory.ts';

export const HANDLERS: ReadonlyMap<Op, Handler> = new Map(
  [ARITHMETIC, COMPOSITES, MEMORY, CONTROL, CALLS]
    .flat()
    .flatMap(([ops, handler]) => [ops].flat().map((op): [Op, Handler] => [op, handler])),
);
