// Variables, loads, stores, atomics and barriers.
// The runtime edits accesses to buffers in the text, and relies on their forms: see runtime/webgpu/shader-text.ts.
import { unsignedOf } from '../../ir/constant.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { Flag } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { type ArrayType, addressSpaceOf, laneCount, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { ShaderSpace } from '../../shader/shader-module.ts';
import { MemorySemantics, Op, Scope } from '../../spirv/enums.generated.ts';
import { tabulated } from '../../support/arrays.ts';
import { asSigned } from './arithmetic.ts';
import { membersOf } from './composites.ts';
import { call, construct, type Expression, infix, named, prefix, reinterpret, unsigned } from './expression.ts';
import { variableOf } from './flow-facts.ts';
import type { FunctionWriter, Write } from './function-writer.ts';
import { isBuffer, isTable } from './resources.ts';
import { scalarName, shapedName } from './types.ts';

const BUFFER_MEMORY = MemorySemantics.UniformMemory | MemorySemantics.CrossWorkgroupMemory;
/** Dawn's. WGSL promises only 8,192. */
const LARGEST_PRIVATE_BYTES = 65_536;

/** What a pointer names. */
interface Place {
  /** The type that it is declared with, or `atomic`. */
  readonly stored: string;
  /** One, but for a vector in atomic words. */
  readonly references: readonly Expression[];
}

/** Without brackets, and without a constant that WGSL would refuse as out of bounds. */
function indexOf(writer: FunctionWriter, variable: Value, index: Value): Expression {
  const expression = writer.value(index);
  const array = (
    variable.kind === 'variable' ? variable.valueType : (variable as Instruction).elementType
  ) as ArrayType;
  // An element of a table would be a constant itself.
  const length = isBuffer(variable) ? 2 ** 26 : isTable(variable) ? 0 : array.length;
  const isSafe = !expression.isConstant || (index.kind === 'int' && unsignedOf(index) < length);
  return isSafe && !expression.text.includes('[') ? expression : writer.bind(expression);
}

function placeOf(writer: FunctionWriter, pointer: Value, type: Type): Place {
  const variable = variableOf(pointer);
  const plain = writer.owner.typeName(type);
  const { name, stored } =
    variable.kind === 'variable'
      ? writer.resources.array(variable)
      : { name: writer.value(variable).text, stored: plain };
  if (variable === pointer) return { stored, references: [named(name)] };
  const element = ({ text }: Expression): Expression => ({ text: `${name}[${text}]`, form: 'primary' });
  const index = indexOf(writer, variable, (pointer as Instruction).operands[1]);
  if (stored !== 'atomic' || laneCount(type) === 1) return { stored, references: [element(index)] };
  const first = writer.bind(infix(writer.bind(index), '*', unsigned(writer.owner.module.layout.sizeOf(type) / 4)));
  return { stored, references: tabulated(laneCount(type), (lane) => element(infix(first, '+', unsigned(lane)))) };
}

export const writeAlloca: Write = (writer, { name, elementType }) => {
  const bytes = writer.owner.module.layout.sizeOf(elementType as Type);
  if (bytes > LARGEST_PRIVATE_BYTES)
    unsupported(`a private array of ${bytes} bytes is over WebGPU's limit of ${LARGEST_PRIVATE_BYTES}; use a buffer`);
  const variable = named(writer.addName(name));
  writer.line(`var ${variable.text}: ${writer.owner.typeName(elementType as Type)};`);
  return variable;
};

export const writeLoad: Write = (writer, load) => {
  const { type, operands, flags } = load;
  const variable = variableOf(operands[0]);
  // An image's users name its variable.
  if (type.kind === 'target') return undefined;
  if (variable.kind === 'variable' && addressSpaceOf(variable.type) === ShaderSpace.Uniform) {
    return writer.resources.argumentBlock(variable).word((operands[0] as Instruction).operands[1]);
  }
  const { stored, references } = placeOf(writer, operands[0], type);
  const name = writer.owner.typeName(type);
  if (flags & Flag.Uniform) return writer.perform(load, call('workgroupUniformLoad', prefix('&', references[0])));
  writer.read(variable);
  const isTableOfHalfBits = stored !== name && scalarName(type) === 'f16';
  if (isTableOfHalfBits) return call(name, reinterpret(references[0], stored, shapedName(type, 'f32')));
  if (stored !== 'atomic') return reinterpret(references[0], stored, name);
  const words = references.map((reference) => call('atomicLoad', prefix('&', reference)));
  const bits = shapedName(type, 'u32');
  return writer.perform(load, reinterpret(words.length > 1 ? construct(bits, words) : words[0], bits, name));
};

export const writeStore: Write = (writer, { operands: [value, pointer] }) => {
  const variable = variableOf(pointer);
  const { stored, references } = placeOf(writer, pointer, value.type);
  const expression = writer.value(value);
  // One buffer may be bound twice.
  writer.settleReads((read) => read === variable || (isBuffer(read) && isBuffer(variable)));
  if (stored !== 'atomic') {
    if (references[0].text !== expression.text) writer.line(`${references[0].text} = ${expression.text};`);
    return undefined;
  }
  for (const [lane, member] of membersOf(writer, expression, value.type).entries()) {
    const word = reinterpret(member, scalarName(value.type), 'u32');
    writer.line(`${call('atomicStore', prefix('&', references[lane]), word).text};`);
  }
  return undefined;
};

