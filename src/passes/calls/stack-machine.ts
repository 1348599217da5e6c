// Joins functions that call one another into one that calls none of them. A call saves what is live in private
// arrays, one element for each level, and jumps; a return jumps back. So the code does not grow with the depth.
import { liveAtStart } from '../../analysis/liveness.ts';
import { Builder } from '../../ir/builder.ts';
import { orderBlocks, phisOf } from '../../ir/cfg.ts';
import { callArguments, calledFunction, type Instruction } from '../../ir/instruction.ts';
import { alignUp } from '../../ir/layout.ts';
import { Block, type IrFunction, type Module } from '../../ir/module.ts';
import { CALLS, Opcode, Predicate } from '../../ir/opcode.ts';
import { forEachInstruction, rewriteFunction } from '../../ir/rewrite.ts';
import { AddressSpace, type Type } from '../../ir/type.ts';
import type { Argument, Value } from '../../ir/value.ts';
import { promoteAllocas } from '../optimize/promote.ts';

/** A call within the group, which ends its block. */
interface Site {
  readonly call: Instruction;
  readonly before: Block;
  readonly after: Block;
}

interface Member {
  readonly state: number;
  /** By parameter: the variable that a call leaves the argument in. None for one that every call passes on as it is. */
  readonly slots: readonly (Value | undefined)[];
  /** By parameter: what the first call passes. */
  readonly given: readonly Value[];
  readonly result: Value | undefined;
}

export class StackMachine {
  /** Its parameters are the member to start in, and for each member its parameters and a pointer to its result. */
  readonly fn: IrFunction;
  private readonly module: Module;
  private readonly builder: Builder;
  private readonly depth: number;
  private readonly members = new Map<IrFunction, Member>();
  /** By state: where the dispatcher goes. State 0 leaves, and the members' entries follow it. */
  private readonly places = [new Block()];
  private readonly dispatcher = new Block();
  private readonly overflow = new Block();
  private readonly state: Value;
  private readonly level: Value;
  /** By level: the state that a return goes on in. */
  private readonly returns: Value;

  constructor(module: Module, group: readonly IrFunction[], depth: number) {
    const { types, constants } = module;
    const resultPointer = types.pointer(AddressSpace.Private);
    const parameters = group.flatMap(({ functionType }) => [...functionType.parameters, resultPointer]);
    this.module = module;
    this.depth = depth;
    this.fn = module.addFunction(`${group[0].name}.stack`, types.function(types.void, [types.i32, ...parameters]));
    this.fn.linkage = 'internal';
    this.fn.position = group[0].position;
    this.builder = new Builder(module, this.fn);
    const [start, ...rest] = this.fn.arguments;
    this.state = this.variableWith(start);
    this.level = this.variableWith(constants.i32(0));
    this.returns = this.builder.alloca(types.array(types.i32, depth));
    this.builder.store(constants.i32(0), this.returns);
    for (const fn of group) {
      const given = rest.splice(0, fn.arguments.length);
      const [result] = rest.splice(0, 1);
      const varies = (parameter: Argument): boolean => group.length > 1 || isVaried(fn, parameter);
      const slots = fn.arguments.map((parameter) =>
        varies(parameter) ? this.variableWith(given[parameter.id]) : undefined,
      );
      const state = this.places.push(new Block()) - 1;
      this.members.set(fn, {
        state,
        slots,
        given,
        result: fn.functionType.result.kind === 'void' ? undefined : result,
      });
    }
  }

  /** Takes the members' bodies. `overflow` builds what a call past the last level does, which must not return. */
  build(overflow: (builder: Builder) => void): void {
    const { builder, fn, places } = this;
    builder.branch(this.dispatcher);
    for (const [original, member] of this.members) this.absorb(original, member);
    builder.enter(this.dispatcher);
    const cases = places.slice(1).map((_, index) => builder.constants.i32(index + 1));
    builder.emit(Opcode.Switch, builder.types.void, [builder.load(builder.types.i32, this.state), ...cases]).targets =
      places;
    builder.enter(places[0]);
    builder.ret();
    builder.enter(this.overflow);
    overflow(builder);
    orderBlocks(fn);
    promoteAllocas(this.module, fn);
  }

