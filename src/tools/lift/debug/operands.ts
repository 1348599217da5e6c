// Reads the operands of one debug instruction in order. What is missing, or is not what it should be, is read as nothing.
import { type DebugOp, NON_SEMANTIC_SET, OPENCL_SET } from '../../../back/spirv/debug/codes.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import type { SpirvModule } from '../../../spirv/module.ts';
import type { Id } from '../../../spirv/words.ts';

/** The Khronos translator's first set has the OpenCL one's operands. */
const SETS: readonly string[] = [OPENCL_SET, NON_SEMANTIC_SET, 'SPIRV.debug'];

export function hasDebugSet({ extendedSets }: SpirvModule): boolean {
  return [...extendedSets.values()].some(({ name }) => SETS.includes(name));
}

export class DebugOperands {
  readonly id: Id;
  readonly op: DebugOp;
  readonly isNonSemantic: boolean;
  private readonly spirv: SpirvModule;
  private readonly end: number;
  private next: number;

  private constructor(spirv: SpirvModule, at: number, set: string) {
    this.spirv = spirv;
    this.id = spirv.words[at + 2];
    this.op = spirv.words[at + 4];
    this.isNonSemantic = set === NON_SEMANTIC_SET;
    this.next = at + 5;
    this.end = spirv.end(at);
  }

  /** Undefined for any other instruction. */
  static at(spirv: SpirvModule, at: number): DebugOperands | undefined {
    const op = spirv.opcode(at);
    if (op !== Op.ExtInst && op !== Op.ExtInstWithForwardRefsKHR) return undefined;
    const set = spirv.extendedSets.get(spirv.words[at + 3])?.name ?? '';
    return SETS.includes(set) ? new DebugOperands(spirv, at, set) : undefined;
  }

  get remaining(): number {
    return Math.max(this.end - this.next, 0);
  }

  word(): number {
    return this.next < this.end ? this.spirv.words[this.next++] : 0;
  }

  /** A literal in the OpenCL set. */
  number(): number {
    return this.isNonSemantic ? this.size() : this.word();
  }

  /** An OpConstant in both sets. */
  size(): number {
    return Math.min(Number(this.constant() ?? 0), Number.MAX_SAFE_INTEGER);
  }

  constant(isSigned = false, id = this.word()): bigint | undefined {
    const { spirv } = this;
    const op = spirv.opcodeOf(id);
    if (op === Op.ConstantNull || op === Op.ConstantFalse || op === Op.ConstantTrue)
      return BigInt(op === Op.ConstantTrue);
    if (op !== Op.Constant || spirv.opcodeOf(spirv.typeOf(id)) !== Op.TypeInt) return undefined;
    const [low, high = 0] = spirv.operands(spirv.definition(id));
    const [width] = spirv.operands(spirv.definition(spirv.typeOf(id)));
    return (isSigned ? BigInt.asIntN : BigInt.asUintN)(Math.min(width, 64), (BigInt(high) << 32n) | BigInt(low));
  }

  text(): string | undefined {
    const { spirv } = this;
    const id = this.word();
    return (spirv.opcodeOf(id) === Op.String && spirv.string(spirv.definition(id) + 2)) || undefined;
  }

  /** The instruction that the operand names. */
  nested(): DebugOperands | undefined {
    return DebugOperands.at(this.spirv, this.spirv.definition(this.word()));
  }

  rest<T>(read: () => T): T[] {
    const items: T[] = [];
    while (this.remaining > 0) items.push(read());
    return items;
  }
}
