// The instructions that LLVM has something of its own for. Any other becomes a call.
import { byOpcode } from '../../spirv/module.ts';
import { ARITHMETIC } from './arithmetic.ts';
import type { Handler } from './body.ts';
import { CALLS } from './calls.ts';
import { COMPOSITES } from './composites.ts';
import { CONTROL } from './control.ts';
import { MEMORY } from './memory.ts';

/** By opcode. */
export const HANDLERS = byOpcode<Handler>();
for (const [ops, handler] of [ARITHMETIC, COMPOSITES, MEMORY, CONTROL, CALLS].flat()) {
  for (const op of [ops].flat()) HANDLERS[op] = handler;
}
