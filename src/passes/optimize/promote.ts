// Keeps in SSA values the contents of each alloca that is only accessed at constant offsets, whatever the types.

import { Builder } from '../../ir/builder.ts';
import { notePromotedMerge, notePromotedStore } from '../../ir/debug-tracking.ts';
import { calledFunction, type Instruction } from '../../ir/instruction.ts';
import type { Block, IrFunction, Module } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { applyReplacements, forEachInstruction, someInstruction } from '../../ir/rewrite.ts';
import type { Type } from '../../ir/type.ts';
import { resolve } from '../../ir/value.ts';
import { listOf } from '../../support/arrays.ts';
import { AllocaUses, type Local, type Place } from './alloca-uses.ts';
import { removeDeadCode } from './dead-code.ts';
import { joinEvenly, reinterpret, splitEvenly } from './reinterpret.ts';
import { slotsFor } from './slots.ts';
import { splitBulkAccesses } from './split-accesses.ts';
import { SsaBuilder, Variable } from './variables.ts';

/** A round follows one more level of pointers that are stored in allocas. */
const MAX_ROUNDS = 32;

class Promoter {
  private readonly module: Module;
  private readonly fn: IrFunction;
  private readonly uses: AllocaUses;
  private readonly builder: Builder;
  private readonly ssa: SsaBuilder;
  /** By offset. */
  private readonly variables: ReadonlyMap<Local, ReadonlyMap<number, Variable>>;

  constructor(
    module: Module,
    fn: IrFunction,
    uses: AllocaUses,
    variables: ReadonlyMap<Local, ReadonlyMap<number, Variable>>,
  ) {
    this.module = module;
    this.fn = fn;
    this.uses = uses;
    this.variables = variables;
    this.builder = new Builder(module, fn);
    this.ssa = new SsaBuilder(fn);
  }

  promote(): void {
    forEachInstruction(this.fn, (instruction, block) => {
      for (const variable of this.touchedBy(instruction) ?? [])
        this.ssa.note(variable, block, instruction.op !== Opcode.Load);
    });
    this.ssa.walk((block, merges) => {
      if (this.module.debugInfo && merges.length > 0)
        this.noteMerges(block, new Set(merges.map(({ variable }) => variable)));
      this.rewriteBlock(block);
    });
    applyReplacements(this.fn);
  }

  private covered(place: Place | undefined, type: Type): Variable[] | undefined {
    if (!place) return undefined;
    const { layout } = this.module;
    const variables: Variable[] = [];
    for (let offset = place.offset, end = offset + layout.storeSizeOf(type); offset < end; ) {
      const variable = this.variables.get(place.local)?.get(offset) as Variable;
      variables.push(variable);
      offset += layout.storeSizeOf(variable.type);
    }
    return variables;
  }

  /** Undefined unless the instruction is an access or a lifetime marker of a promoted alloca. */
  private touchedBy(instruction: Instruction): Variable[] | undefined {
    const { op, type, operands } = instruction;
    if (op === Opcode.Load) return this.covered(this.uses.placeOf(operands[0]), type);
    if (op === Opcode.Store) return this.covered(this.uses.placeOf(operands[1]), operands[0].type);
    const place = op === Opcode.Call && operands.length > 1 && this.uses.placeOf(operands[operands.length - 2]);
    if (!place) return undefined;
    // The start of a lifetime forgets the contents, which spares a loop its phis.
    const forgets = place.offset === 0 && calledFunction(instruction)?.name.startsWith('llvm.lifetime.start');
    return forgets ? [...(this.variables.get(place.local)?.values() ?? [])] : [];
  }

  private noteMerges(block: Block, merged: ReadonlySet<Variable>): void {
    for (const [{ alloca }, slots] of this.variables) {
      for (const [offset, variable] of slots)
        if (merged.has(variable)) notePromotedMerge(block, alloca, offset, variable.value);
    }
  }

  private rewriteBlock(block: Block): void {
    const { builder } = this;
    const { instructions } = block;
    block.instructions = listOf();
    builder.block = block;
    for (const instruction of instructions) {
      const variables = this.touchedBy(instruction);
      builder.origin = instruction;
      if (variables) this.rewriteAccess(instruction, variables);
      else builder.append(instruction);
    }
  }

  private rewriteAccess(access: Instruction, variables: readonly Variable[]): void {
    const { builder, ssa } = this;
    if (access.op === Opcode.Load) {
      const parts = variables.map(({ value }) => value);
      access.replacement = joinEvenly(builder, parts, access.type);
    } else if (access.op === Opcode.Store) {
      const place = this.module.debugInfo && this.uses.placeOf(access.operands[1]);
      if (place) notePromotedStore(access, place.local.alloca, place.offset);
      splitEvenly(builder, resolve(access.operands[0]), variables.length).forEach((part, index) => {
        ssa.write(variables[index], reinterpret(builder, part, variables[index].type));
      });
    } else for (const variable of variables) ssa.write(variable, builder.constants.undef(variable.type));
  }
}

/** Marks the allocas that have no slots as staying in memory. */
function variablesOf(module: Module, uses: AllocaUses): Map<Local, Map<number, Variable>> {
  const variables = new Map<Local, Map<number, Variable>>();
  for (const local of uses.locals) {
    const slots = local.staysInMemory || local.hasBulkAccess ? undefined : slotsFor(module, local.accesses);
    if (!slots) local.staysInMemory = true;
    else
      variables.set(
        local,
        new Map(Array.from(slots, ([offset, type]) => [offset, new Variable(type, module.constants)])),
      );
  }
  return variables;
}

function isAlloca({ op }: Instruction): boolean {
  return op === Opcode.Alloca;
}

export function promoteAllocas(module: Module, fn: IrFunction): void {
  for (let round = 0; round < MAX_ROUNDS && someInstruction(fn, isAlloca); round++) {
    let uses = new AllocaUses(fn, module.layout);
    if (uses.locals.some((local) => local.hasBulkAccess && !local.staysInMemory)) {
      splitBulkAccesses(module, fn, uses);
      uses = new AllocaUses(fn, module.layout);
    }
    const variables = variablesOf(module, uses);
    if (variables.size === 0) return;
    new Promoter(module, fn, uses, variables).promote();
    // This takes the allocas themselves, and the unused phis through which others seem to escape.
    removeDeadCode(fn);
  }
}
