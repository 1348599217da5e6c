// Writes one function. A kernel takes the work-item's record and the wait to go on from, and gives the next wait.
import { notDefined } from '../../../front/builtins/source-names.ts';
import { FlowGraph, phisOf } from '../../../ir/cfg.ts';
import { callArguments, calledFunction, type Instruction } from '../../../ir/instruction.ts';
import type { DataLayout } from '../../../ir/layout.ts';
import type { Block, GlobalVariable, IrFunction, Module } from '../../../ir/module.ts';
import { Opcode } from '../../../ir/opcode.ts';
import { recordProblem, unsupported } from '../../../ir/problem.ts';
import { isAggregate, isBool, type Type } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import type { Wait } from '../compiled.ts';
import { type CallName, hostCallOf, MEMORY, RECORD } from '../host-calls.ts';
import { Address, Item, OUTSIDE } from '../machine.ts';
import { isPerItem } from '../variables.ts';
import { Bytes, type Definition, type Signature, type WasmType } from './encoding.ts';
import { Locals } from './locals.ts';
import { Nesting } from './nesting.ts';
import { accessName, compute, pushAddress, type Stack } from './operations.ts';
import { isRecomputed, leavesBefore, leavesOf, wasmTypeOf } from './values.ts';
import { blocksSinceLastWait, literalsOf, waitIn, waitingBlocks } from './waits.ts';

/** The numbers that the module gives to things. */
export interface Numbering {
  functionNumber(callee: IrFunction): number;
  addSite(call: Instruction, fn: IrFunction, block: Block): number;
  slotOf(variable: GlobalVariable | Instruction): number;
}

const KERNEL_SIGNATURE: Signature = { parameters: ['i32', 'i32'], results: ['i32'] };
const [RECORD_LOCAL, FROM_LOCAL] = [0, 1];
const SAVED_BYTES = 8;

/** What an operand of a host call is passed as. */
export function hostTypesOf(type: Type): WasmType[] {
  if (type.kind === 'pointer') return ['i32', 'i32'];
  return isBool(type) ? [] : [type.kind === 'target' ? 'i32' : wasmTypeOf(type)];
}

export class FunctionWriter implements Stack {
  readonly code = new Bytes();
  readonly layout: DataLayout;
  readonly graph: FlowGraph;
  readonly waits: Wait[] = [];
  recordBytes: number = Item.Header;
  readonly #module: Module;
  readonly #fn: IrFunction;
  readonly #numbering: Numbering;
  readonly #signature: Signature;
  readonly #waiting: readonly Block[];
  /** By the wait's number: where the work-item goes on. */
  readonly #resumed: readonly Block[];
  readonly #locals: Locals;
  readonly #nesting: Nesting;
  readonly #savedAt = new Map<Instruction, number>();

  constructor(module: Module, fn: IrFunction, numbering: Numbering) {
    const { layout } = module;
    const { parameters, result } = fn.functionType;
    this.layout = layout;
    this.graph = new FlowGraph(fn);
    this.#module = module;
    this.#fn = fn;
    this.#numbering = numbering;
    this.#signature = fn.isKernel
      ? KERNEL_SIGNATURE
      : { parameters: parameters.flatMap(leavesOf), results: leavesOf(result) };
    this.#waiting = waitingBlocks(fn, this.graph);
    this.#resumed = [fn.blocks[0], ...this.#waiting.map(({ successors }) => successors[0])];
    const isHeld = (value: Instruction): boolean => value.type.kind !== 'void' && !isRecomputed(value, layout);
    this.#locals = new Locals(fn, this.graph, this.#signature.parameters.length, isHeld, this.#resumed.slice(1));
    const nodes = [this.#resumed, ...fn.blocks.map((block) => (waitIn(block) ? [] : block.successors))];
    const flow = nodes.map((successors) => successors.map(nodeOf));
    this.#nesting = new Nesting(this.code, flow, this.#locals.add('i32'));
  }

  write(): Definition {
    const { blocks, isKernel } = this.#fn;
    this.#nesting.write((node) => {
      if (node > 0) this.#writeBlock(blocks[node - 1]);
      else if (isKernel) this.#nesting.dispatch(FROM_LOCAL, this.#resumed.map(nodeOf));
      else this.#nesting.branch(nodeOf(blocks[0]));
    });
    return { ...this.#signature, locals: this.#locals.types, code: this.code };
  }