  /** Gives a member a body that starts the machine. */
  buildEntry(fn: IrFunction): void {
    const { constants, types } = this.module;
    const builder = new Builder(this.module, fn);
    const { result } = fn.functionType;
    const slot = result.kind === 'void' ? undefined : builder.alloca(result);
    const none = constants.poison(types.pointer(AddressSpace.Private));
    const args = [...this.members.keys()].flatMap((other) =>
      other === fn
        ? [...fn.arguments, slot ?? none]
        : [...other.arguments.map(({ type }) => constants.poison(type)), this.spareResult(builder, other)],
    );
    builder.call(this.fn, [constants.i32((this.members.get(fn) as Member).state), ...args]);
    builder.ret(slot && builder.load(result, slot));
  }

  private spareResult(builder: Builder, { functionType: { result } }: IrFunction): Value {
    return builder.alloca(result.kind === 'void' ? builder.types.i32 : result);
  }

  private variableWith(value: Value): Value {
    const variable = this.builder.alloca(value.type);
    this.builder.store(value, variable);
    return variable;
  }

  /** The current level's element of an array that has one for each. */
  private atLevel(array: Value): Value {
    const { builder } = this;
    return builder.gep((array as Instruction).elementType as Type, array, [
      0,
      builder.load(builder.types.i32, this.level),
    ]);
  }

  private absorb(fn: IrFunction, member: Member): void {
    const { builder } = this;
    const sites = this.cutAtCalls(fn);
    this.addPrologue(fn, member);
    const live = liveAtStart(fn);
    const saved = sites.map(({ call, after }) => [...live[after.id]].filter((value) => value !== call));
    const variables = this.keepInVariables(fn, new Set([...saved.flat(), ...sites.map(({ call }) => call)]));
    const stacks = new Map(
      [...new Set(saved.flat())].map((value) => [value, builder.alloca(builder.types.array(value.type, this.depth))]),
    );
    const blocks = fn.blocks;
    fn.blocks = [];
    for (const block of blocks) {
      builder.enter(block);
      if (block.terminator.op === Opcode.Ret) this.leave(block.instructions.pop() as Instruction, member);
    }
    sites.forEach((site, index) => {
      const kept = saved[index].map((value) => ({
        value,
        variable: variables.get(value) as Value,
        stack: stacks.get(value) as Value,
      }));
      builder.block = site.before;
      builder.origin = site.call;
      site.before.instructions.splice(site.before.instructions.indexOf(site.call));
      for (const { value, variable, stack } of kept)
        builder.store(builder.load(value.type, variable), this.atLevel(stack));
      this.descend(site.call);
      for (const { value, variable, stack } of kept)
        builder.store(builder.load(value.type, this.atLevel(stack)), variable);
      const { result } = this.members.get(calledFunction(site.call) as IrFunction) as Member;
      if (result) builder.store(builder.load(site.call.type, result), variables.get(site.call) as Value);
      builder.branch(site.after);
    });
  }

  private cutAtCalls(fn: IrFunction): Site[] {
    const sites: Site[] = [];
    const cut = (call: Instruction, builder: Builder): Value | null | undefined => {
      if (!this.members.has(calledFunction(call) as IrFunction)) return undefined;
      const site = {
        call: builder.append(call.copy(call.type, call.operands)),
        before: builder.block,
        after: new Block(),
      };
      sites.push(site);
      builder.branch(site.after);
      builder.enter(site.after);
      return call.type.kind === 'void' ? null : site.call;
    };
    rewriteFunction(this.module, fn, cut, CALLS);
    return sites;
  }

  /** A new first block reads the arguments, and finds this level's variables. */
  private addPrologue(fn: IrFunction, { state, slots, given }: Member): void {
    const { builder } = this;
    builder.block = this.places[state];
    const standIns = new Map<Value, Value>();
    for (const parameter of fn.arguments) {
      const slot = slots[parameter.id];
      const value = slot ? builder.load(parameter.type, slot) : given[parameter.id];
      standIns.set(parameter, this.ownCopy(parameter, value));
    }
    const [entry] = fn.blocks;
    for (const alloca of entry.instructions) {
      const [count] = alloca.operands;
      if (alloca.op !== Opcode.Alloca || count.kind !== 'int') continue;
      const type = builder.types.array(alloca.elementType as Type, count.signed);
      standIns.set(alloca, builder.cast(Opcode.AddrSpaceCast, this.levelVariable(type, alloca.align), alloca.type));
    }
    entry.instructions = entry.instructions.filter((instruction) => !standIns.has(instruction));
    forEachInstruction(fn, (instruction) => {
      instruction.operands = instruction.operands.map((operand) => standIns.get(operand) ?? operand);
    });
    builder.branch(entry);
    fn.blocks = [builder.block, ...fn.blocks];
  }

