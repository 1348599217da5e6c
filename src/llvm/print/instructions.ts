// Instructions as IR text writes them. Canonical builtins, which LLVM lacks, get a form that is only for people.
import type { Atomicity, Instruction } from '../../ir/instruction.ts';
import type { Block } from '../../ir/module.ts';
import { isBinary, isCast, Opcode } from '../../ir/opcode.ts';
import { addressSpaceOf, type FunctionType, type Type } from '../../ir/type.ts';
import { OperandKind } from '../../spirv/enums.generated.ts';
import { enumerants, GLSL_STD, INSTRUCTIONS, OPENCL_STD } from '../../spirv/grammar.ts';
import { ATOMIC_OPERATIONS, OPCODE_NAMES, ORDERINGS, predicateName } from '../keywords.ts';
import { printString } from './names.ts';
import { type Printer, printCallingConvention, printFlags, UNKNOWN } from './printer.ts';

/** With a space before it; nothing for space 0. */
export function printAddressSpace(pointer: Type): string {
  return addressSpaceOf(pointer) > 0 ? ` addrspace(${addressSpaceOf(pointer)})` : '';
}

function label(printer: Printer, block: Block): string {
  return `label %${printer.blockName(block)}`;
}

function labels(printer: Printer, blocks: readonly Block[]): string {
  return blocks.map((block) => label(printer, block)).join(', ');
}

function atomicity(op: Opcode, { scope, ordering, failureOrdering }: Atomicity): string {
  const failure = op === Opcode.CmpXchg ? ` ${ORDERINGS[failureOrdering]}` : '';
  return `${scope && ` syncscope(${printString(scope)})`} ${ORDERINGS[ordering]}${failure}`;
}

function access(printer: Printer, { op, operands, atomic, align }: Instruction): string {
  return ` ${printer.operands(operands)}${atomic ? atomicity(op, atomic) : ''}${align ? `, align ${align}` : ''}`;
}

function call(printer: Printer, { operands, elementType, subop, attributes }: Instruction): string {
  const type = elementType as FunctionType;
  const callee = operands[operands.length - 1];
  let list = '';
  for (let index = 0; index < operands.length - 1; index++) {
    const argument = operands[index];
    const marks = printer.attributes(attributes?.parameters[index]);
    list += `${list && ', '}${printer.type(argument.type)}${marks} ${printer.value(argument)}`;
  }
  const before = `${printCallingConvention(subop)}${printer.attributes(attributes?.result)}${printAddressSpace(callee.type)}`;
  const signature = `${printer.type(type.variadic ? type : type.result)} ${printer.value(callee)}`;
  return `${before} ${signature}(${list})${printer.attributes(attributes?.function)}`;
}

function switchCases(printer: Printer, { operands, targets }: Instruction): string {
  const [otherwise, ...cases] = operands.map(
    (value, index) => `${printer.operand(value)}, ${label(printer, targets[index])}`,
  );
  return ` ${otherwise} [${cases.map((text) => `\n    ${text}`).join('')}\n  ]`;
}

function alloca(printer: Printer, { type, elementType, operands: [count], align }: Instruction): string {
  const isSingle = count === printer.module.constants.i32(1);
  const space = printAddressSpace(type);
  const tail = `${isSingle ? '' : `, ${printer.operand(count)}`}${align ? `, align ${align}` : ''}${space && `,${space}`}`;
  return ` ${printer.type(elementType as Type)}${tail}`;
}

function pair(printer: Printer, { operands: [left, right] }: Instruction): string {
  return ` ${printer.operand(left)}, ${printer.value(right)}`;
}

