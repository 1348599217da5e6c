// Moves each structured construct of a function into a spirv.mlir.selection or spirv.mlir.loop. A region can be left
// only through its merge block, and a loop continues in a single block; a construct that does otherwise stays flat.
import { LIMITS } from '../../support/limits.ts';
import { build } from '../dialect/build.ts';
import { enumAttribute } from '../ir/attributes.ts';
import { ENUMS } from '../ir/enums.ts';
import { Block, type Operation, type Region, type Value } from '../ir/operation.ts';

export interface Construct {
  readonly at: number;
  /** The block whose terminator enters the construct: a selection's header, or the block in front of a loop's. */
  readonly head: Block;
  readonly header: Block;
  readonly merge: Block;
  /** A loop's continue target. */
  readonly continued: Block | undefined;
  /** Missing where the control has parameters. */
  readonly control: number | undefined;
}

/** A construct that can be a region. */
interface Plan {
  readonly construct: Construct;
  /** Its blocks, but for the head, the merge block, and what inner regions hold or take in. */
  readonly members: Block[];
  /** A loop's continue target and the blocks that follow it in a straight line, which become one. */
  readonly continuation: Block[];
  readonly depth: number;
}

const MAX_DEPTH = LIMITS.nesting / 2;

/** Decides from the innermost construct outward, and sees each planned region as an edge from its head to its merge. */
class Planner {
  readonly plans = new Map<Block, Plan>();
  private readonly order: Map<Block, number>;
  private readonly predecessors = new Map<Block, number>();
  /** For each block that a construct names or starts at, how many undecided constructs do. */
  private readonly claims = new Map<Block, number>();
  private readonly flat = new Map<Block, Construct>();
  /** The heads of constructs that hold too many levels, as any construct around them then does. */
  private readonly tooDeep = new Set<Block>();

  constructor(blocks: readonly Block[], constructs: readonly Construct[]) {
    this.order = new Map(blocks.map((block, index) => [block, index]));
    for (const block of blocks) for (const edge of block.successors) add(this.predecessors, edge.block, 1);
    for (const construct of constructs) this.claim(construct, 1);
  }

  /** Whether the construct becomes a region. */
  decide(construct: Construct): boolean {
    this.claim(construct, -1);
    const plan = this.plan(construct);
    if (plan) this.plans.set(construct.head, plan);
    else this.flat.set(construct.header, construct);
    return plan !== undefined;
  }

  /** The block that holds a block's terminator, once the regions that follow it have taken in their merge blocks. */
  private end(block: Block): Block {
    let last = block;
    for (let plan = this.plans.get(last); plan; plan = this.plans.get(last)) last = plan.construct.merge;
    return last;
  }

  private claim({ head, merge, continued }: Construct, change: number): void {
    for (const block of [head, merge, continued]) if (block) add(this.claims, block, change);
  }

  private plan(construct: Construct): Plan | undefined {
    const { head, header, merge, continued, control } = construct;
    const position = (block: Block): number => this.order.get(block) ?? 0;
    if (control === undefined || continued === header || position(merge) <= position(header)) return undefined;
    // A merge block may be the head of a later construct, but not a block that an outer one names.
    if (this.claims.get(merge) || head.successors.length === 0) return undefined;
    const entered = new Map<Block, number>();
    const reached = new Set<Block>([head, ...(continued ? [continued] : [])]);
    let depth = 1;
    for (const block of reached) {
      if (block === merge) continue;
      if (block !== head && (this.claims.get(block) || position(block) < position(head))) return undefined;
      let last = block;
      for (let inner = this.plans.get(last); inner; inner = this.plans.get(last)) {
        depth = Math.max(depth, inner.depth + 1);
        last = inner.construct.merge;
      }
      if (depth > MAX_DEPTH || this.tooDeep.has(last)) {
        this.tooDeep.add(head);
        return undefined;
      }
      for (const edge of last.successors) add(entered, edge.block, 1);
      const flat = this.flat.get(last);
      for (const next of [...last.successors.map((edge) => edge.block), flat?.merge, flat?.continued])
        if (next) reached.add(next);
    }
    reached.delete(head);
    reached.add(merge);
    const isClosed =
      !entered.has(head) && [...reached].every((block) => entered.get(block) === this.predecessors.get(block));
    reached.delete(merge);
    const continuation = continued ? this.continuation(continued, header) : [];
    if (!isClosed || !continuation) return undefined;
    for (const block of continuation) reached.delete(block);
    return { construct, members: [...reached].sort((a, b) => position(a) - position(b)), continuation, depth };
  }

