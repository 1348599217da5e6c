// Instructions as IR text writes them. Canonical builtins, which LLVM lacks, get a form of Volute's own.

import { isConstant } from '../../../ir/constant.ts';
import type { Atomicity, Instruction } from '../../../ir/instruction.ts';
import type { Block } from '../../../ir/module.ts';
import { isBinary, isCanonical, isCast, Opcode } from '../../../ir/opcode.ts';
import { addressSpaceOf, type FunctionType, type Type } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import { type Packed, pack, type TextBuffer } from '../../../support/text-buffer.ts';
import { canonicalName } from '../canonical-names.ts';
import { ATOMIC_OPERATIONS, OPCODE_NAMES, ORDERINGS, predicateName } from '../keywords.ts';
import { printString } from './names.ts';
import { type Printer, printCallingConvention, printFlags, UNKNOWN } from './printer.ts';

export const [NOTHING, SPACE, COMMA] = ['', ' ', ', '].map(pack);
const [LOCAL, ASSIGN, LABEL, TO] = [' %', ' =', 'label %', ' to '].map(pack);
const OPCODES = OPCODE_NAMES.map((name) => pack(` ${name}`));

/** With a space before it; nothing for space 0. */
export function printAddressSpace(pointer: Type): string {
  return addressSpaceOf(pointer) > 0 ? ` addrspace(${addressSpaceOf(pointer)})` : '';
}

function atomicity(op: Opcode, { scope, ordering, failureOrdering }: Atomicity): string {
  const failure = op === Opcode.CmpXchg ? ` ${ORDERINGS[failureOrdering]}` : '';
  return `${scope && ` syncscope(${printString(scope)})`} ${ORDERINGS[ordering]}${failure}`;
}

/** Each method writes `before`, or else a space, and then its part. The printer has entered the function. */
export class InstructionWriter {
  private readonly printer: Printer;
  private readonly out: TextBuffer;
  /** By id: the type alone, after a space and after a comma. */
  private readonly types: (Packed[] | undefined)[] = [];
  private readonly flags = new Map<number, Packed>();
  /** What stands between `call` and the arguments, by callee. */
  private readonly callHeads = new Map<Value, Packed>();
  private readonly constants = new Map<Value, Packed>();

  constructor(printer: Printer, out: TextBuffer) {
    this.printer = printer;
    this.out = out;
  }

  /** Without metadata. `predecessors` has a block for each edge that leads here. */
  operation(instruction: Instruction, predecessors: readonly Block[] | undefined): void {
    const { out } = this;
    const { op } = instruction;
    if (instruction.type !== this.printer.module.types.void) {
      this.value(instruction);
      out.put(ASSIGN);
    }
    out.put(isCanonical(op) ? pack(` ${canonicalName(instruction)}`) : OPCODES[op]);
    if (instruction.atomic && (op === Opcode.Load || op === Opcode.Store)) out.ascii(' atomic');
    if (instruction.flags !== 0) out.put(this.flags.get(instruction.flags) ?? this.packedFlags(instruction.flags));
    if (op === Opcode.Phi) this.phi(instruction, predecessors);
    else this.details(instruction);
  }

  value(value: Value): void {
    const name = this.printer.localName(value);
    if (name === undefined) this.out.put(this.constants.get(value) ?? this.packed(value));
    else {
      this.out.put(LOCAL);
      this.name(name);
    }
  }

  name(name: string | number): void {
    if (typeof name === 'number') this.out.decimal(name);
    else this.out.ascii(name);
  }

  type(before: Packed, type: Type): void {
    const { id } = type;
    if (before !== SPACE && before !== COMMA) this.out.put(before);
    const form = before === SPACE ? 1 : before === COMMA ? 2 : 0;
    this.out.put((id < this.types.length && this.types[id] ? this.types[id] : this.packedType(type))[form]);
  }

  private packedType(type: Type): Packed[] {
    const forms = ['', ' ', ', '].map((before) => pack(before + this.printer.type(type)));
    while (this.types.length <= type.id) this.types.push(undefined);
    this.types[type.id] = forms;
    return forms;
  }

  private packedFlags(flags: number): Packed {
    const text = pack(printFlags(flags));
    this.flags.set(flags, text);
    return text;
  }

  private packed(value: Value): Packed {
    const text = pack(` ${this.printer.value(value)}`);
    if (isConstant(value)) this.constants.set(value, text);
    return text;
  }

  private operand(before: Packed, value: Value): void {
    this.type(before, value.type);
    this.value(value);
  }

  private operands(before: Packed, values: readonly Value[]): void {
    for (let index = 0; index < values.length; index++) this.operand(index === 0 ? before : COMMA, values[index]);
  }

  private pair({ operands }: Instruction): void {
    this.operand(SPACE, operands[0]);
    this.out.ascii(',');
    this.value(operands[1]);
  }

  private label(before: Packed, block: Block): void {
    this.out.put(before);
    this.out.put(LABEL);
    this.name(this.printer.blockName(block));
  }

  private labels(before: Packed, blocks: readonly Block[]): void {
    this.out.put(before);
    for (let index = 0; index < blocks.length; index++) this.label(index === 0 ? NOTHING : COMMA, blocks[index]);
  }

  private alignment(align: number): void {
    if (align === 0) return;
    this.out.ascii(', align ');
    this.out.decimal(align);
  }

  private access(before: Packed, { op, operands, atomic, align }: Instruction): void {
    this.operands(before, operands);
    if (atomic) this.out.ascii(atomicity(op, atomic));
    this.alignment(align);
  }

