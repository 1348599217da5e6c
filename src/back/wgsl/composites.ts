// Vectors, structs and arrays as values.
import { isUndefined, unsignedOf } from '../../ir/constant.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { Opcode } from '../../ir/opcode.ts';
import { isAggregate, laneCount, memberCount, memberType, type Type } from '../../ir/type.ts';
import { tabulated } from '../../support/arrays.ts';
import { FEW_MEMBERS } from './constants.ts';
import { call, construct, type Expression, part } from './expression.ts';
import type { FunctionWriter } from './function-writer.ts';
import { foldedArm } from './rounding.ts';
import { LANE_NAMES, memberSuffix } from './types.ts';

export function memberOf(whole: Expression, type: Type, index: number): Expression {
  return whole.members?.[index] ?? { ...part(whole, memberSuffix(type, index)), isConstant: whole.isConstant };
}

export function membersOf(writer: FunctionWriter, value: Expression, type: Type): readonly Expression[] {
  if (memberCount(type) === 0) return [value];
  if (value.members) return value.members;
  const whole = writer.repeatable(value);
  return tabulated(memberCount(type), (index) => memberOf(whole, type, index));
}

/** The members on the way to the part; undefined for a lane that only the running kernel knows. */
function pathOf({ op, operands, indices }: Instruction): readonly number[] | undefined {
  if (op === Opcode.ExtractValue || op === Opcode.InsertValue) return indices;
  const lane = operands[operands.length - 1];
  // A lane that is out of range gives poison, so any will do.
  if (lane.kind === 'int') return [unsignedOf(lane) % laneCount(operands[0].type)];
  return isUndefined(lane) ? [0] : undefined;
}

function follow(whole: Expression, type: Type, [index, ...rest]: readonly number[]): Expression {
  return index === undefined ? whole : follow(memberOf(whole, type, index), memberType(type, index), rest);
}

function laneAt(writer: FunctionWriter, vector: Expression, { operands }: Instruction): Expression {
  const lane = writer.value(operands[operands.length - 1]);
  return { ...part(vector, `[${(lane.isConstant ? writer.bind(lane) : lane).text}]`), form: 'primary' };
}

export function writeExtract(writer: FunctionWriter, instruction: Instruction): Expression {
  const [whole] = instruction.operands;
  const path = pathOf(instruction);
  return path ? follow(writer.value(whole), whole.type, path) : laneAt(writer, writer.value(whole), instruction);
}

export function writeInsert(writer: FunctionWriter, instruction: Instruction): Expression {
  const { type, operands, name } = instruction;
  const [whole, member] = [writer.value(operands[0]), writer.value(operands[1])];
  const path = pathOf(instruction);
  if (path?.length === 1 && memberCount(type) <= FEW_MEMBERS) {
    return construct(writer.owner.typeName(type), membersOf(writer, whole, type).with(path[0], member));
  }
  const copy = writer.bind(whole, name, 'var');
  writer.line(`${(path ? follow(copy, type, path) : laneAt(writer, copy, instruction)).text} = ${member.text};`);
  return copy;
}

export function writeShuffle(writer: FunctionWriter, { type, operands, indices }: Instruction): Expression {
  const source = operands[0].type;
  const [first, second] = operands.map((operand) => writer.value(operand));
  const lanes = indices.map((lane) => Math.max(lane, 0));
  const isSwizzle = lanes.every((lane) => lane < laneCount(source));
  if (isSwizzle && !first.members) {
    return { ...part(first, `.${lanes.map((lane) => LANE_NAMES[lane]).join('')}`), isConstant: first.isConstant };
  }
  const members = (isSwizzle ? [first] : [first, second]).flatMap((vector) => membersOf(writer, vector, source));
  const isSplat = lanes.every((lane) => lane === lanes[0]);
  const isRepeated = (lane: number): boolean => lanes.indexOf(lane) !== lanes.lastIndexOf(lane);
  const picked = members.map((member, lane) => (isRepeated(lane) && !isSplat ? writer.repeatable(member) : member));
  return construct(
    writer.owner.typeName(type),
    lanes.map((lane) => picked[lane]),
  );
}

export function writeSelect(writer: FunctionWriter, instruction: Instruction): Expression {
  const folded = foldedArm(instruction);
  const [condition, whenTrue, whenFalse] = writer
    .operands(instruction)
    .map((value, index) => (instruction.operands[index] === folded ? writer.hidden(value, instruction.type) : value));
  if (!isAggregate(instruction.type)) return call('select', whenFalse, whenTrue, condition);
  const chosen = writer.bind(whenFalse, instruction.name, 'var');
  writer.line(`if ${condition.text} { ${chosen.text} = ${whenTrue.text}; }`);
  return chosen;
}