/** What follows the opcode and the flags. */
function details(printer: Printer, instruction: Instruction): string {
  const { op, type, operands, targets } = instruction;
  if (isBinary(op)) return pair(printer, instruction);
  if (isCast(op)) return ` ${printer.operand(operands[0])} to ${printer.type(type)}`;
  switch (op) {
    case Opcode.Ret:
      return operands.length === 0 ? ' void' : ` ${printer.operand(operands[0])}`;
    case Opcode.Br:
      return ` ${labels(printer, targets)}`;
    case Opcode.CondBr:
      return ` ${printer.operand(operands[0])}, ${labels(printer, targets)}`;
    case Opcode.Switch:
      return switchCases(printer, instruction);
    case Opcode.Unreachable:
      return '';
    case Opcode.IndirectBr:
      return ` ${printer.operand(operands[0])}, [${labels(printer, targets)}]`;
    case Opcode.Invoke:
      return `${call(printer, instruction)} to ${label(printer, targets[0])} unwind ${label(printer, targets[1])}`;
    case Opcode.CallBr:
      return `${call(printer, instruction)} to ${label(printer, targets[0])} [${labels(printer, targets.slice(1))}]`;
    case Opcode.ICmp:
    case Opcode.FCmp:
      return ` ${predicateName(instruction.subop)}${pair(printer, instruction)}`;
    case Opcode.Alloca:
      return alloca(printer, instruction);
    case Opcode.Load:
      return ` ${printer.type(type)},${access(printer, instruction)}`;
    case Opcode.Store:
    case Opcode.CmpXchg:
      return access(printer, instruction);
    case Opcode.AtomicRmw:
      return ` ${ATOMIC_OPERATIONS[instruction.subop]}${access(printer, instruction)}`;
    case Opcode.Fence:
      return atomicity(op, instruction.atomic as Atomicity);
    case Opcode.GetElementPtr:
      return ` ${printer.type(instruction.elementType as Type)}, ${printer.operands(operands)}`;
    case Opcode.Call:
      return call(printer, instruction);
    case Opcode.VaArg:
      return ` ${printer.operand(operands[0])}, ${printer.type(type)}`;
    case Opcode.LandingPad:
      return ` ${printer.type(type)} cleanup`;
    default:
      return ` ${printer.operands(operands)}${printer.indices(op, instruction.indices)}`;
  }
}

/** The IR may hold one entry for a predecessor with several edges, where LLVM wants one for each edge. */
function phiEntries(
  printer: Printer,
  { type, operands, targets }: Instruction,
  predecessors?: readonly Block[],
): string {
  const isComplete = !predecessors || predecessors.length <= targets.length;
  const values = isComplete ? undefined : new Map(targets.map((from, index) => [from, operands[index]]));
  const entries = (isComplete ? targets : predecessors).map((from, index) => {
    const value = values ? values.get(from) : operands[index];
    return `[ ${value ? printer.value(value) : UNKNOWN}, %${printer.blockName(from)} ]`;
  });
  return ` ${printer.type(type)} ${entries.join(', ')}`;
}

function builtinName({ op, subop }: Instruction): string {
  if (op === Opcode.Spirv) return INSTRUCTIONS.nameOf(subop);
  if (op === Opcode.BuiltIn) return `BuiltIn.${enumerants(OperandKind.BuiltIn).nameOf(subop)}`;
  return op === Opcode.OpenClStd ? `OpenCL.std.${OPENCL_STD.nameOf(subop)}` : `GLSL.std.450.${GLSL_STD.nameOf(subop)}`;
}

function operation(printer: Printer, instruction: Instruction, predecessors?: readonly Block[]): string {
  const { op, type, operands, atomic } = instruction;
  const flags = printFlags(instruction.flags);
  if (op >= Opcode.Spirv)
    return `${builtinName(instruction)}${flags} ${printer.type(type)} (${printer.operands(operands)})`;
  if (op === Opcode.Phi) return `phi${flags}${phiEntries(printer, instruction, predecessors)}`;
  const marker = atomic && (op === Opcode.Load || op === Opcode.Store) ? ' atomic' : '';
  return `${OPCODE_NAMES[op]}${marker}${flags}${details(printer, instruction)}`;
}

/** Without metadata. The printer has entered the function. `predecessors` has a block for each edge that leads here. */
export function printOperation(printer: Printer, instruction: Instruction, predecessors?: readonly Block[]): string {
  const text = operation(printer, instruction, predecessors);
  return instruction.type === printer.module.types.void ? text : `${printer.value(instruction)} = ${text}`;
}
