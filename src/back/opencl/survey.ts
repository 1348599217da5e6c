// What the emitter must know of the functions of a legalized module before it writes them.
import type { GlobalVariable, IrFunction, Module } from '../../ir/module.ts';
import { AddressSpace } from '../../ir/type.ts';
import type { Compilation } from '../../pipeline/pass.ts';
import { Capability } from '../../spirv/enums.generated.ts';
import { Pointees } from './pointees.ts';
import { References } from './references.ts';

/** How these are declared depends on whether anything uses them. */
function isOptional({ type, section }: GlobalVariable): boolean {
  return type.addressSpace === AddressSpace.Private || section === 'llvm.metadata';
}

/** These take a kernel or a block as an operand, and fix the types of its parameters. */
function takesFunction({ name }: IrFunction): boolean {
  return /^__(enqueue_kernel|get_kernel)_|__spirv_(EnqueueKernel|GetKernel)/.test(name);
}

/** Whether writing one function can depend on the body of a kernel other than itself. */
export function needsWholeSurvey({ module, environment }: Compilation): boolean {
  const hasFunctionPointers = environment.allowsCapability(Capability.FunctionPointersINTEL);
  return hasFunctionPointers || module.variables.some(isOptional) || module.functions.some(takesFunction);
}

export class Survey {
  readonly references: References;
  readonly pointees: Pointees;
  private readonly scanned = new Set<IrFunction>();

  constructor(module: Module) {
    this.references = new References(module);
    this.pointees = new Pointees(module);
  }

  add(functions: readonly IrFunction[]): void {
    for (const fn of functions) if (!this.scanned.has(fn)) this.scan(fn);
    this.pointees.settle();
  }

  private scan(fn: IrFunction): void {
    const { references, pointees } = this;
    this.scanned.add(fn);
    references.enter(fn);
    pointees.enter(fn);
    for (const { instructions } of fn.blocks) {
      for (let index = 0; index < instructions.length; index++) {
        references.scan(instructions[index]);
        pointees.scan(instructions[index]);
      }
    }
  }
}
