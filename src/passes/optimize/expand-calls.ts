// Puts copies of callees in the place of one function's calls, and goes on into the copies.

import { NO_ATTRIBUTES } from '../../ir/annotation.ts';
import { Builder } from '../../ir/builder.ts';
import { orderBlocks } from '../../ir/cfg.ts';
import { noteInlining } from '../../ir/debug-tracking.ts';
import { calledFunction, Instruction } from '../../ir/instruction.ts';
import { Block, type IrFunction, type Module } from '../../ir/module.ts';
import { CallingConvention, Opcode } from '../../ir/opcode.ts';
import { applyReplacements, numberValues } from '../../ir/rewrite.ts';
import type { Type } from '../../ir/type.ts';
import type { Argument, Value } from '../../ir/value.ts';
import { listOf, mapped } from '../../support/arrays.ts';

/** Code without a source line of its own gets the call's. */
function copyBody(module: Module, callee: IrFunction, args: readonly Value[], call: Instruction): Block[] {
  numberValues(callee);
  const values = args.slice();
  const blocks = callee.blocks.map((original, index) => {
    original.id = index;
    const block = new Block(original.name);
    block.instructions = mapped(original.instructions, (instruction) => {
      const copy = instruction.copy(instruction.type, instruction.operands);
      copy.location ??= call.location;
      values.push(copy);
      return copy;
    });
    return block;
  });
  const valueFor = (value: Value): Value =>
    value.kind === 'instruction' || value.kind === 'argument' ? values[value.id] : value;
  for (const block of blocks) {
    for (const copy of block.instructions) {
      copy.operands = mapped(copy.operands, valueFor);
      if (copy.targets.length > 0) copy.targets = mapped(copy.targets, (target) => blocks[target.id]);
    }
  }
  if (module.debugInfo) noteInlining(callee, values, call);
  return blocks;
}

function memcpyFor(module: Module, source: Type): IrFunction {
  const { types } = module;
  const name = `llvm.memcpy.p0.p${source.kind === 'pointer' ? source.addressSpace : 0}.i32`;
  const known = module.functions.findLast((fn) => fn.name === name);
  if (known) return known;
  const fn = module.addFunction(name, types.function(types.void, [types.pointer(0), source, types.i32, types.i1]));
  fn.callingConvention = CallingConvention.C;
  return fn;
}

function isFixedAlloca({ op, operands }: Instruction): boolean {
  return op === Opcode.Alloca && operands[0].kind === 'int';
}

type Inlined = Pick<ReadonlySet<IrFunction>, 'has'>;

class Expander {
  private readonly module: Module;
  private readonly fn: IrFunction;
  private readonly inlined: Inlined;
  private readonly builder: Builder;
  /** The blocks whose calls are yet to be inlined. */
  private readonly pending: Block[];
  /** For the entry block, so that an alloca in a loop takes its memory once. */
  private readonly allocas: Instruction[] = [];
  /** Of each block that is cut at a call, the piece that has its terminator. */
  private readonly lastPieces = new Map<Block, Block>();

  constructor(module: Module, fn: IrFunction, inlined: Inlined) {
    this.module = module;
    this.fn = fn;
    this.inlined = inlined;
    this.builder = new Builder(module, fn);
    this.pending = fn.blocks;
  }

  expand(): void {
    const { fn, lastPieces } = this;
    fn.blocks = listOf();
    // The loop also meets the blocks that it adds.
    for (const block of this.pending) this.expandBlock(block);
    fn.blocks[0].instructions = this.allocas.concat(fn.blocks[0].instructions);
    for (const block of fn.blocks) {
      for (const phi of block.instructions) {
        if (phi.op !== Opcode.Phi) break;
        phi.targets = mapped(phi.targets, (from) => lastPieces.get(from) ?? from);
      }
    }
    applyReplacements(fn);
    orderBlocks(fn);
  }

  private expandBlock(block: Block): void {
    const { builder } = this;
    const { instructions } = block;
    const isEntry = this.fn.blocks.length === 0;
    block.instructions = listOf();
    builder.enter(block);
    for (const instruction of instructions) {
      const callee = calledFunction(instruction);
      if (callee && this.inlined.has(callee)) this.inline(instruction, callee);
      else if (isEntry && isFixedAlloca(instruction)) this.allocas.push(instruction);
      else builder.append(instruction);
    }
    if (builder.block !== block) this.lastPieces.set(block, builder.block);
  }

  private inline(call: Instruction, callee: IrFunction): void {
    const { builder } = this;
    builder.origin = call;
    const args = callee.arguments.map((parameter) => this.pass(call, parameter));
    const blocks = copyBody(this.module, callee, args, call);
    for (const instruction of blocks[0].instructions) if (isFixedAlloca(instruction)) this.allocas.push(instruction);
    blocks[0].instructions = blocks[0].instructions.filter((instruction) => !isFixedAlloca(instruction));
    for (const block of blocks) this.pending.push(block);
    builder.branch(blocks[0]);
    builder.enter(new Block());
    const exits = blocks.filter(({ terminator }) => terminator.op === Opcode.Ret);
    const results = exits.map(({ terminator }) => terminator.operands[0]);
    for (const { terminator } of exits) {
      terminator.op = Opcode.Br;
      terminator.operands = listOf();
      terminator.targets = [builder.block];
    }
    if (call.type.kind === 'void') return;
    call.replacement =
      exits.length > 1 ? builder.phi(call.type, results, exits) : (results[0] ?? builder.constants.poison(call.type));
  }

  /** A `byval` parameter points to a copy of what the argument points to. */
  private pass(call: Instruction, { id, name, attributes }: Argument): Value {
    const { builder, module } = this;
    const argument = call.operands[id];
    const type = attributes.get('byval') ?? call.attributes?.parameters[id]?.get('byval');
    if (typeof type !== 'object') return argument;
    const { types, constants, layout } = module;
    const copy = new Instruction(Opcode.Alloca, types.pointer(0), [constants.i32(1)]);
    copy.name = name;
    copy.elementType = type;
    copy.align = Math.max(layout.alignOf(type), Number(attributes.get('align') ?? 1));
    this.allocas.push(copy);
    const aligned = (align: unknown): Map<string, number> => new Map([['align', Number(align ?? 1)]]);
    const size = constants.i32(layout.sizeOf(type));
    builder.call(memcpyFor(module, argument.type), [copy, argument, size, constants.bool(false)]).attributes = {
      function: NO_ATTRIBUTES,
      result: NO_ATTRIBUTES,
      parameters: [aligned(copy.align), aligned(attributes.get('align'))],
    };
    return builder.cast(Opcode.AddrSpaceCast, copy, argument.type);
  }
}

/** Requires that the inlined functions are not recursive. */
export function expandCalls(module: Module, fn: IrFunction, inlined: Inlined): void {
  new Expander(module, fn, inlined).expand();
}
