// Writes a function. Regions become runs of blocks with a merge instruction, and block arguments become OpPhi.
import { Capability, Op, OpClass } from '../../spirv/enums.generated.ts';
import type { FunctionBuffer } from '../../spirv/instruction-buffer.ts';
import type { Id } from '../../spirv/words.ts';
import { DominatorTree } from '../../support/graph.ts';
import { MERGE } from '../dialect/control-flow.ts';
import { ARGUMENT_DECORATIONS, instructionNamed, LAYOUT } from '../dialect/instructions.ts';
import { elementsOf, entriesOf, numberOf, numbersOf } from '../ir/attributes.ts';
import type { Block, Operation, Successor } from '../ir/operation.ts';
import type { Context } from './context.ts';
import { decorate, otherAttributes } from './decorations.ts';
import { needsNoInstruction, Values } from './values.ts';

interface Incoming {
  readonly from: Block;
  readonly edge: Successor;
}

function isLoop(op: Operation | undefined): op is Operation {
  return op?.name === 'spirv.mlir.loop';
}

function isConstruct(op: Operation): boolean {
  return op.blocks.length > 0 && (op.name === 'spirv.mlir.selection' || isLoop(op));
}

/** SPIR-V wants each block after its dominator. The written order is kept where it does that. */
function inDominanceOrder(blocks: readonly Block[]): readonly Block[] {
  const indexes = new Map(blocks.map((block, index) => [block, index]));
  const tree = new DominatorTree(blocks.map((block) => block.successors.map((edge) => indexes.get(edge.block) ?? 0)));
  if (tree.parents.every((parent, index) => parent < index)) return blocks;
  return tree.preorder.map((index) => blocks[index]).concat(blocks.filter((_, index) => !tree.reaches(index)));
}

class FunctionWriter {
  private readonly context: Context;
  private readonly values: Values;
  private readonly body: FunctionBuffer;
  private readonly incoming = new Map<Block, Incoming[]>();
  /** An OpPhi takes one value from each block, so a second edge to the same place goes through a block of its own. */
  private readonly detours = new Map<Successor, Id>();
  /** For blocks that do not end under the label of their last construct's merge block, or their own. */
  private readonly lastLabels = new Map<Block, Id>();
  private label: Id = 0;

  constructor(context: Context, func: Operation, body: FunctionBuffer) {
    this.context = context;
    this.values = new Values(context, func);
    this.body = body;
  }

  write(func: Operation): void {
    const { context, values, body } = this;
    const attributes = elementsOf(func.attributes.get('arg_attrs')).map(entriesOf);
    func.typeOf<'function'>('function_type').inputs.forEach((type, index) => {
      const argument = func.blocks[0]?.arguments[index];
      const id = body.parameter(context.types.idOf(type), argument && values.idOf(argument));
      const decoration = numberOf(attributes[index]?.get('spirv.decoration'));
      if (decoration !== undefined) context.builder.decorate(id, decoration);
      decorate(context, entriesOf(attributes[index]?.get(ARGUMENT_DECORATIONS)), () => id);
    });
    if (func.blocks.length === 0) return;
    this.findEdges(func.blocks);
    for (const block of inDominanceOrder(func.blocks)) this.writeBlock(block);
  }

  private findEdges(blocks: readonly Block[]): void {
    for (const block of blocks) this.incoming.set(block, []);
    for (const from of blocks) {
      const firstEdges = new Map<Block, Successor>();
      const isSwitch = from.operations.at(-1)?.name === 'spirv.Switch';
      for (const edge of from.successors) {
        const first = firstEdges.get(edge.block);
        if (first && isSwitch && first.operands.every((value, index) => value === edge.operands[index])) continue;
        if (first) this.detours.set(edge, this.context.builder.newId());
        else firstEdges.set(edge.block, edge);
        this.incoming.get(edge.block)?.push({ from, edge });
      }
    }
  }

  private sourceLabel({ from, edge }: Incoming): Id {
    const known = this.detours.get(edge) ?? this.lastLabels.get(from);
    return known ?? this.values.labelOf(from.operations.findLast(isConstruct)?.blocks.at(-1) ?? from);
  }

  private startBlock(label: Id): void {
    this.label = label;
    this.body.label(label);
  }

  private writePhis(block: Block): void {
    const { context, values } = this;
    const incoming = this.incoming.get(block) ?? [];
    const labels = incoming.map((source) => this.sourceLabel(source));
    block.arguments.forEach((argument, index) => {
      const type = context.types.idOf(argument.type);
      const pairs = incoming.flatMap(({ edge }, source) => [values.idOf(edge.operands[index]), labels[source]]);
      this.body.valueList(pairs.length > 0 ? Op.Phi : Op.Undef, type, pairs, values.idOf(argument));
    });
  }

