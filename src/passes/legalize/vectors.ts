// Vectors of a length that the target lacks are split into the longest legal pieces: 7 lanes into 4 and 3, 5 into 4
// and a scalar. Vectors of pointers or of illegal lanes become scalars, so that later stages see only those.

import { accessedType } from '../../analysis/accesses.ts';
import type { Builder } from '../../ir/builder.ts';
import type { Constant } from '../../ir/constant.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { Opcode, Predicate } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { laneCount, scalarBits, scalarOf, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { Op } from '../../spirv/enums.generated.ts';
import { accessPart } from './accesses.ts';
import { isLaneWise } from './lane-wise.ts';
import { type Legality, Work } from './legality.ts';
import { type PartsOf, type Representation, rebuild } from './retype.ts';

interface Piece {
  readonly type: Type;
  readonly start: number;
}

interface Partition {
  readonly pieces: readonly Piece[];
  /** By lane: the index of its piece. */
  readonly pieceOf: readonly number[];
}

/** How the results for the pieces of `OpAny`, `OpAll` and `OpDot` combine. */
const COMBINERS = new Map([
  [Op.Any, Opcode.Or],
  [Op.All, Opcode.And],
  [Op.Dot, Opcode.FAdd],
]);

export class VectorPieces implements Representation {
  readonly work = Work.Vectors;
  private readonly legality: Legality;
  private readonly partitions = new Map<Type, Partition>();

  constructor(legality: Legality) {
    this.legality = legality;
  }

  partTypes(type: Type): readonly Type[] {
    return this.partitionOf(type).pieces.map((piece) => piece.type);
  }

  constantParts(constant: Constant): readonly Constant[] {
    const lanes = constant.kind === 'composite' ? constant.elements : [];
    return this.partitionOf(constant.type).pieces.map(({ type, start }) =>
      type.kind === 'vector'
        ? this.legality.module.constants.composite(type, lanes.slice(start, start + type.length))
        : lanes[start],
    );
  }

  lower(instruction: Instruction, builder: Builder, partsOf: PartsOf): readonly Value[] {
    return new SplitInstruction(instruction, builder, partsOf, (type) => this.partitionOf(type)).lower();
  }

  private partitionOf(type: Type): Partition {
    const known = this.partitions.get(type);
    if (known) return known;
    const element = scalarOf(type);
    const lengths = this.legality.isLegalLane(element) ? this.legality.rules.vectorLengths : [];
    const pieces: Piece[] = [];
    const pieceOf: number[] = [];
    while (pieceOf.length < laneCount(type)) {
      const start = pieceOf.length;
      const length = lengths.find((legal) => start + legal <= laneCount(type)) ?? 1;
      for (let lane = 0; lane < length; lane++) pieceOf.push(pieces.length);
      pieces.push({ type: length === 1 ? element : this.legality.module.types.vector(element, length), start });
    }
    this.partitions.set(type, { pieces, pieceOf });
    return { pieces, pieceOf };
  }
}

class SplitInstruction {
  private readonly instruction: Instruction;
  private readonly builder: Builder;
  /** By operand. */
  private readonly parts: (readonly Value[])[];
  private readonly partitionOf: (type: Type) => Partition;

  constructor(instruction: Instruction, builder: Builder, partsOf: PartsOf, partitionOf: (type: Type) => Partition) {
    this.instruction = instruction;
    this.builder = builder;
    this.parts = instruction.operands.map(partsOf);
    this.partitionOf = partitionOf;
  }

  lower(): readonly Value[] {
    const { instruction } = this;
    const { op } = instruction;
    if (op === Opcode.Load || op === Opcode.Store) return this.access();
    if (op === Opcode.ExtractElement) return [this.extract()];
    if (op === Opcode.InsertElement) return this.insert();
    if (op === Opcode.ShuffleVector) return this.shuffle();
    const combiner = op === Opcode.Spirv ? COMBINERS.get(instruction.subop) : undefined;
    if (combiner) return [this.reduce(combiner)];
    if (!isLaneWise(instruction))
      unsupported('the instruction needs a vector of a length or lanes that the target lacks');
    return this.laneWise();
  }

  /** The piece of an operand that holds the lane, and the lane's place in it. */
  private locate(operand: number, lane: number): [Value, number] {
    const { pieces, pieceOf } = this.partitionOf(this.instruction.operands[operand].type);
    return [this.parts[operand][pieceOf[lane]], lane - pieces[pieceOf[lane]].start];
  }

  private lane(operand: number, lane: number): Value {
    const [piece, index] = this.locate(operand, lane);
    return piece.type.kind === 'vector' ? this.builder.extract(piece, index) : piece;
  }

