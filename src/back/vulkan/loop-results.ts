// SwiftShader runs a loop until its last lane leaves, and each further round overwrites what the other lanes loaded
// or got from a ballot. So a loop's results wait in memory: in an array whose index its optimizer cannot know, since
// it would turn a plain variable back into a value.
import { LoopNest } from '../../analysis/loop-nest.ts';
import type { Loop } from '../../analysis/loops.ts';
import { workGroupInputs } from '../../analysis/uniform-inputs.ts';
import { Uniformity } from '../../analysis/uniformity.ts';
import type { Builder } from '../../ir/builder.ts';
import { numberBlocks } from '../../ir/cfg.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Block, IrFunction, Module } from '../../ir/module.ts';
import { Opcode, Predicate } from '../../ir/opcode.ts';
import { applyReplacements, forEachInstruction } from '../../ir/rewrite.ts';
import type { Value } from '../../ir/value.ts';
import type { Pass } from '../../pipeline/pass.ts';
import { Prologue } from '../../shader/builtins/prologue.ts';
import { BuiltIn, Capability } from '../../spirv/enums.generated.ts';
import { listOf } from '../../support/arrays.ts';

/** Finds the values that lanes read after they have left, at different times, the loop that made them. */
class LoopResults {
  private readonly fn: IrFunction;
  private readonly nest: LoopNest;
  /** What a lane that has left would not compute again, with the id of its block. */
  private readonly fleeting = new Map<Value, number>();
  private readonly together = new Map<Loop, boolean>();
  private uniformity: Uniformity | undefined;

  constructor(fn: IrFunction) {
    numberBlocks(fn);
    this.fn = fn;
    this.nest = new LoopNest(fn.blocks.map(({ successors }) => successors.map(({ id }) => id)));
    forEachInstruction(fn, (instruction, { id }) => {
      const { op, type, operands } = instruction;
      if (this.nest.around(id).length === 0 || type.kind === 'pointer' || type.kind === 'target') return;
      const isFleeting = op === Opcode.Load || op === Opcode.Spirv || operands.some((each) => this.fleeting.has(each));
      if (isFleeting) this.fleeting.set(instruction, id);
    });
  }

  isLostAt(value: Value, { id }: Block): boolean {
    const home = this.fleeting.get(value);
    return (
      home !== undefined &&
      this.nest.around(home).some((loop) => !this.nest.holds(loop, id) && !this.isLeftTogether(loop))
    );
  }

  /** Its one way out is at its one way back, on a condition that is the same for all. */
  private isLeftTogether(loop: Loop): boolean {
    const { fn, nest, together } = this;
    if (!fn.isKernel || together.has(loop)) return together.get(loop) ?? false;
    const endsRound = ({ successors }: Block): boolean =>
      successors.some(({ id }) => !nest.holds(loop, id) || loop.entries.includes(id));
    const ends = nest
      .blocksOf(loop)
      .map((id) => fn.blocks[id])
      .filter(endsRound);
    this.uniformity ??= new Uniformity(fn, workGroupInputs(fn));
    const [condition] = ends[0].terminator.operands;
    together.set(loop, ends.length === 1 && (!condition || this.uniformity.isUniform(condition)));
    return together.get(loop) as boolean;
  }
}

/** A place for each value, in which it is stored where it is made. */
class Shelf {
  private readonly builder: Builder;
  private readonly zero: Value;
  private readonly arrays = new Map<Value, Instruction>();

  constructor(module: Module, fn: IrFunction, values: readonly Value[]) {
    const prologue = new Prologue(module, fn);
    const { builder } = prologue;
    const { types } = module;
    const groups = builder.emit(Opcode.BuiltIn, types.vector(types.i32, 3), listOf(), BuiltIn.NumWorkgroups);
    this.zero = builder.resize(builder.compare(Predicate.Eq, builder.extract(groups, 0), 0), types.i32);
    prologue.finish();
    for (const value of values) this.arrays.set(value, builder.alloca(types.array(value.type, 2)));
    this.builder = builder;
  }

  /** Gives the builder, which then appends to the emptied block. */
  refill(block: Block): Builder {
    block.instructions = listOf();
    this.builder.block = block;
    return this.builder;
  }

  put(key: Value, value: Value): void {
    this.builder.store(value, this.slotOf(key));
  }

  take(key: Value): Value {
    return this.builder.load(key.type, this.slotOf(key));
  }

  private slotOf(key: Value): Value {
    return this.builder.gep(key.type, this.arrays.get(key) as Value, [this.zero]);
  }
}

function shelveResults(module: Module, fn: IrFunction): void {
  const results = new LoopResults(fn);
  const lost = new Set<Value>();
  /** Those that take a lost value. Each is replaced by a place that its predecessors store to. */
  const phis = new Set<Instruction>();
  forEachInstruction(fn, (instruction, block) => {
    const { op, operands, targets } = instruction;
    for (const [index, operand] of operands.entries()) {
      if (op === Opcode.Phi && results.isLostAt(operand, block)) phis.add(instruction);
      if (results.isLostAt(operand, op === Opcode.Phi ? targets[index] : block)) lost.add(operand);
    }
  });
  if (lost.size + phis.size === 0) return;
  // A phi needs a second place if it is lost too, since the next round's store would replace its value.
  const inlets = new Map([...phis].map((phi) => [phi, phi.copy(phi.type, listOf())]));
  const shelf = new Shelf(module, fn, [...lost, ...inlets.values()]);
  const at = (block: Block, value: Value): Value => (results.isLostAt(value, block) ? shelf.take(value) : value);
  const phisOf = new Map(fn.blocks.map((block) => [block, block.instructions.filter(({ op }) => op === Opcode.Phi)]));
  for (const block of fn.blocks) {
    const own = phisOf.get(block) as Instruction[];
    const body = block.instructions.slice(own.length, -1);
    const { terminator } = block;
    const builder = shelf.refill(block);
    block.instructions.push(...own);
    for (const phi of own) if (phis.has(phi)) phi.replacement = shelf.take(inlets.get(phi) as Value);
    for (const phi of own) if (lost.has(phi)) shelf.put(phi, phi);
    const place = (instruction: Instruction): void => {
      for (const [index, operand] of instruction.operands.entries()) instruction.operands[index] = at(block, operand);
      builder.block.instructions.push(instruction);
      if (lost.has(instruction)) shelf.put(instruction, instruction);
    };
    for (const instruction of body) place(instruction);
    for (const phi of [...new Set(terminator.targets)].flatMap((target) => phisOf.get(target) ?? [])) {
      const value = at(block, phi.operands[phi.targets.indexOf(block)]);
      if (phis.has(phi)) shelf.put(inlets.get(phi) as Value, value);
      else for (const [index, from] of phi.targets.entries()) if (from === block) phi.operands[index] = value;
    }
    place(terminator);
  }
  applyReplacements(fn);
}

export const shelveLoopResults: Pass = {
  name: 'shelve-loop-results',
  requires: ['legalize-integers'],
  guarantees: 'For a target that may be SwiftShader, what lanes take out of a loop at different times is in memory.',
  start({ module, environment }) {
    const mayBeCpu = environment.deviceType === 'cpu' || environment.deviceType === 'unknown';
    return mayBeCpu && !environment.allowsCapability(Capability.Int64) ? (fn) => shelveResults(module, fn) : undefined;
  },
};
