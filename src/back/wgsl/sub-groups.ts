// Sub-group instructions, for a device with the feature `subgroups`.
import type { ConstantInt } from '../../ir/constant.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { isBool, scalarOf } from '../../ir/type.ts';
import { BuiltIn, GroupOperation, Op } from '../../spirv/enums.generated.ts';
import { asSigned, fromSigned } from './arithmetic.ts';
import { call, type Expression, infix, literal, unsigned } from './expression.ts';
import type { FunctionWriter, Write } from './function-writer.ts';
import { floatFromBits } from './helpers.ts';
import type { ModuleWriter } from './module-writer.ts';
import { scalarName, shapedName } from './types.ts';

export function subGroupInput(writer: FunctionWriter, builtIn: 'subgroup_invocation_id' | 'subgroup_size'): Expression {
  writer.owner.features.add('subgroups');
  return writer.input(builtIn, 'u32');
}

function laneId(writer: FunctionWriter): Expression {
  return subGroupInput(writer, 'subgroup_invocation_id');
}

/** The mask of the lanes below `end`. */
function lanesBelow({ owner }: FunctionWriter, end: Expression): Expression {
  const helper = owner.helper('lanes_below', '(end: u32) -> vec4u', [
    'let starts = vec4u(0u, 32u, 64u, 96u);',
    'let counts = max(vec4u(end), starts) - starts;',
    'return select(vec4u(0xffffffffu), (vec4u(1u) << counts) - 1u, counts < vec4u(32u));',
  ]);
  return call(helper, end);
}

/** The ends of the lanes that each mask has. */
const MASKS: Readonly<Partial<Record<BuiltIn, readonly ['zero' | 'own' | 'next', 'own' | 'next' | 'size']>>> = {
  [BuiltIn.SubgroupEqMask]: ['own', 'next'],
  [BuiltIn.SubgroupGeMask]: ['own', 'size'],
  [BuiltIn.SubgroupGtMask]: ['next', 'size'],
  [BuiltIn.SubgroupLeMask]: ['zero', 'next'],
  [BuiltIn.SubgroupLtMask]: ['zero', 'own'],
};

export function subGroupMask(writer: FunctionWriter, builtIn: BuiltIn): Expression | undefined {
  const range = MASKS[builtIn];
  if (!range) return undefined;
  const own = laneId(writer);
  const ends = {
    zero: unsigned(0),
    own,
    next: infix(own, '+', unsigned(1)),
    size: subGroupInput(writer, 'subgroup_size'),
  };
  return infix(lanesBelow(writer, ends[range[0]]), '^', lanesBelow(writer, ends[range[1]]));
}

function hasLane(owner: ModuleWriter): string {
  return owner.helper('has_lane', '(mask: vec4u, lane: u32) -> bool', [
    'return ((mask[lane >> 5u] >> (lane & 31u)) & 1u) != 0u;',
  ]);
}

/** The operands after the scope. It stays in place, since the lanes that take part depend on that. */
function collective(
  write: (writer: FunctionWriter, operands: Expression[], instruction: Instruction) => Expression,
): Write {
  return (writer, instruction) => {
    const operands = writer.operands({ operands: instruction.operands.slice(1) });
    writer.owner.features.add('subgroups');
    return writer.perform(instruction, write(writer, operands, instruction));
  };
}

/** WGSL moves no booleans between lanes. */
function asNumbers({ type }: Instruction, value: Expression, apply: (value: Expression) => Expression): Expression {
  if (!isBool(scalarOf(type))) return apply(value);
  return call(shapedName(type, 'bool'), apply(call(shapedName(type, 'u32'), value)));
}

/** WGSL's other shuffles want a distance that it can see is uniform. */
function shuffle(operator?: string): Write {
  return collective((writer, [value, operand], instruction) => {
    const lane = operator ? infix(laneId(writer), operator, operand) : writer.bind(operand);
    return asNumbers(instruction, value, (numbers) => call('subgroupShuffle', numbers, lane));
  });
}

interface Reduction {
  readonly name: 'Add' | 'Mul' | 'Min' | 'Max' | 'And' | 'Or' | 'Xor';
  /** Of `a` and `b`. */
  readonly combined: string;
  /** For integers. */
  readonly identity: string;
  readonly isSigned?: boolean;
}

/** A scan that WGSL lacks: each lane takes in the others, one at a time. */
function scanHelper(owner: ModuleWriter, { name, combined }: Reduction, type: string): string {
  return owner.helper(
    `scan_${name.toLowerCase()}_${type}`,
    `(x: ${type}, identity: ${type}, end: u32, size: u32) -> ${type}`,
    [
      'let present = subgroupBallot(true);',
      'var a = identity;',
      'for (var lane = 0u; lane < size; lane++) {',
      '  let b = subgroupShuffle(x, lane);',
      `  a = select(a, ${combined}, (lane < end) & ${hasLane(owner)}(present, lane));`,
      '}',
      'return a;',
    ],
  );
}

function reduction(how: Reduction): Write {
  return collective((writer, [, value], instruction) => {
    const { type, operands } = instruction;
    const operation = (operands[1] as ConstantInt).signed;
    const isInclusive = operation === GroupOperation.InclusiveScan;
    const apply = (numbers: Expression): Expression => {
      if (operation === GroupOperation.Reduce) return call(`subgroup${how.name}`, numbers);
      if (how.name === 'Add' || how.name === 'Mul')
        return call(`subgroup${isInclusive ? 'In' : 'Ex'}clusive${how.name}`, numbers);
      const isFloat = scalarOf(type).kind === 'float';
      const name = shapedName(type, isFloat ? scalarName(type) : how.isSigned ? 'i32' : 'u32');
      const infinity = (): Expression =>
        call(floatFromBits(writer.owner), unsigned(how.name === 'Min' ? 0x7f800000 : 0xff800000));
      const identity = call(name, isFloat ? call(scalarName(type), infinity()) : literal(how.identity));
      const end = infix(laneId(writer), '+', unsigned(Number(isInclusive)));
      return call(scanHelper(writer.owner, how, name), numbers, identity, end, subGroupInput(writer, 'subgroup_size'));
    };
    return how.isSigned ? fromSigned(apply(asSigned(value, type)), type) : asNumbers(instruction, value, apply);
  });
}