function atomicPointer(writer: FunctionWriter, { operands, type }: Instruction): Expression {
  if (type.kind !== 'void' && scalarName(type) !== 'u32') unsupported('WGSL has atomics only for 32-bit integers');
  return prefix('&', placeOf(writer, operands[0], writer.owner.module.types.i32).references[0]);
}

function atomic(name: string, fixed?: Expression): Write {
  return (writer, instruction) => {
    const values = fixed ? [fixed] : instruction.operands.slice(3).map((operand) => writer.value(operand));
    return writer.perform(instruction, call(name, atomicPointer(writer, instruction), ...values));
  };
}

/** Tries until `wanted(old)` is stored, or `isSettled(old)` says that nothing needs to be. */
function exchangeLoop(
  writer: FunctionWriter,
  instruction: Instruction,
  pointer: Expression,
  wanted: Expression,
  isSettled: (old: Expression) => Expression,
  expected?: Expression,
): Expression {
  writer.settleReads();
  const old = writer.bind(expected ?? call('atomicLoad', pointer), instruction.name || 'old', 'var');
  const result = writer.addName('result');
  writer.line(`while ${prefix('!', isSettled(old)).text} {`);
  writer.line(`  let ${result} = ${call('atomicCompareExchangeWeak', pointer, old, wanted).text};`);
  writer.line(`  if ${result}.exchanged { break; }`);
  writer.line(`  ${old.text} = ${result}.old_value;`);
  writer.line('}');
  return old;
}

/** WGSL's own may fail for no reason. */
const writeCompareExchange: Write = (writer, instruction) => {
  const [wanted, expected] = instruction.operands.slice(4).map((operand) => writer.bind(writer.value(operand)));
  const pointer = writer.bind(atomicPointer(writer, instruction), 'cell');
  return exchangeLoop(writer, instruction, pointer, wanted, (old) => infix(old, '!=', expected), expected);
};

/** The words are declared unsigned. */
function signedExtreme(keeps: '<=' | '>='): Write {
  return (writer, instruction) => {
    const { type, operands } = instruction;
    const value = writer.bind(writer.value(operands[3]));
    const pointer = writer.bind(atomicPointer(writer, instruction), 'cell');
    return exchangeLoop(writer, instruction, pointer, value, (old) =>
      infix(asSigned(old, type), keeps, asSigned(value, type)),
    );
  };
}

/** Each of WGSL's barriers also waits for the group, so one for memory that nothing has written yet is left out. */
const writeBarrier: Write = (writer, barrier) => {
  const [scope, , semantics] = barrier.operands;
  if (scope.kind === 'int' && scope.signed === Scope.Subgroup) unsupported('WGSL has no barrier for a sub-group');
  const { firstBufferWrite, firstImageWrite, hasLocalMemory } = writer.resources;
  const bits = semantics.kind === 'int' ? semantics.signed : -1;
  const latest = writer.facts.latestBefore(barrier);
  const ordersBuffers = bits & BUFFER_MEMORY && firstBufferWrite < latest;
  const ordersImages = bits & MemorySemantics.ImageMemory && firstImageWrite < latest;
  const ordersLocal = bits & MemorySemantics.WorkgroupMemory && hasLocalMemory;
  writer.settleReads();
  if (ordersBuffers) writer.line('storageBarrier();');
  if (ordersImages) writer.line('textureBarrier();');
  if (ordersLocal || !(ordersBuffers || ordersImages)) writer.line('workgroupBarrier();');
  return undefined;
};

export const SYNCHRONIZATION_WRITERS: Readonly<Partial<Record<Op, Write>>> = {
  [Op.AtomicLoad]: atomic('atomicLoad'),
  [Op.AtomicStore]: atomic('atomicStore'),
  [Op.AtomicExchange]: atomic('atomicExchange'),
  [Op.AtomicCompareExchange]: writeCompareExchange,
  [Op.AtomicIIncrement]: atomic('atomicAdd', unsigned(1)),
  [Op.AtomicIDecrement]: atomic('atomicSub', unsigned(1)),
  [Op.AtomicIAdd]: atomic('atomicAdd'),
  [Op.AtomicISub]: atomic('atomicSub'),
  [Op.AtomicSMin]: signedExtreme('<='),
  [Op.AtomicSMax]: signedExtreme('>='),
  [Op.AtomicUMin]: atomic('atomicMin'),
  [Op.AtomicUMax]: atomic('atomicMax'),
  [Op.AtomicAnd]: atomic('atomicAnd'),
  [Op.AtomicOr]: atomic('atomicOr'),
  [Op.AtomicXor]: atomic('atomicXor'),
  [Op.ControlBarrier]: writeBarrier,
  // All that it orders is accessed atomically.
  [Op.MemoryBarrier]: () => undefined,
};