  private ownCopy({ attributes, type }: Argument, argument: Value): Value {
    const { builder } = this;
    const copied = attributes.get('byval');
    if (typeof copied !== 'object') return argument;
    const copy = this.levelVariable(copied, Number(attributes.get('align') ?? 1));
    builder.store(builder.load(copied, argument), copy);
    return builder.cast(Opcode.AddrSpaceCast, copy, type);
  }

  private levelVariable(type: Type, stated: number): Value {
    const { types, layout } = this.module;
    const align = Math.max(stated, layout.alignOf(type));
    const size = layout.sizeOf(type);
    const element = size % align === 0 ? type : types.array(types.i8, alignUp(size, align));
    return this.atLevel(this.builder.alloca(types.array(element, this.depth), align));
  }

  /** These values will be defined in more than one place. Each is stored where it is made, and loaded at each use. */
  private keepInVariables(fn: IrFunction, values: ReadonlySet<Instruction>): Map<Value, Value> {
    const { builder } = this;
    const typed = [...values].filter(({ type }) => type.kind !== 'void');
    const variables = new Map<Value, Value>(typed.map((value) => [value, builder.alloca(value.type)]));
    const current = (value: Value): Value => {
      const variable = variables.get(value);
      return variable ? builder.load(value.type, variable) : value;
    };
    const keep = (value: Instruction): void => {
      const variable = variables.get(value);
      if (variable) builder.store(value, variable);
    };
    for (const block of fn.blocks) {
      const phis = phisOf(block);
      const rest = block.instructions.slice(phis.length);
      const successors = new Set(block.successors);
      builder.block = block;
      block.instructions = phis.slice();
      for (const phi of phis) keep(phi);
      for (const instruction of rest) {
        instruction.operands = instruction.operands.map(current);
        for (const phi of instruction === rest.at(-1) ? [...successors].flatMap(leadingPhis) : []) {
          phi.operands = phi.operands.map((value, index) => (phi.targets[index] === block ? current(value) : value));
        }
        block.instructions.push(instruction);
        keep(instruction);
      }
    }
    return variables;
  }

  /** Jumps to the callee, and goes on where its return will arrive. */
  private descend(call: Instruction): void {
    const { builder, places } = this;
    const { types, constants } = builder;
    const { state, slots } = this.members.get(calledFunction(call) as IrFunction) as Member;
    const [fits, resume] = [new Block(), new Block()];
    const next = builder.add(builder.load(types.i32, this.level), 1);
    builder.branchIf(builder.compare(Predicate.Ult, next, this.depth), fits, this.overflow);
    builder.enter(fits);
    builder.store(next, this.level);
    builder.store(constants.i32(places.push(resume) - 1), this.atLevel(this.returns));
    callArguments(call).forEach((argument, index) => {
      const slot = slots[index];
      if (slot) builder.store(argument, slot);
    });
    builder.store(constants.i32(state), this.state);
    builder.branch(this.dispatcher);
    builder.enter(resume);
  }

  private leave({ operands: [value] }: Instruction, { result }: Member): void {
    const { builder } = this;
    const { i32 } = builder.types;
    if (result) builder.store(value, result);
    builder.store(builder.load(i32, this.atLevel(this.returns)), this.state);
    builder.store(builder.sub(builder.load(i32, this.level), 1), this.level);
    builder.branch(this.dispatcher);
  }
}

/** Also of a block that is being rebuilt, and has no terminator yet. */
function leadingPhis({ instructions }: Block): Instruction[] {
  return instructions.filter(({ op }) => op === Opcode.Phi);
}

function isVaried(fn: IrFunction, parameter: Argument): boolean {
  let varies = parameter.attributes.has('byval');
  const compare = (call: Instruction): void => {
    varies ||= calledFunction(call) === fn && call.operands[parameter.id] !== parameter;
  };
  forEachInstruction(fn, compare, CALLS);
  return varies;
}
