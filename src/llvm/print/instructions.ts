// Instructions as IR text writes them. Canonical builtins, which LLVM lacks, get a form that is only for people.
import type { Atomicity, Instruction } from '../../ir/instruction.ts';
import type { Block } from '../../ir/module.ts';
import { isBinary, isCast, Opcode } from '../../ir/opcode.ts';
import { addressSpaceOf, type FunctionType, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { OperandKind } from '../../spirv/enums.generated.ts';
import { enumerants, GLSL_STD, INSTRUCTIONS, OPENCL_STD } from '../../spirv/grammar.ts';
import type { TextBuffer } from '../../support/text-buffer.ts';
import { ATOMIC_OPERATIONS, OPCODE_NAMES, ORDERINGS, predicateName } from '../keywords.ts';
import { printString } from './names.ts';
import { type Printer, printCallingConvention, printFlags, UNKNOWN } from './printer.ts';

const SPACE = 32;
const PERCENT = 37;

/** With a space before it; nothing for space 0. */
export function printAddressSpace(pointer: Type): string {
  return addressSpaceOf(pointer) > 0 ? ` addrspace(${addressSpaceOf(pointer)})` : '';
}

function atomicity(op: Opcode, { scope, ordering, failureOrdering }: Atomicity): string {
  const failure = op === Opcode.CmpXchg ? ` ${ORDERINGS[failureOrdering]}` : '';
  return `${scope && ` syncscope(${printString(scope)})`} ${ORDERINGS[ordering]}${failure}`;
}

function builtinName({ op, subop }: Instruction): string {
  if (op === Opcode.Spirv) return INSTRUCTIONS.nameOf(subop);
  if (op === Opcode.BuiltIn) return `BuiltIn.${enumerants(OperandKind.BuiltIn).nameOf(subop)}`;
  return op === Opcode.OpenClStd ? `OpenCL.std.${OPENCL_STD.nameOf(subop)}` : `GLSL.std.450.${GLSL_STD.nameOf(subop)}`;
}

/** Each method writes `before`, where it takes one, and then its part. The printer has entered the function. */
export class InstructionWriter {
  private readonly printer: Printer;
  private readonly out: TextBuffer;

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
      out.ascii(' = ');
    }
    out.ascii(op >= Opcode.Spirv ? builtinName(instruction) : OPCODE_NAMES[op]);
    if (instruction.atomic && (op === Opcode.Load || op === Opcode.Store)) out.ascii(' atomic');
    if (instruction.flags !== 0) out.ascii(printFlags(instruction.flags));
    if (op === Opcode.Phi) this.phi(instruction, predecessors);
    else this.details(instruction);
  }

  value(value: Value): void {
    const name = this.printer.localName(value);
    if (name === undefined) this.out.ascii(this.printer.value(value));
    else {
      this.out.byte(PERCENT);
      this.name(name);
    }
  }

  name(name: string | number): void {
    if (typeof name === 'number') this.out.decimal(name);
    else this.out.ascii(name);
  }

  type(before: string, type: Type): void {
    this.out.ascii(before);
    this.out.ascii(this.printer.type(type));
  }

  private operand(before: string, value: Value): void {
    this.type(before, value.type);
    this.out.byte(SPACE);
    this.value(value);
  }

  private operands(before: string, values: readonly Value[]): void {
    for (let index = 0; index < values.length; index++) this.operand(index === 0 ? before : ', ', values[index]);
  }

  private pair({ operands }: Instruction): void {
    this.operand(' ', operands[0]);
    this.out.ascii(', ');
    this.value(operands[1]);
  }

  private label(before: string, block: Block): void {
    this.out.ascii(before);
    this.out.ascii('label %');
    this.name(this.printer.blockName(block));
  }

  private labels(before: string, blocks: readonly Block[]): void {
    this.out.ascii(before);
    for (let index = 0; index < blocks.length; index++) this.label(index === 0 ? '' : ', ', blocks[index]);
  }

  private alignment(align: number): void {
    if (align !== 0) this.out.ascii(`, align ${align}`);
  }

  private access(before: string, { op, operands, atomic, align }: Instruction): void {
    this.operands(before, operands);
    if (atomic) this.out.ascii(atomicity(op, atomic));
    this.alignment(align);
  }

  private call({ operands, elementType, subop, attributes }: Instruction): void {
    const { out, printer } = this;
    const type = elementType as FunctionType;
    const callee = operands[operands.length - 1];
    out.ascii(printCallingConvention(subop));
    if (attributes) out.ascii(printer.attributes(attributes.result));
    out.ascii(printAddressSpace(callee.type));
    this.type(' ', type.variadic ? type : type.result);
    out.byte(SPACE);
    this.value(callee);
    out.ascii('(');
    for (let index = 0; index < operands.length - 1; index++) {
      this.type(index === 0 ? '' : ', ', operands[index].type);
      if (attributes) out.ascii(printer.attributes(attributes.parameters[index]));
      out.byte(SPACE);
      this.value(operands[index]);
    }
    out.ascii(')');
    if (attributes) out.ascii(printer.attributes(attributes.function));
  }

  private switchCases({ operands, targets }: Instruction): void {
    for (let index = 0; index < operands.length; index++) {
      this.operand(index === 0 ? ' ' : '\n    ', operands[index]);
      this.label(', ', targets[index]);
      if (index === 0) this.out.ascii(' [');
    }
    this.out.ascii('\n  ]');
  }

  private alloca({ type, elementType, operands, align }: Instruction): void {
    const space = printAddressSpace(type);
    this.type(' ', elementType as Type);
    if (operands[0] !== this.printer.module.constants.i32(1)) this.operand(', ', operands[0]);
    this.alignment(align);
    if (space) this.out.ascii(`,${space}`);
  }

  /** The IR may hold one entry for a predecessor with several edges, where LLVM wants one for each edge. */
  private phi({ type, operands, targets }: Instruction, predecessors: readonly Block[] | undefined): void {
    const { out } = this;
    const sources = predecessors && predecessors.length > targets.length ? predecessors : targets;
    const values = sources === targets ? undefined : new Map(targets.map((from, index) => [from, operands[index]]));
    this.type(' ', type);
    for (let index = 0; index < sources.length; index++) {
      const value = values ? values.get(sources[index]) : operands[index];
      out.ascii(index === 0 ? ' [ ' : ', [ ');
      if (value) this.value(value);
      else out.ascii(UNKNOWN);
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
      this.operand(' ', operands[0]);
      this.type(op === Opcode.VaArg ? ', ' : ' to ', type);
    } else if (op === Opcode.Call) this.call(instruction);
    else if (op === Opcode.Br) this.labels(' ', targets);
    else if (op === Opcode.CondBr) {
      this.operand(' ', operands[0]);
      this.labels(', ', targets);
    } else if (op === Opcode.ICmp || op === Opcode.FCmp) {
      out.byte(SPACE);
      out.ascii(predicateName(instruction.subop));
      this.pair(instruction);
    } else if (op === Opcode.Load) {
      this.type(' ', type);
      this.access(', ', instruction);
    } else if (op === Opcode.Store || op === Opcode.CmpXchg) this.access(' ', instruction);
    else if (op === Opcode.GetElementPtr) {
      this.type(' ', instruction.elementType as Type);
      this.operands(', ', operands);
    } else if (op === Opcode.Ret && operands.length === 0) out.ascii(' void');
    else if (op === Opcode.Alloca) this.alloca(instruction);
    else if (op === Opcode.Switch) this.switchCases(instruction);
    else if (op === Opcode.AtomicRmw) this.access(` ${ATOMIC_OPERATIONS[instruction.subop]} `, instruction);
    else if (op === Opcode.Fence) out.ascii(atomicity(op, instruction.atomic as Atomicity));
    else if (op >= Opcode.LandingPad || targets.length > 0 || op === Opcode.IndirectBr) this.unusual(instruction);
    else {
      this.operands(' ', operands);
      out.ascii(this.printer.indices(op, instruction.indices));
    }
  }

  /** Canonical builtins, and the control flow that SPIR-V cannot express. */
  private unusual(instruction: Instruction): void {
    const { op, type, operands, targets } = instruction;
    if (op >= Opcode.LandingPad) {
      this.type(' ', type);
      this.out.ascii(op === Opcode.LandingPad ? ' cleanup' : ` (${this.printer.operands(operands)})`);
      return;
    }
    if (op === Opcode.IndirectBr) {
      this.operand(' ', operands[0]);
      this.labels(', [', targets);
    } else {
      this.call(instruction);
      this.label(' to ', targets[0]);
      this.labels(op === Opcode.Invoke ? ' unwind ' : ' [', targets.slice(1));
    }
    if (op !== Opcode.Invoke) this.out.ascii(']');
  }
}
