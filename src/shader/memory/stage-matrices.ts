// NVIDIA's driver loads a cooperative matrix from a buffer one half at a time, and from local memory with a single
// instruction. So each lane copies 16 bytes of the matrix to local memory, and the sub-group loads it from there.
import { Effect, effectsOf, mayChangeMemory } from '../../analysis/effects.ts';
import { memoryOf, objectOf } from '../../analysis/objects.ts';
import { Builder } from '../../ir/builder.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { Block } from '../../ir/module.ts';
import { CORE_INSTRUCTIONS, isTerminator, Opcode } from '../../ir/opcode.ts';
import { someInstruction } from '../../ir/rewrite.ts';
import { AddressSpace, addressSpaceOf, scalarBits, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { WARP_SIZE } from '../../ir/warp.ts';
import { BuiltIn, MemorySemantics, Op, Scope } from '../../spirv/enums.generated.ts';
import { Prologue } from '../builtins/prologue.ts';
import { addLocalArray } from '../builtins/work-groups.ts';
import type { Kernel, ShaderModule } from '../shader-module.ts';

/** Of the one shape that is staged. Two lanes copy each of its lines. */
const SIDE = 16;
const HALF_BYTES = 2;
const SHARE_BYTES = (SIDE * SIDE * HALF_BYTES) / WARP_SIZE;

function loadsFromBuffer({ op, subop, type, operands }: Instruction): boolean {
  if (op !== Opcode.Spirv || subop !== Op.CooperativeMatrixLoadKHR || type.kind !== 'target') return false;
  const [, rows, columns] = type.literals;
  const fits = scalarBits(type.types[0]) === 8 * HALF_BYTES && rows === SIDE && columns === SIDE;
  return fits && memoryOf(objectOf(operands[0]), true) === AddressSpace.Global;
}

function namesLocalMemory({ operands }: Instruction): boolean {
  return operands.some(({ type }) => type.kind === 'pointer' && addressSpaceOf(type) === AddressSpace.Local);
}

class Stager {
  private readonly share: Type;
  private readonly lane: Value;
  private readonly tile: Value;
  private readonly ownShare: Value;
  /** The reads of the buffer go here, with whatever can go before them, so that they are all under way at once. */
  private readonly early: Builder;
  private readonly late: Builder;
  private readonly lateValues = new Set<Value>();

  constructor(program: ShaderModule, kernel: Kernel, prologue: Builder) {
    const { types } = program.module;
    const read = (builtIn: BuiltIn): Value => prologue.emit(Opcode.BuiltIn, types.i32, [], builtIn);
    this.share = types.vector(types.i32, SHARE_BYTES / 4);
    const tiles = addLocalArray(program, kernel, this.share);
    tiles.align = SHARE_BYTES;
    this.lane = read(BuiltIn.SubgroupLocalInvocationId);
    this.tile = prologue.gep(this.share, tiles, [prologue.mul(read(BuiltIn.SubgroupId), WARP_SIZE)]);
    this.ownShare = prologue.gep(this.share, this.tile, [this.lane]);
    this.early = new Builder(program.module, kernel.fn);
    this.late = new Builder(program.module, kernel.fn);
    this.late.block = new Block();
  }

  stageIn(block: Block): void {
    const { instructions } = block;
    block.instructions = [];
    this.early.block = block;
    for (const instruction of instructions) {
      const needsLate = instruction.operands.some((operand) => this.lateValues.has(operand));
      if (loadsFromBuffer(instruction)) {
        if (needsLate) this.flush();
        this.stage(instruction);
      } else if (mayChangeMemory(instruction) || isTerminator(instruction.op)) {
        this.flush();
        block.instructions.push(instruction);
      } else if (needsLate || (this.lateValues.size > 0 && effectsOf(instruction) !== Effect.None)) {
        this.delay(instruction);
      } else block.instructions.push(instruction);
    }
  }

  private stage(load: Instruction): void {
    const { early, late, lane } = this;
    const [pointer, layout, stride] = load.operands;
    early.origin = late.origin = load;
    const line = early.gep(early.types.i16, pointer, [early.mul(early.lshr(lane, 1), stride)]);
    const share = early.load(this.share, early.gep(this.share, line, [early.and(lane, 1)]), SHARE_BYTES);
    this.synchronize();
    late.store(share, this.ownShare, SHARE_BYTES);
    this.synchronize();
    load.operands.splice(0, 3, this.tile, layout, late.constants.i32(SIDE));
    this.delay(load);
  }

  private synchronize(): void {
    const semantics = MemorySemantics.AcquireRelease | MemorySemantics.WorkgroupMemory;
    this.late.spirv(Op.ControlBarrier, this.late.types.void, [Scope.Subgroup, Scope.Subgroup, semantics]);
  }

  private delay(instruction: Instruction): void {
    this.late.block.instructions.push(instruction);
    this.lateValues.add(instruction);
  }

  private flush(): void {
    for (const instruction of this.late.block.instructions.splice(0)) this.early.block.instructions.push(instruction);
    this.lateValues.clear();
  }
}

/** A kernel with local memory of its own is left alone, since it may have none to spare. */
export function stageMatrices(program: ShaderModule, kernel: Kernel): void {
  const { fn } = kernel;
  if (!program.environment.isNvidia || fn.requires.subGroupSize !== WARP_SIZE) return;
  if (!someInstruction(fn, loadsFromBuffer, CORE_INSTRUCTIONS) || someInstruction(fn, namesLocalMemory)) return;
  const prologue = new Prologue(program.module, fn);
  const stager = new Stager(program, kernel, prologue.builder);
  for (const block of fn.blocks) stager.stageIn(block);
  prologue.finish();
}
