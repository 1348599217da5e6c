// Vectors and aggregates as values: extracting, inserting, shuffling and selecting.
import { isUndefined, unsignedOf } from '../../ir/constant.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { IrFunction } from '../../ir/module.ts';
import { Opcode, opcodeSet } from '../../ir/opcode.ts';
import { isAggregate, laneCount, memberCount, memberType, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { Capability, Op } from '../../spirv/enums.generated.ts';
import { Version } from '../../spirv/version.ts';
import type { Id } from '../../spirv/words.ts';
import { filled } from '../../support/arrays.ts';
import type { FunctionEmitter } from './function-emitter.ts';

/** A composite up to this size is handled member by member without a second thought. */
const FEW_MEMBERS = 16;

const INSERTS = opcodeSet(Opcode.InsertElement, Opcode.InsertValue);

/** The member that an insert sets, or -1 if that is nested, not constant or out of range, or it is no insert. */
function insertedMember({ op, operands, indices, type }: Instruction): number {
  if (op === Opcode.InsertValue) return indices.length === 1 ? indices[0] : -1;
  if (op !== Opcode.InsertElement) return -1;
  const index = operands[2];
  return index.kind === 'int' && unsignedOf(index) < laneCount(type) ? unsignedOf(index) : -1;
}

export enum InsertUse {
  None,
  /** Its only use is as the base of another insert in its block, which emits both. */
  Chained,
  Shared,
}

/** By value id. */
export function findInsertUses(fn: IrFunction, valueCount: number): InsertUse[] {
  const uses = filled(valueCount, InsertUse.None);
  for (const { instructions } of fn.blocks) {
    for (let place = 0; place < instructions.length; place++) {
      const user = instructions[place];
      const { operands } = user;
      for (let index = 0; index < operands.length; index++) {
        const used = operands[index];
        if (used.kind !== 'instruction' || !INSERTS[used.op] || insertedMember(used) < 0) continue;
        const continues =
          index === 0 && insertedMember(user) >= 0 && used.id >= instructions[0].id && used.id < user.id;
        uses[used.id] = continues && uses[used.id] === InsertUse.None ? InsertUse.Chained : InsertUse.Shared;
      }
    }
  }
  return uses;
}

function isChained(emitter: FunctionEmitter, value: Value): value is Instruction {
  return value.kind === 'instruction' && emitter.insertUses[value.id] === InsertUse.Chained;
}

/** A pointer that is a member of a composite has the type that `typeId` gives it. */
function memberId(emitter: FunctionEmitter, member: Value): Id {
  return emitter.idAs(member, emitter.owner.typeId(member.type));
}

/** OpenCL drivers build an aggregate in a new stack slot each time, which in a loop overflows the stack. */
function canConstruct({ owner }: FunctionEmitter, type: Type): boolean {
  return type.kind === 'vector' || !owner.needs.has(Capability.Kernel);
}

export function emitInsert(emitter: FunctionEmitter, instruction: Instruction): void {
  const { op, operands, indices } = instruction;
  if (emitter.insertUses[instruction.id] === InsertUse.Chained) return;
  if (insertedMember(instruction) >= 0) emitInsertChain(emitter, instruction);
  else if (op === Opcode.InsertValue) {
    const member = memberId(emitter, operands[1]);
    emitter.defineList(instruction, Op.CompositeInsert, [member, emitter.id(operands[0]), ...indices]);
  } else if (operands[2].kind === 'int') emitter.bind(instruction, emitter.id(operands[0]));
  else {
    const lane = memberId(emitter, operands[1]);
    emitter.define(instruction, Op.VectorInsertDynamic, emitter.id(operands[0]), lane, emitter.id(operands[2]));
  }
}

function emitInsertChain(emitter: FunctionEmitter, last: Instruction): void {
  const chain = [last];
  let base = last.operands[0];
  for (; isChained(emitter, base); base = base.operands[0]) chain.push(base);
  const count = memberCount(last.type);
  const mayBeWhole = chain.length >= count || (chain.length > 1 && count <= FEW_MEMBERS && isUndefined(base));
  if (mayBeWhole && canConstruct(emitter, last.type) && constructWhole(emitter, chain, isUndefined(base))) return;
  const type = emitter.typeOf(last);
  let whole = emitter.id(base);
  for (let link = chain.length - 1; link >= 0; link--) {
    const member = memberId(emitter, chain[link].operands[1]);
    whole = emitter.body.value(Op.CompositeInsert, type, member, whole, insertedMember(chain[link]));
  }
  emitter.bind(last, whole);
}

/** From a chain of inserts, last first. Says whether they leave nothing of their base that matters. */
function constructWhole(emitter: FunctionEmitter, chain: readonly Instruction[], isBaseUndefined: boolean): boolean {
  const { type } = chain[0];
  const links = filled(memberCount(type), -1);
  for (let link = chain.length - 1; link >= 0; link--) links[insertedMember(chain[link])] = link;
  if (!isBaseUndefined && links.includes(-1)) return false;
  const { constants } = emitter.owner.module;
  const parts = filled(links.length, 0);
  for (let index = 0; index < links.length; index++) {
    const link = links[index];
    parts[index] = memberId(emitter, link < 0 ? constants.undef(memberType(type, index)) : chain[link].operands[1]);
  }
  emitter.defineList(chain[0], Op.CompositeConstruct, parts);
  return true;
}

export function emitExtract(emitter: FunctionEmitter, instruction: Instruction): void {
  const { op, operands, indices } = instruction;
  const composite = emitter.id(operands[0]);
  const index = operands[1];
  if (op === Opcode.ExtractValue) emitter.defineList(instruction, Op.CompositeExtract, [composite, ...indices]);
  else if (index.kind !== 'int') emitter.define(instruction, Op.VectorExtractDynamic, composite, emitter.id(index));
  else if (unsignedOf(index) < laneCount(operands[0].type)) {
    emitter.define(instruction, Op.CompositeExtract, composite, unsignedOf(index));
  } else emitter.bind(instruction, emitter.owner.registry.undef(emitter.typeOf(instruction)));
}

export function emitShuffle(emitter: FunctionEmitter, instruction: Instruction): void {
  const { operands, indices } = instruction;
  const first = emitter.id(operands[0]);
  const second = emitter.id(operands[1]);
  const body = emitter.begin(instruction, Op.VectorShuffle);
  body.word(first);
  body.word(second);
  // A poison lane's -1 is written as 0xFFFFFFFF, which means the same.
  body.list(indices);
  body.end();
}

function leafCount(type: Type): number {
  if (type.kind === 'array') return type.length * leafCount(type.element);
  return type.kind === 'struct' ? type.members.reduce((sum, member) => sum + leafCount(member), 0) : 1;
}

export function emitSelect(emitter: FunctionEmitter, instruction: Instruction): void {
  const { type, operands } = instruction;
  const typeId = emitter.typeOf(instruction);
  const condition = emitter.id(operands[0]);
  const whenTrue = emitter.idAs(operands[1], typeId);
  const whenFalse = emitter.idAs(operands[2], typeId);
  const { needs } = emitter.owner;
  if (isAggregate(type) && leafCount(type) > FEW_MEMBERS ** 2) {
    needs.requireVersion(Version.V1_4, 'a select of a large aggregate');
  }
  const isShaped = laneCount(operands[0].type) === laneCount(type) && !isAggregate(type);
  if (isShaped || (isAggregate(type) && needs.version >= Version.V1_4)) {
    emitter.define(instruction, Op.Select, condition, whenTrue, whenFalse);
  } else emitter.bind(instruction, selectWhole(emitter, type, condition, whenTrue, whenFalse));
}

/** Before SPIR-V 1.4, OpSelect takes no aggregates, and needs a condition for each lane. */
function selectWhole(emitter: FunctionEmitter, type: Type, condition: Id, whenTrue: Id, whenFalse: Id): Id {
  const { body, owner } = emitter;
  const typeId = owner.typeId(type);
  if (isAggregate(type)) {
    let result = whenFalse;
    for (let index = 0; index < memberCount(type); index++) {
      const member = memberType(type, index);
      const of = (whole: Id): Id => body.value(Op.CompositeExtract, owner.typeId(member), whole, index);
      const chosen = selectWhole(emitter, member, condition, of(whenTrue), of(whenFalse));
      result = body.value(Op.CompositeInsert, typeId, chosen, result, index);
    }
    return result;
  }
  if (type.kind !== 'vector') return body.value(Op.Select, typeId, condition, whenTrue, whenFalse);
  const { types } = owner.module;
  const maskType = owner.typeId(types.vector(types.i1, type.length));
  const mask = body.valueList(Op.CompositeConstruct, maskType, new Array<Id>(type.length).fill(condition));
  return body.value(Op.Select, typeId, mask, whenTrue, whenFalse);
}
