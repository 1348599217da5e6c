// What an instruction does besides giving its result. Every pass that drops, moves or merges code asks here.
import { calledFunction, type Instruction } from '../ir/instruction.ts';
import { byOpcode, Flag, isDivision, isTerminator, Opcode } from '../ir/opcode.ts';
import type { Value } from '../ir/value.ts';
import { Op, OpClass, OpenClStd } from '../spirv/enums.generated.ts';
import { INSTRUCTIONS, OPENCL_STD } from '../spirv/grammar.ts';

export enum Effect {
  None = 0,
  /** Its result depends on memory, or on other state that may change. */
  Reads = 1 << 0,
  Writes = 1 << 1,
  /** Other work-items or the host can tell when and how often it runs. */
  Observable = 1 << 2,
  /** It is undefined for some operands, so it may run only where it would have run. */
  MayFault = 1 << 3,
  /** Its place matters, or each run of it is a thing of its own: a phi, an alloca, a freeze. */
  Pinned = 1 << 4,
  Any = Reads | Writes | Observable | MayFault | Pinned,
}

type Rule = Effect | ((instruction: Instruction) => Effect);

function ofAccess(effect: Effect): Rule {
  return ({ atomic, flags }) => (atomic || flags & Flag.Volatile ? Effect.Any : effect | Effect.MayFault);
}

function ofCall(call: Instruction): Effect {
  const callee = calledFunction(call);
  const has = (name: string): boolean => callee?.attributes.has(name) || call.attributes?.function.has(name) === true;
  if (!callee || !has('willreturn') || has('convergent')) return Effect.Any;
  if (has('readnone')) return Effect.MayFault;
  return has('readonly') ? Effect.Reads | Effect.MayFault : Effect.Any;
}

function isPointer({ type }: Value): boolean {
  return type.kind === 'pointer';
}

/** A builtin may write through any pointer that it gets. */
function ofExtended({ op, subop, type, operands }: Instruction): Effect {
  if (type.kind === 'void' || (op === Opcode.OpenClStd && subop === OpenClStd.printf)) return Effect.Any;
  if (!operands.some(isPointer)) return Effect.None;
  return op === Opcode.OpenClStd && OPENCL_STD.nameOf(subop).startsWith('vload')
    ? Effect.Reads | Effect.MayFault
    : Effect.Any;
}

const BY_CLASS: ReadonlyMap<OpClass | undefined, Effect> = new Map([
  [OpClass.Composite, Effect.None],
  [OpClass.Conversion, Effect.None],
  [OpClass.RelationalAndLogical, Effect.None],
  [OpClass.Bit, Effect.None],
  [OpClass.ConstantCreation, Effect.None],
  // Divisions and the operations of cooperative matrices are among these.
  [OpClass.Arithmetic, Effect.MayFault],
  [OpClass.Image, Effect.Reads | Effect.MayFault],
]);

function ofCore({ subop, type, operands }: Instruction): Effect {
  if (type.kind === 'void' || operands.some(isPointer)) return Effect.Any;
  // SPIR-V wants a sampled image in the block that uses it, and a matrix is the whole sub-group's.
  const isPinned = subop === Op.SampledImage || (type.kind === 'target' && type.name.includes('Matrix'));
  return (BY_CLASS.get(INSTRUCTIONS.get(subop)?.class) ?? Effect.Any) | (isPinned ? Effect.Pinned : Effect.None);
}

function ofDivision({ operands: [, divisor] }: Instruction): Effect {
  return divisor.kind === 'int' && divisor.signed !== 0 && divisor.signed !== -1 ? Effect.None : Effect.MayFault;
}

const RULES: Partial<Record<Opcode, Rule>> = {
  [Opcode.Phi]: Effect.Pinned,
  [Opcode.Freeze]: Effect.Pinned,
  [Opcode.Alloca]: Effect.Pinned,
  [Opcode.Load]: ofAccess(Effect.Reads),
  [Opcode.Store]: ofAccess(Effect.Writes),
  [Opcode.Fence]: Effect.Any,
  [Opcode.CmpXchg]: Effect.Any,
  [Opcode.AtomicRmw]: Effect.Any,
  [Opcode.Call]: ofCall,
  [Opcode.VaArg]: Effect.Any,
  [Opcode.LandingPad]: Effect.Any,
  [Opcode.Spirv]: ofCore,
  [Opcode.OpenClStd]: ofExtended,
  [Opcode.GlslStd]: ofExtended,
  [Opcode.Warp]: Effect.Any,
};

const TABLE = byOpcode<Rule>(
  (op) => RULES[op] ?? (isTerminator(op) ? Effect.Any : isDivision(op) ? ofDivision : Effect.None),
);

export function effectsOf(instruction: Instruction): Effect {
  const rule = TABLE[instruction.op];
  return typeof rule === 'number' ? rule : rule(instruction);
}

/** Whether it must run even if nothing uses its result. */
export function mustStay(instruction: Instruction): boolean {
  return (effectsOf(instruction) & (Effect.Writes | Effect.Observable)) !== 0;
}

/** Whether a load after it may see something else than one before it. A uniform load is a barrier too. */
export function mayChangeMemory(instruction: Instruction): boolean {
  if (isTerminator(instruction.op)) return false;
  return (effectsOf(instruction) & Effect.Writes) !== 0 || (instruction.flags & Flag.Uniform) !== 0;
}