const ADD = reduction({ name: 'Add', combined: 'a + b', identity: '0u' });
const MULTIPLY = reduction({ name: 'Mul', combined: 'a * b', identity: '1u' });
const MINIMUM = reduction({ name: 'Min', combined: 'min(a, b)', identity: '0xffffffffu' });
const MAXIMUM = reduction({ name: 'Max', combined: 'max(a, b)', identity: '0u' });
const AND = reduction({ name: 'And', combined: 'a & b', identity: '0xffffffffu' });
const OR = reduction({ name: 'Or', combined: 'a | b', identity: '0u' });
const XOR = reduction({ name: 'Xor', combined: 'a ^ b', identity: '0u' });

function ownLanes(writer: FunctionWriter, mask: Expression, end = subGroupInput(writer, 'subgroup_size')): Expression {
  return infix(mask, '&', lanesBelow(writer, end));
}

const countBits = collective((writer, [, mask], { operands }) => {
  const operation = (operands[1] as ConstantInt).signed;
  const end = infix(laneId(writer), '+', unsigned(Number(operation === GroupOperation.InclusiveScan)));
  const counted = ownLanes(writer, mask, operation === GroupOperation.Reduce ? undefined : end);
  return call('dot', call('countOneBits', counted), call('vec4u', unsigned(1)));
});

function findBit(name: 'lowest' | 'highest'): Write {
  const [find, pick, none] = name === 'lowest' ? ['firstTrailingBit', 'min', '128u'] : ['firstLeadingBit', 'max', '0u'];
  return collective((writer, [mask]) => {
    const helper = writer.owner.helper(`${name}_lane`, '(mask: vec4u) -> u32', [
      `let lanes = select(vec4u(${none}), ${find}(mask) + vec4u(0u, 32u, 64u, 96u), mask != vec4u());`,
      `return ${pick}(${pick}(lanes.x, lanes.y), ${pick}(lanes.z, lanes.w));`,
    ]);
    return call(helper, ownLanes(writer, mask));
  });
}

const allEqual = collective((writer, [operand], { operands: [, { type }] }) => {
  const value = writer.bind(isBool(scalarOf(type)) ? call(shapedName(type, 'u32'), operand) : operand);
  return call('subgroupAll', call('all', infix(value, '==', call('subgroupBroadcastFirst', value))));
});

export const SUB_GROUP_WRITERS: Readonly<Partial<Record<Op, Write>>> = {
  [Op.GroupNonUniformElect]: collective(() => call('subgroupElect')),
  [Op.GroupNonUniformAll]: collective((_, [value]) => call('subgroupAll', value)),
  [Op.GroupNonUniformAny]: collective((_, [value]) => call('subgroupAny', value)),
  [Op.GroupNonUniformAllEqual]: allEqual,
  [Op.GroupNonUniformBallot]: collective((_, [value]) => call('subgroupBallot', value)),
  [Op.GroupNonUniformInverseBallot]: collective((writer, [mask]) => call(hasLane(writer.owner), mask, laneId(writer))),
  [Op.GroupNonUniformBallotBitExtract]: collective((writer, [mask, lane]) => call(hasLane(writer.owner), mask, lane)),
  [Op.GroupNonUniformBallotBitCount]: countBits,
  [Op.GroupNonUniformBallotFindLSB]: findBit('lowest'),
  [Op.GroupNonUniformBallotFindMSB]: findBit('highest'),
  [Op.GroupNonUniformBroadcastFirst]: collective((_, [value], instruction) =>
    asNumbers(instruction, value, (numbers) => call('subgroupBroadcastFirst', numbers)),
  ),
  [Op.GroupNonUniformBroadcast]: shuffle(),
  [Op.GroupNonUniformShuffle]: shuffle(),
  [Op.GroupNonUniformShuffleXor]: shuffle('^'),
  [Op.GroupNonUniformShuffleUp]: shuffle('-'),
  [Op.GroupNonUniformShuffleDown]: shuffle('+'),
  [Op.GroupNonUniformIAdd]: ADD,
  [Op.GroupNonUniformFAdd]: ADD,
  [Op.GroupNonUniformIMul]: MULTIPLY,
  [Op.GroupNonUniformFMul]: MULTIPLY,
  [Op.GroupNonUniformSMin]: reduction({ name: 'Min', combined: 'min(a, b)', identity: '2147483647i', isSigned: true }),
  [Op.GroupNonUniformUMin]: MINIMUM,
  [Op.GroupNonUniformFMin]: MINIMUM,
  [Op.GroupNonUniformSMax]: reduction({ name: 'Max', combined: 'max(a, b)', identity: '-2147483648', isSigned: true }),
  [Op.GroupNonUniformUMax]: MAXIMUM,
  [Op.GroupNonUniformFMax]: MAXIMUM,
  [Op.GroupNonUniformBitwiseAnd]: AND,
  [Op.GroupNonUniformLogicalAnd]: AND,
  [Op.GroupNonUniformBitwiseOr]: OR,
  [Op.GroupNonUniformLogicalOr]: OR,
  [Op.GroupNonUniformBitwiseXor]: XOR,
  [Op.GroupNonUniformLogicalXor]: XOR,
};
