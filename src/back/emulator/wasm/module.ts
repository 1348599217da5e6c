// Writes the module. Requires scalars of WebAssembly's types, plain accesses, and no builtin but those in operations.ts.

import { CallWalk } from '../../../analysis/calls.ts';
import { isOffload } from '../../../front/dialect.ts';
import { calledFunction, type Instruction } from '../../../ir/instruction.ts';
import type { Block, GlobalVariable, IrFunction, Module } from '../../../ir/module.ts';
import { CALLS, Opcode } from '../../../ir/opcode.ts';
import { forEachInstruction } from '../../../ir/rewrite.ts';
import type { Writer } from '../../../pipeline/pass.ts';
import type { CompiledKernel, CompiledProgram, KernelInterface, Site, Variable } from '../compiled.ts';
import { hostCallOf, isImported, labelOf, MEMORY, RECORD } from '../host-calls.ts';
import { INTERFACE } from '../lower/arguments.ts';
import { Address } from '../machine.ts';
import { describeProgramVariable, describeVariable, isPerGroup, isPerItem } from '../variables.ts';
import { type Definition, encodeModule, type Import } from './encoding.ts';
import { FunctionWriter, hostTypesOf, type Numbering } from './function.ts';
import { leavesOf } from './values.ts';
import { sweepOf } from './waits.ts';

const MOST_VARIABLES = (Address.Heap - Address.Variables) / 8;

/** Kernel number N is exported as `N`. */
export class ModuleWriter implements Numbering, Writer<CompiledProgram> {
  readonly #module: Module;
  readonly #sites: Site[] = [];
  readonly #imports: Import[] = [];
  readonly #definitions: Definition[] = [];
  readonly #sweeps: Definition[] = [];
  readonly #kernels: CompiledKernel[] = [];
  readonly #numbers = new Map<IrFunction, number>();
  readonly #slots = new Map<GlobalVariable | Instruction, number>();

  constructor(module: Module) {
    this.#module = module;
    for (const fn of module.definitions) forEachInstruction(fn, (call) => this.#addImport(call), CALLS);
    for (const fn of module.definitions) this.#numbers.set(fn, this.#numbers.size);
  }

  writeKernel(kernel: IrFunction): void {
    const writer = this.#write(kernel);
    this.#sweeps.push(sweepOf(this.functionNumber(kernel), String(this.#kernels.length)));
    this.#kernels.push(this.#describeKernel(kernel, writer));
  }

  finish(): CompiledProgram {
    const module = this.#module;
    for (const fn of module.definitions) if (!fn.isKernel) this.#write(fn);
    const variables = module.variables
      .filter((variable) => ![MEMORY, RECORD].includes(variable.name) && !isPerItem(variable) && !isPerGroup(variable))
      .map((variable) => describeProgramVariable(module, variable, this.slotOf(variable)));
    if (this.#slots.size > MOST_VARIABLES) {
      module.problems.push({ message: `the emulator holds at most ${MOST_VARIABLES} variables in memory` });
    }
    return {
      wasm: encodeModule(this.#imports, [...this.#definitions, ...this.#sweeps]),
      sites: this.#sites,
      variables,
      kernels: this.#kernels,
      followsCuda: isOffload(module),
    };
  }

  functionNumber(callee: IrFunction): number {
    return this.#numbers.get(callee) as number;
  }

  addSite(call: Instruction, fn: IrFunction, block: Block): number {
    const { location, position } = call;
    const site = { function: fn.name, location, position, block: fn.isKernel ? block.id : -1, label: labelOf(call) };
    return this.#sites.push(site) - 1;
  }

  slotOf(variable: GlobalVariable | Instruction): number {
    const slot = this.#slots.get(variable) ?? this.#slots.size;
    this.#slots.set(variable, slot);
    return slot;
  }

  #write(fn: IrFunction): FunctionWriter {
    const writer = new FunctionWriter(this.#module, fn, this);
    this.#definitions[this.functionNumber(fn) - this.#imports.length] = writer.write();
    return writer;
  }

  #addImport(call: Instruction): void {
    const name = hostCallOf(call);
    const callee = calledFunction(call) as IrFunction;
    if (!name || !isImported(name) || this.#numbers.has(callee)) return;
    const { parameters, result } = callee.functionType;
    this.#numbers.set(callee, this.#imports.length);
    this.#imports.push({ name, parameters: ['i32', ...parameters.flatMap(hostTypesOf)], results: leavesOf(result) });
  }

  #describeKernel(kernel: IrFunction, { waits, graph, recordBytes }: FunctionWriter): CompiledKernel {
    const module = this.#module;
    const [privates, locals] = [new Set<GlobalVariable | Instruction>(), new Set<GlobalVariable | Instruction>()];
    for (const { fn } of new CallWalk().from([kernel]).flat()) {
      forEachInstruction(fn, (instruction) => {
        if (instruction.op === Opcode.Alloca) privates.add(instruction);
        for (const operand of instruction.operands) {
          if (operand.kind === 'variable' && isPerItem(operand)) privates.add(operand);
          if (operand.kind === 'variable' && isPerGroup(operand)) locals.add(operand);
        }
      });
    }
    const describe = (variable: GlobalVariable | Instruction): Variable =>
      describeVariable(module, variable, this.slotOf(variable));
    return {
      ...(INTERFACE.get(kernel) as KernelInterface),
      waits,
      flow: graph.successors,
      recordBytes,
      privates: [...privates].map(describe),
      locals: [...locals].map(describe),
    };
  }
}