  private continuation(continued: Block, header: Block): Block[] | undefined {
    const line = [continued];
    for (;;) {
      const { successors } = this.end(line[line.length - 1]);
      if (successors.some(({ block }) => block === header))
        return this.predecessors.get(header) === 2 ? line : undefined;
      const next = successors.length === 1 ? successors[0].block : undefined;
      if (!next || next === continued || this.predecessors.get(next) !== 1 || line.length > this.order.size)
        return undefined;
      line.push(next);
    }
  }
}

function add(counts: Map<Block, number>, block: Block, change: number): void {
  counts.set(block, (counts.get(block) ?? 0) + change);
}

class RegionBuilder {
  private readonly plans: ReadonlyMap<Block, Plan>;
  /** What stands for the arguments of blocks that were joined to the one before. */
  readonly replacements = new Map<Value, Value>();

  constructor(plans: ReadonlyMap<Block, Plan>) {
    this.plans = plans;
  }

  /** Adds a block to a region, with the regions that start in it and what follows their merge blocks. */
  place(region: Region, block: Block): void {
    region.append(block);
    this.absorb(block, block, true);
  }

  /** Moves `source`'s operations to the end of `home`. Like MLIR, `splits` gives each region a block to start. */
  private absorb(start: Block, source: Block, splits: boolean): void {
    let home = start;
    let operations = source.operations.splice(0);
    for (let plan = this.plans.get(source); plan; plan = this.plans.get(plan.construct.merge)) {
      const { at, merge, continued } = plan.construct;
      const terminator = operations.splice(-1);
      for (const op of operations) home.append(op);
      if (splits && !continued && operations.length > 0) {
        const block = (home.region as Region).append();
        home.append(build('Branch', at)).successors.push({ block, operands: [] });
        home = block;
      }
      operations = merge.operations.splice(0);
      home.append(this.build(plan, terminator));
    }
    for (const op of operations) home.append(op);
  }

  private build({ construct, members, continuation }: Plan, entry: Operation[]): Operation {
    const { at, merge, continued, control = 0 } = construct;
    const [name, enumeration] = continued ? ['loop', ENUMS.LoopControl] : ['selection', ENUMS.SelectionControl];
    const op = build(`mlir.${name}`, at, { attributes: { [`${name}_control`]: enumAttribute(enumeration, control) } });
    const region = op.addRegion();
    region.append(new Block()).replaceOperations(entry);
    for (const block of members) this.place(region, block);
    continuation.forEach((block, index) => {
      const [home] = continuation;
      if (index === 0) region.append(block);
      const given = index === 0 ? [] : (home.operations.pop()?.successors[0].operands ?? []);
      for (const [position, value] of given.entries()) this.replacements.set(block.arguments[position], value);
      this.absorb(home, block, false);
    });
    region.append(merge).append(build('mlir.merge', at));
    return op;
  }
}

/** A value that is used after the region that defines it becomes one of the region's results. */
function exportValues(func: Operation, replacements: ReadonlyMap<Value, Value>): void {
  const open = new Set<Region | undefined>([undefined]);
  const exported = new Map(replacements);
  const visible = (used: Value): Value => {
    let value = used;
    for (
      let steps = 0;
      (replacements.has(value) || !open.has(value.block?.region)) && steps <= exported.size;
      steps++
    ) {
      const owner = value.block?.region?.owner;
      if (!exported.has(value) && owner) {
        owner.blocks.at(-1)?.operations[0].operands.push(value);
        exported.set(value, owner.addResult(value.type));
      }
      value = exported.get(value) ?? value;
    }
    return value;
  };
  const visit = (region: Region): void => {
    open.add(region);
    for (const block of region.blocks) {
      for (const op of block.operations) {
        op.mapOperands(visible);
        op.regions.forEach(visit);
      }
    }
    open.delete(region);
  };
  func.regions.forEach(visit);
}

/** `constructs` are in the order of their headers. `keepFlat` is called for each that cannot be a region. */
export function formRegions(
  func: Operation,
  constructs: readonly Construct[],
  keepFlat: (construct: Construct) => void,
): void {
  const blocks = func.blocks.splice(0);
  const planner = new Planner(blocks, constructs);
  constructs
    .toReversed()
    .filter((construct) => !planner.decide(construct))
    .forEach(keepFlat);
  const plans = [...planner.plans.values()];
  const nested = new Set(
    plans.flatMap(({ construct, members, continuation }) => [construct.merge, ...members, ...continuation]),
  );
  const builder = new RegionBuilder(planner.plans);
  for (const block of blocks) if (!nested.has(block)) builder.place(func.regions[0], block);
  exportValues(func, builder.replacements);
}