  /** `header` is the construct whose merge instruction belongs in this block. */
  private writeBlock(block: Block, header?: Operation): void {
    this.startBlock(this.values.labelOf(block));
    if (block.arguments.length > 0 && block !== block.region?.blocks[0]) this.writePhis(block);
    let pending = header;
    for (const op of block.operations) {
      this.context.enter(op, this.body);
      if (isLoop(pending) && isConstruct(op)) {
        // OpLoopMerge must be in the block that the back edge goes to.
        const rest = this.context.builder.newId();
        this.writeMerge(pending);
        this.body.effect(Op.Branch, rest);
        this.startBlock(rest);
        pending = undefined;
      }
      if (isConstruct(op)) this.writeConstruct(op);
      if (needsNoInstruction(op)) for (const result of op.results) this.values.idOf(result);
      else if (op.successors.length > 0) this.writeBranch(op, pending);
      else if (op.name !== MERGE) this.writeInstruction(op);
    }
  }

  private writeMerge(construct: Operation): void {
    const [continued, merge] = construct.blocks.slice(-2).map((block) => this.values.labelOf(block));
    const control = construct.number('loop_control') ?? construct.number('selection_control');
    if (isLoop(construct)) this.body.effect(Op.LoopMerge, merge, continued, control);
    else this.body.effect(Op.SelectionMerge, merge, control);
  }

  /** A loop's entry block is not written: its branch ends the block before the loop. */
  private writeConstruct(construct: Operation): void {
    const { blocks } = construct;
    const [entry, merge] = [blocks[0], blocks[blocks.length - 1]];
    const header = blocks[isLoop(construct) ? 1 : 0];
    if (entry.arguments.length > 0) construct.fail('has an entry block with arguments, which nothing gives');
    this.findEdges(blocks);
    if (header !== entry) this.lastLabels.set(entry, this.label);
    this.body.effect(Op.Branch, this.values.labelOf(header));
    this.writeBlock(header, construct);
    for (const block of inDominanceOrder(blocks))
      if (block !== entry && block !== header && block !== merge) this.writeBlock(block);
    this.writeBlock(merge);
  }

  private switchCases(op: Operation, labels: readonly Id[]): number[] {
    const { types, builder } = this.context;
    const literals = op.attribute('literals', 'dense')?.elements ?? [];
    const type = types.idOf(op.operands[0].type);
    return labels.flatMap((label, index) => [
      ...builder.registry.literalWords(type, literals[index] ?? literals[0]),
      label,
    ]);
  }

  private writeBranch(op: Operation, header: Operation | undefined): void {
    const { values, body } = this;
    if (!op.definition) op.fail('has successors, and cannot be serialized');
    const [selector] = op.operands.map((value) => values.idOf(value));
    const [first, ...others] = op.successors.map((edge) => this.detours.get(edge) ?? values.labelOf(edge.block));
    // A selection that does not choose is only a run of blocks.
    if (header && (op.name !== 'spirv.Branch' || isLoop(header))) this.writeMerge(header);
    if (op.name === 'spirv.Branch') body.effect(Op.Branch, first);
    else if (op.name === 'spirv.Switch') body.effectList(Op.Switch, [selector, first, ...this.switchCases(op, others)]);
    else
      body.effectList(Op.BranchConditional, [
        selector,
        first,
        ...others,
        ...numbersOf(op.attributes.get('branch_weights')),
      ]);
    for (const edge of op.successors) {
      const detour = this.detours.get(edge);
      if (detour === undefined) continue;
      this.startBlock(detour);
      body.effect(Op.Branch, values.labelOf(edge.block));
    }
  }

  private writeInstruction(op: Operation): void {
    const { context, values, body } = this;
    const { entry, set } = instructionNamed(op.name) ?? op.fail('is not a SPIR-V instruction');
    const hasResult = set !== undefined || entry.hasResultType;
    if (op.regions.length > 0 || op.results.length > Number(hasResult))
      op.fail('has more results or regions than its instruction');
    const operands = values.operandsOf(op);
    if (!hasResult) {
      body.effectList(entry.value, operands);
      return;
    }
    if (entry.class === OpClass.Atomic && /^[su]?i64$/.test(op.result?.type.key))
      context.builder.needs.requireCapability(Capability.Int64Atomics, 'a 64-bit atomic');
    const type = context.types.idOfResult(op.results.map((value) => value.type));
    const id = op.results.length > 0 ? values.idOf(op.result) : context.builder.newId();
    if (set) body.extended(context.builder.importSet(set.name), entry.value, type, operands.map(Number), id);
    else if (entry.value === Op.Variable) body.variable(type, operands[1] as Id | undefined, id);
    else body.valueList(entry.value, type, operands.map(Number), id);
    if (op.attributes.size > 0)
      decorate(context, otherAttributes(op, op.definition?.attributes.map(({ name }) => name) ?? [LAYOUT]), () => id);
  }
}

export function writeFunction(context: Context, func: Operation): void {
  const { builder, types } = context;
  const id = context.idOfSymbol(func);
  const type = func.typeOf<'function'>('function_type');
  const body = builder.beginFunction(
    id,
    types.idOfResult(type.results),
    types.idOf(type),
    func.number('function_control'),
  );
  new FunctionWriter(context, func, body).write(func);
  builder.endFunction(body);
}
