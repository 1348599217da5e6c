// Leaves only types and operations that the target has. Requires that no intrinsic, alias or `freeze` is left.
// Afterwards:
// - there are no constant expressions outside initializers;
// - integers, floats and vectors are those that the rules allow, and no value has zero size;
// - `i1` is never in memory, and is no operand of arithmetic, ordering, `switch` or indexing;
// - bit casts are between types that SPIR-V can cast;
// - with typed memory, every type in memory has the same layout in SPIR-V; without, no aggregate is loaded or stored.
// Where the rules lack i8 or i16, those remain only between memory and a `zext` or `trunc`.

import { accessedType } from '../../analysis/accesses.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { IrFunction, Module } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { type Rewrite, rewriteFunction, someInstruction } from '../../ir/rewrite.ts';
import { isIndirectlyStored, lowerAccess } from './accesses.ts';
import { needsRepacking, repack } from './bit-casts.ts';
import { lowerBoolUse, usesBoolAsInteger } from './booleans.ts';
import { expandExpressionsIn, needsExpansion } from './constant-expressions.ts';
import { emptyValues } from './empties.ts';
import { needsPromotion, promote } from './float-arithmetic.ts';
import { floatsAsIntegers } from './floats.ts';
import { integersAsLimbs } from './integers.ts';
import { hasIllegalArguments, legalizeKernelArguments } from './kernel-arguments.ts';
import { Legality, Work } from './legality.ts';
import { MemoryTypes } from './memory-types.ts';
import { type Representation, Retyper } from './retype.ts';
import type { LegalityRules } from './rules.ts';
import { VectorPieces } from './vectors.ts';
import { isWideOperation, lowerWideOperation } from './wide-operations.ts';

interface Stage {
  readonly work: Work;
  run(fn: IrFunction): void;
}

export class Legalizer {
  private readonly legality: Legality;
  private readonly memory: MemoryTypes | undefined;
  /** A stage may make work for later ones, never for earlier ones. */
  private readonly stages: readonly Stage[];

  constructor(module: Module, rules: LegalityRules) {
    const legality = new Legality(module, rules);
    this.legality = legality;
    this.memory = rules.typedMemory ? new MemoryTypes(legality) : undefined;
    this.stages = [
      { work: Work.Expressions, run: (fn) => expandExpressionsIn(module, fn) },
      this.rewriting(Work.Accesses, (access, builder) => lowerAccess(access, builder, legality)),
      this.rewriting(
        Work.FloatArithmetic,
        (operation, builder) => promote(operation, builder, legality),
        needsPromotion,
      ),
      this.rewriting(Work.BitCasts, repack),
      this.retyping(new VectorPieces(legality)),
      this.rewriting(Work.Booleans, lowerBoolUse),
      this.rewriting(Work.MemoryTypes, (instruction, builder) => this.memory?.lower(instruction, builder)),
      this.rewriting(Work.Integers, (wide, builder) => lowerWideOperation(wide, builder, legality), isWideOperation),
      this.retyping(floatsAsIntegers(legality)),
      this.retyping(integersAsLimbs(legality)),
      this.retyping(emptyValues(module)),
    ];
  }

  /** Whether a signature or a variable gets another type, which the code that names it must be there to follow. */
  changesGlobals(): boolean {
    const { legality, memory } = this;
    const { functions, variables } = legality.module;
    const changes = (fn: IrFunction): boolean =>
      !legality.isLegal(fn.functionType) || hasIllegalArguments(fn, legality) || memory?.changesArguments(fn) === true;
    return variables.some(({ valueType }) => !legality.isPlain(valueType)) || functions.some(changes);
  }

  /** With typed memory, this comes before any function. */
  legalizeGlobals(): void {
    const { legality, memory } = this;
    if (!memory) return;
    legalizeKernelArguments(legality);
    for (const variable of legality.module.variables) memory.lowerVariable(variable);
  }

  legalizeTypes(fn: IrFunction): void {
    let work = this.survey(fn);
    this.memory?.lowerArguments(fn);
    for (const stage of this.stages) {
      if (!(work & stage.work)) continue;
      stage.run(fn);
      work = this.survey(fn);
    }
  }

  /** The one scan that most functions get. */
  private survey(fn: IrFunction): number {
    const { legality } = this;
    let work = legality.workOf(fn.functionType);
    for (const { instructions } of fn.blocks) {
      for (let index = 0; index < instructions.length; index++) {
        work |= this.workOfValues(instructions[index]) | this.workOfOperation(instructions[index]);
      }
    }
    return work;
  }

  private workOfValues({ type, operands }: Instruction): number {
    const { legality } = this;
    let work = legality.workOf(type);
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (operand.kind === 'instruction') continue;
      work |= legality.workOf(operand.type) | (needsExpansion(operand) ? Work.Expressions : 0);
    }
    return work;
  }

  private workOfOperation(instruction: Instruction): number {
    const { op, type, operands } = instruction;
    const { legality } = this;
    if (op === Opcode.BitCast) return needsRepacking(operands[0].type, type, legality) ? Work.BitCasts : 0;
    if (op === Opcode.Load || op === Opcode.Store) {
      return isIndirectlyStored(accessedType(instruction), legality) ? Work.Accesses : 0;
    }
    return (
      (usesBoolAsInteger(instruction) ? Work.Booleans : 0) |
      (this.memory?.appliesTo(instruction) ? Work.MemoryTypes : 0)
    );
  }

  private rewriting(
    work: Work,
    rewrite: Rewrite,
    picks?: (instruction: Instruction, legality: Legality) => boolean,
  ): Stage {
    const { legality } = this;
    const matches = (instruction: Instruction): boolean =>
      picks ? picks(instruction, legality) : (this.workOfOperation(instruction) & work) !== 0;
    const run = (fn: IrFunction): void => {
      if (!someInstruction(fn, matches)) return;
      rewriteFunction(legality.module, fn, (instruction, builder) =>
        matches(instruction) ? rewrite(instruction, builder) : undefined,
      );
    };
    return { work, run };
  }

  private retyping(representation: Representation): Stage {
    const retyper = new Retyper(this.legality, representation);
    return { work: representation.work, run: (fn) => retyper.run(fn) };
  }
}
