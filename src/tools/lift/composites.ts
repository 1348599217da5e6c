// Making vectors, arrays and structs, and taking them apart.
import { Opcode } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { isAggregate, laneCount, memberCount, memberType, scalarOf, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { Op } from '../../spirv/enums.generated.ts';
import type { FunctionLifter, Handlers } from './body.ts';
import { liftAsCall } from './builtin-calls.ts';
import { constituentsOf } from './constant-parts.ts';
import { continuedOperands } from './types.ts';

/** The type that the indices from operand `from` on lead to. */
function checkPath(step: FunctionLifter, composite: Value, from: number): Type {
  let { type } = composite;
  for (let position = from; position < step.count; position++) {
    const index = step.word(position);
    type = index < memberCount(type) ? memberType(type, index) : unsupported(`there is no member ${index}`);
  }
  return type;
}

function extract(step: FunctionLifter): Value | undefined {
  const composite = step.value(0);
  if (composite.type.kind === 'target') return liftAsCall(step);
  checkPath(step, composite, 1);
  const lane = step.lanes.get(composite)?.[step.word(1)];
  let member = composite;
  for (let position = 1; position < step.count && !lane; position++)
    member = step.builder.extract(member, step.word(position));
  return lane ?? member;
}

function insert(step: FunctionLifter): Value | undefined {
  const { builder } = step;
  const member = step.value(0);
  const composite = step.value(1);
  if (composite.type.kind === 'target') return liftAsCall(step);
  if (checkPath(step, composite, 2) !== member.type) unsupported('the member has another type');
  if (step.count === 3) return builder.insert(composite, member, step.word(2));
  const path = step.words(2);
  const outers = [composite];
  for (const index of path.slice(0, -1)) outers.push(builder.extract(outers[outers.length - 1], index));
  return path.reduceRight((inner, index, level) => builder.insert(outers[level], inner, index), member);
}

/** A vector may be made of shorter vectors. */
function construct(step: FunctionLifter): Value | undefined {
  const { builder, type, lifter, at } = step;
  if (type.kind === 'target') return liftAsCall(step);
  const isReplicated = step.op === Op.CompositeConstructReplicateEXT;
  const ids = isReplicated
    ? constituentsOf(lifter, at, type)
    : continuedOperands(lifter, at, Op.CompositeConstructContinuedINTEL);
  const parts = ids.map((id) => step.valueOf(id));
  const members =
    type.kind === 'vector' ? parts.flatMap((part) => (isAggregate(part.type) ? part : builder.members(part))) : parts;
  const fits = members.length === memberCount(type) && (isAggregate(type) || type.kind === 'vector');
  if (!fits || members.some((member, index) => member.type !== memberType(type, index)))
    unsupported('the members do not fit the type');
  return builder.compose(type, members);
}

function vectorAt(step: FunctionLifter, index: number): Value {
  const value = step.value(index);
  return value.type.kind === 'vector' ? value : unsupported(`operand ${index + 1} is not a vector`);
}

const UNDEFINED_LANE = 0xffffffff;

/** LLVM wants two vectors of one length. */
function shuffle(step: FunctionLifter): Value {
  const { builder } = step;
  const left = vectorAt(step, 0);
  const right = vectorAt(step, 1);
  const first = laneCount(left.type);
  const length = Math.max(first, laneCount(right.type));
  if (scalarOf(left.type) !== scalarOf(right.type)) unsupported('the vectors have lanes of different types');
  const mask = step.words(2).map((lane) => {
    if (lane === UNDEFINED_LANE) return -1;
    if (lane >= first + laneCount(right.type)) unsupported(`there is no lane ${lane}`);
    return lane < first ? lane : lane - first + length;
  });
  return builder.shuffle(padded(step, left, length), padded(step, right, length), mask);
}

function padded({ builder }: FunctionLifter, vector: Value, length: number): Value {
  const own = laneCount(vector.type);
  if (own === length) return vector;
  const mask = Array.from({ length }, (_, lane) => (lane < own ? lane : -1));
  return builder.shuffle(vector, builder.constants.poison(vector.type), mask);
}

function extractDynamic(step: FunctionLifter): Value | undefined {
  if (step.value(0).type.kind === 'target') return liftAsCall(step);
  const [vector, index] = [vectorAt(step, 0), step.value(1)];
  const known = index.kind === 'int' ? step.lanes.get(vector)?.[index.signed] : undefined;
  return known ?? step.builder.emit(Opcode.ExtractElement, scalarOf(vector.type), [vector, index]);
}

function insertDynamic(step: FunctionLifter): Value | undefined {
  if (step.type.kind === 'target') return liftAsCall(step);
  return step.builder.emit(Opcode.InsertElement, vectorAt(step, 0).type, [step.value(0), step.value(1), step.value(2)]);
}

/** Between types that differ only in their names, and so have one layout. */
function copyLogical(step: FunctionLifter): Value {
  const { builder, type } = step;
  const { layout } = builder.module;
  const value = step.value(0);
  if (!isAggregate(type) || layout.sizeOf(type) !== layout.sizeOf(value.type)) unsupported('the types do not match');
  const slot = builder.alloca(value.type);
  builder.store(value, slot);
  return builder.load(type, slot, slot.align);
}

export const COMPOSITES: Handlers = [
  [Op.CompositeExtract, extract],
  [Op.CompositeInsert, insert],
  [[Op.CompositeConstruct, Op.CompositeConstructReplicateEXT], construct],
  [Op.CompositeConstructContinuedINTEL, () => undefined],
  [Op.VectorShuffle, shuffle],
  [Op.VectorExtractDynamic, extractDynamic],
  [Op.VectorInsertDynamic, insertDynamic],
  [Op.CopyObject, (step) => step.value(0)],
  [Op.CopyLogical, copyLogical],
  [Op.Undef, (step) => step.builder.constants.undef(step.type)],
  [Op.PoisonKHR, (step) => step.builder.constants.poison(step.type)],
  [Op.FreezeKHR, (step) => step.builder.emit(Opcode.Freeze, step.value(0).type, [step.value(0)])],
];
