// Checks that each value is defined before it is used, and that none comes from outside an isolated operation.
import { DominatorTree } from '../../support/graph.ts';
import { fail, note } from '../ir/failure.ts';
import { type Block, Operation, type Region, type Value } from '../ir/operation.ts';

/** A region that the walk is inside, and how far it has come. */
interface Frame {
  readonly indexes: ReadonlyMap<Block, number>;
  readonly tree: DominatorTree | undefined;
  readonly isUnordered: boolean;
  block: number;
}

function frameOf({ blocks, owner }: Region): Frame {
  const indexes = new Map(blocks.map((block, index) => [block, index]));
  const graph = blocks.map((block) => block.successors.map((edge) => indexes.get(edge.block) ?? 0));
  const isUnordered = blocks.length === 1 && (!owner?.definition || owner.is('graph'));
  return { indexes, tree: blocks.length > 1 ? new DominatorTree(graph) : undefined, isUnordered, block: 0 };
}

function whereDefined({ owner, block }: Value, user: Operation): string {
  if (!(owner instanceof Operation)) return 'as a block argument';
  const place =
    block === user.block
      ? 'the same block'
      : block?.region === user.block?.region
        ? 'the same region'
        : 'another region';
  return `here (op in ${place})`;
}

/** Does not enter the isolated operations inside `root`, which are checked on their own. */
export function verifyUses(root: Operation): void {
  const frames = new Map<Region | undefined, Frame>();
  const passed = new Set<Operation | Block | undefined>();
  const checkUse = (op: Operation, value: Value, index: number): void => {
    const { block } = value;
    const frame = frames.get(block?.region);
    if (!frame && block?.region?.owner?.enclosing((outer) => outer.is('isolated')) !== root) {
      op.fail('using value defined outside the region', note(root.offset, 'required by region isolation constraints'));
    }
    if (frame && (frame.isUnordered || frame.tree?.reaches(frame.block) === false)) return;
    const defining = (block && frame?.indexes.get(block)) ?? -1;
    if (frame && (defining === frame.block ? passed.has(value.owner) : frame.tree?.dominates(defining, frame.block)))
      return;
    const definition = note(value.definer?.offset ?? op.offset, `operand defined ${whereDefined(value, op)}`);
    fail(op.offset, `operand #${index} does not dominate this use`, definition);
  };
  const visit = (region: Region): void => {
    const frame = frameOf(region);
    frames.set(region, frame);
    for (const block of region.blocks) {
      passed.add(block);
      for (const op of block.operations) {
        for (const [index, value] of op.allOperands().entries()) checkUse(op, value, index);
        if (!op.is('isolated')) op.regions.forEach(visit);
        passed.add(op);
      }
      frame.block++;
    }
    frames.delete(region);
  };
  root.regions.forEach(visit);
}
