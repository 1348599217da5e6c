// What the writer must know ahead of the statement at hand. A position is an instruction's id, in the order of the text.
import type { Instruction } from '../../ir/instruction.ts';
import type { Block, IrFunction } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { numberValues } from '../../ir/rewrite.ts';
import type { Value } from '../../ir/value.ts';
import { type Body, bodiesOf } from '../../shader/structure/statements.ts';
import { filled } from '../../support/arrays.ts';

interface Span {
  readonly start: number;
  end: number;
}

/** The variable that a pointer points into. */
export function variableOf(pointer: Value): Value {
  return pointer.kind === 'instruction' && pointer.op === Opcode.GetElementPtr ? pointer.operands[0] : pointer;
}

function blocksOf(body: Body): Block[] {
  return body.flatMap((each) => (each.kind === 'code' ? each.block : bodiesOf(each).flatMap(blocksOf)));
}

export class FlowFacts {
  private readonly useCounts: number[];
  private readonly isUsedAfar: boolean[] = [];
  /** By value id: its last use, or the end of a loop that repeats a use but not the definition. */
  private readonly lastUses: Span[] = [];
  /** By instruction id. */
  private readonly outermostLoops: (Span | undefined)[] = [];
  private readonly stores = new Map<Value, number[]>();
  private readonly loops: Span[] = [];
  private position = 0;
  private codeStart = 0;

  /** Puts the function's blocks in the order of the text, and numbers its values. */
  constructor(fn: IrFunction, body: Body) {
    fn.blocks = blocksOf(body);
    this.useCounts = filled(numberValues(fn), 0);
    this.walk(body);
  }

  isUnused({ id }: Instruction): boolean {
    return this.useCounts[id] === 0;
  }

  isShared({ id }: Instruction): boolean {
    return this.useCounts[id] > 1;
  }

  /** Whether its one use is in its own code, or in the `if` or `switch` after that. */
  isUsedOnceNearby({ id }: Instruction): boolean {
    return this.useCounts[id] === 1 && !this.isUsedAfar[id];
  }

  /** Whether the variable still holds what was loaded from it at each use of that. */
  staysInVariable({ id, operands: [variable] }: Instruction): boolean {
    const overwritten = this.stores.get(variable)?.find((position) => position > id) ?? Infinity;
    return (this.lastUses[id]?.end ?? id) <= overwritten;
  }

  /** The last position whose instruction may have run before this one. */
  latestBefore({ id }: Instruction): number {
    return this.outermostLoops[id]?.end ?? id;
  }

  private walk(body: Body): void {
    for (const statement of body) {
      if (statement.kind === 'code') {
        this.codeStart = statement.block.instructions[0]?.id ?? this.position + 1;
        for (const instruction of statement.block.instructions) this.note(instruction);
      } else if (statement.kind === 'loop') {
        this.loops.push({ start: this.position + 1, end: Infinity });
        this.walk(statement.body);
        (this.loops.pop() as Span).end = this.position + 0.5;
      } else if (statement.kind !== 'break') {
        this.use(statement.kind === 'if' ? statement.condition : statement.selector, this.position + 0.5);
        for (const arm of bodiesOf(statement)) this.walk(arm);
      }
    }
  }

  private note({ id, op, operands }: Instruction): void {
    this.position = id;
    this.outermostLoops[id] = this.loops[0];
    for (const operand of operands) this.use(operand, id);
    if (op === Opcode.Store && !this.stores.get(operands[1])?.push(id)) this.stores.set(operands[1], [id]);
  }

  private use(value: Value, position: number): void {
    if (value.kind !== 'instruction') return;
    this.useCounts[value.id]++;
    this.isUsedAfar[value.id] ||= value.id < this.codeStart;
    this.lastUses[value.id] = this.loops.find(({ start }) => start > value.id) ?? { start: position, end: position };
  }
}
