// What the emitter must know of the functions of a legalized module before it writes them.

import { DeferralFailed } from '../../ir/deferral.ts';
import { calledFunction, type Instruction } from '../../ir/instruction.ts';
import type { GlobalVariable, IrFunction, Module } from '../../ir/module.ts';
import { Opcode, opcodeSet } from '../../ir/opcode.ts';
import { AddressSpace } from '../../ir/type.ts';
import { Pointees } from './pointees.ts';
import { isAbort } from './prepare/aborts.ts';
import { isMismatched } from './prepare/calls.ts';
import { isOversizedChoice } from './prepare/choices.ts';
import { References } from './references.ts';

const MAY_BE_IRREGULAR = opcodeSet(Opcode.Call, Opcode.Select, Opcode.Switch, Opcode.Spirv);

function isIrregular(module: Module, instruction: Instruction): boolean {
  if (instruction.op !== Opcode.Call) return isOversizedChoice(instruction) || isAbort(instruction);
  return isMismatched(module, instruction) || calledFunction(instruction)?.isKernel === true;
}

export class Survey {
  readonly references: References;
  readonly pointees: Pointees;
  /** Whether the module has any of the rare instructions that must be rewritten first. */
  isIrregular = false;
  private readonly module: Module;

  /** Covers all but the deferred kernels. */
  constructor(module: Module) {
    this.module = module;
    this.references = new References(module);
    this.pointees = new Pointees(module);
    // How these are declared depends on whether anything uses them.
    const isOptional = ({ type, section }: GlobalVariable): boolean =>
      type.addressSpace === AddressSpace.Private || section === 'llvm.metadata';
    if (module.variables.some(isOptional)) module.deferral?.catchUp();
    module.eachFunction((fn) => this.scan(fn));
    if (this.isIrregular || this.references.mentionsKernel) module.deferral?.catchUp();
    this.references.settle();
    this.pointees.settle();
  }

  /** Completes the survey of a batch of deferred kernels. */
  settleKernels(): void {
    if (this.isIrregular || this.references.mentionsKernel) throw new DeferralFailed();
    this.pointees.settle();
  }

  private scan(fn: IrFunction): void {
    const { references, pointees } = this;
    references.enter(fn);
    pointees.enter(fn);
    for (const { instructions } of fn.blocks) {
      for (let index = 0; index < instructions.length; index++) {
        const instruction = instructions[index];
        if (MAY_BE_IRREGULAR[instruction.op]) this.isIrregular ||= isIrregular(this.module, instruction);
        references.scan(instruction);
        pointees.scan(instruction);
      }
    }
  }
}