  /** One leaf of it. */
  push(value: Value, leaf = 0): void {
    const { code } = this;
    const local = value.kind === 'instruction' ? this.#locals.of(value)?.[leaf] : undefined;
    if (local !== undefined) code.op('local.get', local);
    else if (value.kind === 'variable') this.#pushVariable(value);
    else if (value.kind === 'instruction') {
      if (value.op === Opcode.Alloca) this.#pushVariable(value);
      else compute(this, value);
    } else if (value.kind === 'argument') {
      const earlier = this.#fn.functionType.parameters.slice(0, value.id);
      code.op('local.get', earlier.flatMap(leavesOf).length + leaf);
    } else if (value.kind === 'composite') {
      let rest = leaf;
      for (const element of value.elements) {
        const count = leavesOf(element.type).length;
        if (rest >= 0 && rest < count) this.push(element, rest);
        rest -= count;
      }
    } else {
      const bits = value.kind === 'int' ? value.value : value.kind === 'float' ? value.bits : 0;
      code.constant(leavesOf(value.type)[leaf], bits);
    }
  }

  #pushWhole(value: Value): void {
    for (const leaf of leavesOf(value.type).keys()) this.push(value, leaf);
  }

  #set(value: Instruction): void {
    for (const local of this.#locals.of(value)?.toReversed() ?? []) this.code.op('local.set', local);
  }

  #pushRecord(): void {
    const { code } = this;
    if (this.#fn.isKernel) code.op('local.get', RECORD_LOCAL).op('i64.extend_i32_u');
    else code.constant('i32', 0).access('i64.load32_u', Address.Item);
  }

  #pushVariable(variable: GlobalVariable | Instruction): void {
    const { code } = this;
    if (variable.name === MEMORY) code.constant('i64', 0);
    else if (variable.name === RECORD) this.#pushRecord();
    else {
      code.constant('i32', 0).access('i64.load', Address.Variables + 8 * this.#numbering.slotOf(variable));
      if (variable.kind === 'variable' && !isPerItem(variable)) return;
      this.#pushRecord();
      code.op('i64.add');
    }
  }

  #writeBlock(block: Block): void {
    for (const { value } of this.#locals.liveAt.get(block.id) ?? []) this.#transfer('load', value);
    for (const instruction of block.instructions) {
      try {
        this.#writeInstruction(instruction, block);
      } catch (error) {
        recordProblem(this.#module.problems, error, this.#fn, instruction);
      }
    }
  }

  #writeInstruction(instruction: Instruction, block: Block): void {
    const { code } = this;
    const { op, type, operands, indices } = instruction;
    if (op === Opcode.Phi || (type.kind !== 'void' && !this.#locals.of(instruction))) return;
    if (instruction === block.terminator) this.#leave(instruction, block);
    else if (op === Opcode.Call) this.#call(instruction, block);
    else if (op === Opcode.Store) {
      pushAddress(this, operands[1]);
      this.push(operands[0]);
      code.access(accessName('store', operands[0].type, this.layout), 0);
    } else if (op === Opcode.Select) {
      for (const leaf of leavesOf(type).keys()) {
        this.push(operands[1], leaf);
        this.push(operands[2], leaf);
        this.push(operands[0]);
        code.op('select');
      }
    } else if (op === Opcode.ExtractValue) {
      const first = leavesBefore(operands[0].type, indices);
      for (const leaf of leavesOf(type).keys()) this.push(operands[0], first + leaf);
    } else if (op === Opcode.InsertValue) {
      const [first, count] = [leavesBefore(type, indices), leavesOf(operands[1].type).length];
      for (const leaf of leavesOf(type).keys()) {
        if (leaf >= first && leaf < first + count) this.push(operands[1], leaf - first);
        else this.push(operands[0], leaf);
      }
    } else if (isAggregate(type)) unsupported('the emulator cannot run this instruction');
    else compute(this, instruction);
    this.#set(instruction);
  }

  #call(call: Instruction, block: Block): void {
    const name = hostCallOf(call);
    const callee = calledFunction(call) ?? unsupported('the callee is inline assembly, or no function of this type');
    if (name) this.#callHost(name, call, block);
    else if (callee.isDeclaration) unsupported(notDefined(callee.name));
    else {
      for (const argument of callArguments(call).slice(0, callee.arguments.length)) this.#pushWhole(argument);
      this.code.op('call', this.#numbering.functionNumber(callee));
    }
  }

  #callHost(name: CallName, call: Instruction, block: Block): void {
    const { code } = this;
    const args = callArguments(call);
    const site = name === 'unset' ? 0 : this.#numbering.addSite(call, this.#fn, block);
    const invoke = (): void => {
      code.constant('i32', site);
      for (const argument of args.filter(({ type }) => !isBool(type))) {
        const { kind } = argument.type;
        if (kind === 'pointer') {
          this.push(argument);
          code.constant('i64', 32).op('i64.shr_u').op('i32.wrap_i64');
        }
        if (kind === 'pointer' || kind === 'target') pushAddress(this, argument);
        else this.push(argument);
      }
      code.op('call', this.#numbering.functionNumber(calledFunction(call) as IrFunction));
    };
    if (name === 'wait') this.#suspend(call, block, site);
    else if (name === 'settled') this.push(args[0]);
    else if (name === 'unset' || name === 'site') code.constant(wasmTypeOf(call.type), site);
    else if (args[0] && isBool(args[0].type)) {
      this.push(args[0]);
      this.#nesting.when(invoke);
    } else invoke();
  }

  #suspend(wait: Instruction, block: Block, site: number): void {
    if (!this.#fn.isKernel) unsupported('the emulator cannot wait for other work-items in a recursive function');
    const index = this.#waiting.indexOf(block);
    const [gathering, action, operation, bits] = literalsOf(wait);
    this.waits[index] = { site, gathering, action, operation, bits };
    const recent = blocksSinceLastWait(block, this.#fn, this.graph);
    for (const { value, home } of this.#locals.liveAt.get(block.successors[0].id) ?? []) {
      if (recent.has(home.id)) this.#transfer('store', value);
    }
    this.code.constant('i32', index + 1).op('return');
  }

  /** Between the value's locals and its place in the record. */
  #transfer(access: 'load' | 'store', value: Instruction): void {
    const { code } = this;
    const types = leavesOf(value.type);
    const start = this.#savedAt.get(value) ?? this.recordBytes;
    this.#savedAt.set(value, start);
    this.recordBytes = Math.max(this.recordBytes, start + SAVED_BYTES * types.length);
    this.#locals.of(value)?.forEach((local, leaf) => {
      code.op('local.get', RECORD_LOCAL);
      if (access === 'store') code.op('local.get', local);
      code.access(`${types[leaf]}.${access}`, start + SAVED_BYTES * leaf);
      if (access === 'load') code.op('local.set', local);
    });
  }

  #leave({ op, operands, targets }: Instruction, block: Block): void {
    const { code } = this;
    if (op === Opcode.Ret || op === Opcode.Unreachable) {
      if (this.#fn.isKernel) code.constant('i32', OUTSIDE);
      else if (op === Opcode.Ret) for (const result of operands) this.#pushWhole(result);
      else for (const type of this.#signature.results) code.constant(type, 0);
      code.op('return');
    } else if (op === Opcode.CondBr) {
      this.push(operands[0]);
      this.#nesting.when(() => this.#follow(block, targets[0]));
      this.#follow(block, targets[1]);
    } else if (op !== Opcode.Br && op !== Opcode.Switch) unsupported('the emulator cannot run this instruction');
    else if (!waitIn(block)) {
      for (let index = 1; index < targets.length; index++) {
        this.push(operands[0]);
        this.push(operands[index]);
        code.op(`${wasmTypeOf(operands[0].type)}.eq`);
        this.#nesting.when(() => this.#follow(block, targets[index]));
      }
      this.#follow(block, targets[0]);
    }
  }

  /** The stack holds all the phis' values before any phi is set. */
  #follow(from: Block, to: Block): void {
    const phis = phisOf(to);
    for (const { operands, targets } of phis) this.#pushWhole(operands[targets.indexOf(from)]);
    for (const phi of phis.reverse()) this.#set(phi);
    this.#nesting.branch(nodeOf(to));
  }
}

/** Node 0 chooses where to start. */
function nodeOf({ id }: Block): number {
  return id + 1;
}