  private fromLanes(laneAt: (lane: number) => Value): Value[] {
    return this.partitionOf(this.instruction.type).pieces.map(({ type, start }) =>
      this.builder.mapLanes(type, [], (_, lane) => laneAt(start + lane)),
    );
  }

  private access(): Value[] {
    const { instruction, builder } = this;
    const whole = accessedType(instruction);
    const laneSize = builder.module.layout.bitsOf(scalarOf(whole)) / 8;
    return this.partitionOf(whole).pieces.map(({ type, start }, index) =>
      accessPart(builder, instruction, start * laneSize, instruction.op === Opcode.Load ? type : this.parts[0][index]),
    );
  }

  /** False for a lane that the index is too narrow to name. */
  private names(index: Value, lane: number): Value {
    const { builder } = this;
    return lane < 2 ** scalarBits(index.type)
      ? builder.compare(Predicate.Eq, index, lane)
      : builder.constants.bool(false);
  }

  private extract(): Value {
    const { builder, instruction } = this;
    const [vector, index] = instruction.operands;
    const count = laneCount(vector.type);
    if (index.kind === 'int') {
      return index.value < count ? this.lane(0, Number(index.value)) : builder.constants.zero(instruction.type);
    }
    let result = this.lane(0, 0);
    for (let lane = 1; lane < count; lane++)
      result = builder.select(this.names(index, lane), this.lane(0, lane), result);
    return result;
  }

  private insert(): readonly Value[] {
    const { builder, instruction } = this;
    const [, element, index] = instruction.operands;
    if (index.kind !== 'int') {
      return this.fromLanes((lane) => builder.select(this.names(index, lane), element, this.lane(0, lane)));
    }
    if (index.value >= laneCount(instruction.type)) return this.parts[0];
    const [piece, lane] = this.locate(0, Number(index.value));
    const position = this.partitionOf(instruction.type).pieceOf[Number(index.value)];
    return this.parts[0].with(position, piece.type.kind === 'vector' ? builder.insert(piece, element, lane) : element);
  }

  private shuffle(): Value[] {
    const { builder, instruction } = this;
    const count = laneCount(instruction.operands[0].type);
    const locate = (index: number): [Value, number] | undefined =>
      index < 0 ? undefined : this.locate(index < count ? 0 : 1, index % count);
    return this.partitionOf(instruction.type).pieces.map(({ type, start }) => {
      const mask = instruction.indices.slice(start, start + laneCount(type));
      const places = mask.map(locate);
      const sources = [...new Set(places.flatMap((place) => (place ? [place[0]] : [])))];
      const [first, second = first] = sources;
      if (type.kind !== 'vector' || first?.type.kind !== 'vector' || sources.length > 2 || second.type !== first.type) {
        return builder.mapLanes(type, [], (_, lane) =>
          mask[lane] < 0
            ? builder.constants.poison(scalarOf(type))
            : this.lane(mask[lane] < count ? 0 : 1, mask[lane] % count),
        );
      }
      const picks = places.map((place) => (place ? place[1] + (place[0] === first ? 0 : laneCount(first.type)) : -1));
      const isIdentity = first.type === type && picks.every((pick, lane) => pick === lane || pick < 0);
      return isIdentity ? first : builder.shuffle(first, second, picks);
    });
  }

  private reduce(combiner: Opcode): Value {
    const { builder, instruction } = this;
    const results = this.parts[0].map((first, index) => {
      const pieces = this.parts.map((parts) => parts[index]);
      if (first.type.kind === 'vector') return rebuild(builder, instruction, instruction.type, pieces);
      return pieces.reduce((left, right) => builder.binary(Opcode.FMul, left, right));
    });
    return results.reduce((left, right) => builder.binary(combiner, left, right));
  }

  /** Piece by piece where all the vectors are cut alike; else some are in scalars, and it goes lane by lane. */
  private laneWise(): Value[] {
    const { builder, instruction, parts } = this;
    const { type, operands } = instruction;
    const { pieces } = this.partitionOf(type);
    const isSplit = operands.map(
      (operand) => operand.type.kind === 'vector' && operand.type.length === laneCount(type),
    );
    const apply = (result: Type, pick: (operand: number) => Value): Value => {
      const picked = operands.map((operand, index) => (isSplit[index] ? pick(index) : operand));
      return rebuild(builder, instruction, result, picked);
    };
    if (parts.every((operandParts, index) => !isSplit[index] || operandParts.length === pieces.length)) {
      return pieces.map((piece, index) => apply(piece.type, (operand) => parts[operand][index]));
    }
    return this.fromLanes((lane) => apply(scalarOf(type), (operand) => this.lane(operand, lane)));
  }
}
