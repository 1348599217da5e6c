// Finds the test that ends a loop's body, so that it can be the loop's own branch back. NVIDIA's driver takes a loop
// that ends in `if (…) break` for one with its test in the middle, and copies all that comes before the test.
import type { Instruction } from '../../ir/instruction.ts';
import { Opcode } from '../../ir/opcode.ts';
import type { Value } from '../../ir/value.ts';
import type { Body, Statement } from '../../shader/structure/statements.ts';

export interface ClosingTest {
  /** The statements of a round, without the test. */
  readonly body: Body;
  readonly condition: Value;
  readonly leavesIf: boolean;
}

/** A phi's variable is read only after an edge has set it, so it may be set on the way to another edge too. */
function setsVariable({ op, operands: [, pointer] }: Instruction): boolean {
  return op === Opcode.Store && pointer.kind === 'instruction' && pointer.op === Opcode.Alloca;
}

function setsPhis(statement: Statement): boolean {
  return statement.kind === 'code' && statement.block.instructions.every(setsVariable);
}

export function closingTestOf(body: Body): ClosingTest | undefined {
  const at = body.findLastIndex((statement) => !setsPhis(statement));
  const test = body[at];
  if (test?.kind !== 'if') return undefined;
  const leavesIf = test.whenTrue.at(-1)?.kind === 'break';
  const [leaving, staying] = leavesIf ? [test.whenTrue, test.whenFalse] : [test.whenFalse, test.whenTrue];
  const edges = [...leaving.slice(0, -1), ...staying];
  if (leaving.at(-1)?.kind !== 'break' || !edges.every(setsPhis)) return undefined;
  return { body: body.toSpliced(at, 1, ...edges), condition: test.condition, leavesIf };
}
