// The verifier. It goes in MLIR's order, so that input with several faults is refused for the same one.
import { Failure, fail, note, type Report, reportsOf } from '../ir/failure.ts';
import { type Block, type Operation, SymbolTables } from '../ir/operation.ts';
import { same } from '../ir/types.ts';
import { verifyOperationAttributes, verifyParameterAttributes } from './abi-attributes.ts';
import { verifyUses } from './dominance.ts';
import { checkSignature, checkTraits } from './operation.ts';

/** Functions and modules are each verified even if a sibling is wrong, up to this many reports. */
const MAX_REPORTS = 1000;

function verifySuccessors(op: Operation): void {
  op.successors.forEach(({ block, operands }, index) => {
    if (block === block.region?.blocks[0]) op.parent?.fail('entry block of region may not have predecessors');
    if (!op.definition) return;
    if (operands.length !== block.arguments.length) {
      fail(
        op.offset,
        `branch has ${operands.length} operands for successor #${index}, but target block has ${block.arguments.length}`,
      );
    }
    const wrong = operands.findIndex(({ type }, position) => !same(type, block.arguments[position].type));
    if (wrong >= 0) fail(op.offset, `type mismatch for bb argument #${wrong} of successor #${index}`);
  });
}

function verifyBlockEnd(owner: Operation, block: Block): void {
  const isOptional = owner.blocks.length === 1 && (!owner.definition || owner.is('symbolTable'));
  const last = block.operations.at(-1);
  const early = block.operations.find((op) => op !== last && op.successors.length > 0);
  if (early) fail(early.offset, 'operation with block successors must terminate its parent block');
  if (isOptional) return;
  if (!last) fail(owner.offset, 'empty block: expect at least a terminator');
  if (last.definition && !last.is('terminator')) fail(last.offset, `block with no terminator, has '${last.name}'`);
}

function verifyUniqueSymbols(table: Operation): void {
  const seen = new Map<string, Operation>();
  for (const op of table.body.filter(({ attributes }) => attributes.has('sym_name'))) {
    const earlier = seen.get(op.symbolName);
    if (earlier)
      fail(
        op.offset,
        `redefinition of symbol named '${op.symbolName}'`,
        note(earlier.offset, 'see existing symbol definition here'),
      );
    seen.set(op.symbolName, op);
  }
}

function verifyOnEntry(op: Operation, symbols: SymbolTables): void {
  verifyOperationAttributes(op);
  const { definition } = op;
  const problem = definition && (checkSignature(op, definition, symbols) || checkTraits(op));
  if (problem) op.fail(problem);
  if (op.is('function')) verifyParameterAttributes(op);
  verifySuccessors(op);
  const ownProblem = definition?.family.verify?.(op, symbols);
  if (ownProblem) op.fail(ownProblem);
}

function verifyOperation(op: Operation, symbols: SymbolTables): void {
  verifyOnEntry(op, symbols);
  if (op.regions.length === 0) return;
  const isolated: Operation[] = [];
  for (const block of op.regions.flatMap((region) => region.blocks)) {
    for (const inner of block.operations) {
      if (inner.is('isolated')) isolated.push(inner);
      else verifyOperation(inner, symbols);
    }
    verifyBlockEnd(op, block);
  }
  let reports: Report[] = [];
  for (const inner of isolated) {
    const found = reports.length < MAX_REPORTS ? reportsOf(() => verifyOperation(inner, symbols)) : [];
    if (found.length > 0) reports = reports.concat(found);
  }
  if (reports.length > 0) throw new Failure(reports);
  if (op.is('symbolTable')) verifyUniqueSymbols(op);
  const problem = op.definition?.family.verifyRegion?.(op, symbols);
  if (problem) op.fail(problem);
  if (op.is('isolated')) verifyUses(op);
}

export function verify(root: Operation): void {
  verifyOperation(root, new SymbolTables());
}
