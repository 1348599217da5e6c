// Blocks, phis and terminators. Kernel modules need no structure, so the graph is written as it is.
// Requires ordered blocks.
import type { Instruction } from '../../ir/instruction.ts';
import type { Block } from '../../ir/module.ts';
import { isTerminator, Opcode } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { isBool } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { Op } from '../../spirv/enums.generated.ts';
import type { Id } from '../../spirv/words.ts';
import { filled } from '../../support/arrays.ts';
import type { OpenClFunctionEmitter } from './emit-function.ts';
import { findLoopHints, type LoopHint } from './loop-hints.ts';
import { isAbort } from './prepare/aborts.ts';
import { INEXPRESSIBLE } from './refusals.ts';

/** A pointer that a phi takes as another type. The cast stands at the end of the block that it comes from. */
interface EdgeCast {
  readonly value: Value;
  readonly type: Id;
  readonly id: Id;
}

export function emitBlocks(emitter: OpenClFunctionEmitter): void {
  new BlockWriter(emitter).writeAll();
}

class BlockWriter {
  private readonly emitter: OpenClFunctionEmitter;
  private readonly labels: Id[];
  private readonly edgeCasts = new Map<Block, EdgeCast[]>();
  private readonly pointerPhis = new Map<Instruction, Id[]>();
  private readonly loopHints: Map<Block, LoopHint>;
  private readonly spareMerges: Id[] = [];

  constructor(emitter: OpenClFunctionEmitter) {
    this.emitter = emitter;
    this.labels = emitter.labelBlocks();
    this.loopHints = findLoopHints(emitter.owner, emitter.fn);
  }

  writeAll(): void {
    const { fn, body } = this.emitter;
    for (const { instructions } of fn.blocks) {
      for (let index = 0; instructions[index].op === Opcode.Phi; index++) {
        if (instructions[index].type.kind === 'pointer') this.attemptCasts(instructions[index]);
      }
    }
    for (const block of fn.blocks) this.writeBlock(block);
    for (const label of this.spareMerges) {
      body.label(label);
      body.effect(Op.Unreachable);
    }
  }

  private attemptCasts(phi: Instruction): void {
    this.emitter.owner.attempt(this.emitter.fn, () => this.planCasts(phi), phi);
  }

  private planCasts(phi: Instruction): void {
    const { emitter } = this;
    const type = emitter.typeOf(phi);
    const ids = phi.operands.map((value, index) => {
      const isFill = value.kind === 'null' || value.kind === 'undef' || value.kind === 'poison';
      if (isFill || emitter.typeOf(value) === type) return emitter.idAs(value, type);
      const casts = this.edgeCasts.get(phi.targets[index]) ?? [];
      const id = emitter.owner.builder.newId();
      casts.push({ value, type, id });
      this.edgeCasts.set(phi.targets[index], casts);
      return id;
    });
    this.pointerPhis.set(phi, ids);
  }

  private writeBlock(block: Block): void {
    const { emitter } = this;
    const { instructions } = block;
    emitter.label(this.labels[block.id]);
    if (block.name) emitter.owner.builder.name(this.labels[block.id], block.name);
    for (let index = 0; index < instructions.length; index++) {
      const instruction = instructions[index];
      if (instruction.op === Opcode.Phi || isTerminator(instruction.op)) this.writeFlow(instruction, block);
      else emitter.emit(instruction);
      if (isAbort(instruction)) return;
    }
  }

  private writeFlow(instruction: Instruction, block: Block): void {
    try {
      if (instruction.op === Opcode.Phi) this.writePhi(instruction);
      else this.writeTerminator(block);
    } catch (error) {
      this.emitter.owner.report(error, this.emitter.fn, instruction);
    }
  }

  private writePhi(phi: Instruction): void {
    const { emitter } = this;
    const planned = phi.type.kind === 'pointer' ? this.pointerPhis.get(phi) : undefined;
    const operands = filled(2 * phi.operands.length, 0);
    for (let index = 0; index < phi.operands.length; index++) {
      operands[2 * index] = planned ? planned[index] : emitter.id(phi.operands[index]);
      operands[2 * index + 1] = this.labels[phi.targets[index].id];
    }
    const id = emitter.defineList(phi, Op.Phi, operands);
    if (phi.name) emitter.owner.builder.name(id, phi.name);
  }

  private writeTerminator(block: Block): void {
    const { emitter, labels } = this;
    const { body, owner, fn } = emitter;
    const { terminator } = block;
    const { op, operands, targets } = terminator;
    emitter.markLine(terminator);
    if (this.edgeCasts.size > 0) this.writeEdgeCasts(block);
    if (op === Opcode.Br || op === Opcode.CondBr) {
      if (this.loopHints.size > 0) this.writeLoopHint(block);
      if (op === Opcode.Br || targets[0] === targets[1]) body.effect(Op.Branch, labels[targets[0].id]);
      else body.effect(Op.BranchConditional, emitter.id(operands[0]), labels[targets[0].id], labels[targets[1].id]);
    } else if (op === Opcode.Ret) {
      if (operands.length === 0) body.effect(Op.Return);
      else body.effect(Op.ReturnValue, emitter.idAs(operands[0], owner.resultType(fn)));
    } else if (op === Opcode.Switch) this.writeSwitch(terminator);
    else if (op === Opcode.Unreachable) body.effect(Op.Unreachable);
    else unsupported(INEXPRESSIBLE[op] ?? 'the block has no terminator');
  }

  private writeEdgeCasts(block: Block): void {
    for (const cast of this.edgeCasts.get(block) ?? []) this.writeEdgeCast(cast);
  }

  private writeEdgeCast({ value, type, id }: EdgeCast): void {
    const { body, owner } = this.emitter;
    owner.spaces.cast(this.emitter.id(value), this.emitter.typeOf(value), type, (op, stepType, operand) =>
      stepType === type ? body.valueAs(id, op, type, operand) : body.value(op, stepType, operand),
    );
  }

  private writeLoopHint(header: Block): void {
    const hint = this.loopHints.get(header);
    if (!hint) return;
    const { body, owner } = this.emitter;
    const merge = hint.exit ? this.labels[hint.exit.id] : owner.builder.newId();
    if (!hint.exit) this.spareMerges.push(merge);
    body.effectList(Op.LoopMerge, [merge, this.labels[hint.latch.id], ...hint.control]);
  }

  private writeSwitch({ operands, targets }: Instruction): void {
    const { emitter, labels } = this;
    const { registry } = emitter.owner;
    let type = emitter.typeOf(operands[0]);
    let selector = emitter.id(operands[0]);
    if (isBool(operands[0].type)) {
      type = registry.intType(32);
      selector = emitter.body.value(Op.Select, type, selector, registry.u32(1), registry.u32(0));
    }
    const words = [selector, labels[targets[0].id]];
    for (let index = 1; index < operands.length; index++) {
      const value = operands[index];
      words.push(...registry.literalWords(type, value.kind === 'int' ? value.value : 0), labels[targets[index].id]);
    }
    emitter.body.effectList(Op.Switch, words);
  }
}