  private call({ operands, elementType, subop, attributes }: Instruction): void {
    const { out, printer } = this;
    const type = elementType as FunctionType;
    const callee = operands[operands.length - 1];
    const isPlain =
      callee.kind === 'function' &&
      callee.callingConvention === subop &&
      callee.functionType === type &&
      !attributes?.result.size;
    let head = isPlain ? this.callHeads.get(callee) : undefined;
    if (!head) {
      const before =
        printCallingConvention(subop) + printer.attributes(attributes?.result) + printAddressSpace(callee.type);
      head = pack(`${before} ${printer.type(type.variadic ? type : type.result)} ${printer.value(callee)}(`);
      if (isPlain) this.callHeads.set(callee, head);
    }
    out.put(head);
    for (let index = 0; index < operands.length - 1; index++) {
      this.type(index === 0 ? NOTHING : COMMA, operands[index].type);
      if (attributes) out.ascii(printer.attributes(attributes.parameters[index]));
      this.value(operands[index]);
    }
    out.ascii(')');
    if (attributes) out.ascii(printer.attributes(attributes.function));
  }

  private switchCases({ operands, targets }: Instruction): void {
    for (let index = 0; index < operands.length; index++) {
      this.operand(pack(index === 0 ? ' ' : '\n    '), operands[index]);
      this.label(COMMA, targets[index]);
      if (index === 0) this.out.ascii(' [');
    }
    this.out.ascii('\n  ]');
  }

  private alloca({ type, elementType, operands, align }: Instruction): void {
    const space = printAddressSpace(type);
    this.type(SPACE, elementType as Type);
    if (operands[0] !== this.printer.module.constants.i32(1)) this.operand(COMMA, operands[0]);
    this.alignment(align);
    if (space) this.out.ascii(`,${space}`);
  }

  /** The IR may hold one entry for a predecessor with several edges, where LLVM wants one for each edge. */
  private phi({ type, operands, targets }: Instruction, predecessors: readonly Block[] | undefined): void {
    const { out } = this;
    const sources = predecessors && predecessors.length > targets.length ? predecessors : targets;
    const values = sources === targets ? undefined : new Map(targets.map((from, index) => [from, operands[index]]));
    this.type(SPACE, type);
    for (let index = 0; index < sources.length; index++) {
      const value = values ? values.get(sources[index]) : operands[index];
      out.ascii(index === 0 ? ' [' : ', [');
      if (value) this.value(value);
      else out.ascii(` ${UNKNOWN}`);
      out.ascii(', %');
      this.name(this.printer.blockName(sources[index]));
      out.ascii(' ]');
    }
  }

  /** What follows the opcode and the flags. */
  private details(instruction: Instruction): void {
    const { out } = this;
    const { op, type, operands, targets } = instruction;
    if (isBinary(op)) this.pair(instruction);
    else if (isCast(op) || op === Opcode.VaArg) {
      this.operand(SPACE, operands[0]);
      this.type(op === Opcode.VaArg ? COMMA : TO, type);
    } else if (op === Opcode.Call) this.call(instruction);
    else if (op === Opcode.Br) this.labels(SPACE, targets);
    else if (op === Opcode.CondBr) {
      this.operand(SPACE, operands[0]);
      this.labels(COMMA, targets);
    } else if (op === Opcode.ICmp || op === Opcode.FCmp) {
      out.put(SPACE);
      out.ascii(predicateName(instruction.subop));
      this.pair(instruction);
    } else if (op === Opcode.Load) {
      this.type(SPACE, type);
      this.access(COMMA, instruction);
    } else if (op === Opcode.Store || op === Opcode.CmpXchg) this.access(SPACE, instruction);
    else if (op === Opcode.GetElementPtr) {
      this.type(SPACE, instruction.elementType as Type);
      this.operands(COMMA, operands);
    } else if (op === Opcode.Ret && operands.length === 0) out.ascii(' void');
    else if (op === Opcode.Alloca) this.alloca(instruction);
    else if (op === Opcode.Switch) this.switchCases(instruction);
    else if (op === Opcode.AtomicRmw) this.access(pack(` ${ATOMIC_OPERATIONS[instruction.subop]} `), instruction);
    else if (op === Opcode.Fence) out.ascii(atomicity(op, instruction.atomic as Atomicity));
    else if (op === Opcode.LandingPad || isCanonical(op) || targets.length > 0 || op === Opcode.IndirectBr)
      this.unusual(instruction);
    else {
      this.operands(SPACE, operands);
      if (instruction.indices.length > 0) out.ascii(this.printer.indices(op, instruction.indices));
    }
  }

  /** Canonical builtins, and the control flow that SPIR-V cannot express. */
  private unusual(instruction: Instruction): void {
    const { op, type, operands, targets } = instruction;
    if (op === Opcode.LandingPad || isCanonical(op)) {
      this.type(SPACE, type);
      this.out.ascii(op === Opcode.LandingPad ? ' cleanup' : ` (${this.printer.operands(operands)})`);
      return;
    }
    if (op === Opcode.IndirectBr) {
      this.operand(SPACE, operands[0]);
      this.labels(pack(', ['), targets);
    } else {
      this.call(instruction);
      this.label(TO, targets[0]);
      this.labels(pack(op === Opcode.Invoke ? ' unwind ' : ' ['), targets.slice(1));
    }
    if (op !== Opcode.Invoke) this.out.ascii(']');
  }
}
