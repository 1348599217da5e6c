// Recovers what each opaque pointer points to. Every pointer takes the best evidence of its own uses; one without
// any joins a pointer that it flows to or from. Nothing here decides meaning: a poor guess costs a cast at the use.
import { calledFunction, type Instruction } from '../../ir/instruction.ts';
import type { IrFunction, Module } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { numberValues } from '../../ir/rewrite.ts';
import { memberType, type Type, type TypeTable } from '../../ir/type.ts';
import type { Argument, Value } from '../../ir/value.ts';
import { requiredPointee } from './builtin-pointees.ts';
import { declaredPointee } from './declared-pointees.ts';

/** The name of a target type that stands for a pointer whose pointee is known. */
export const TYPED_POINTER = 'volute.pointer';

/** Pointers to pointers are typed this far down, which also cuts cycles such as `p = *p`. */
const MAX_INDIRECTION = 3;

enum Evidence {
  None,
  /** Optimizers rewrite the types of address computations freely. */
  Stride,
  Access,
  /** A struct tells more than the access to its first member. */
  Struct,
  Declared,
  /** SPIR-V's rules leave no choice, even for what a pointee that is a pointer points to. */
  Fixed,
}

/** A set of the union-find. */
class Guess {
  parent: Guess | undefined = undefined;
  type: Type | undefined = undefined;
  evidence = Evidence.None;
  /** For a pointer to a pointer: the guess for what is stored there. */
  content: Guess | undefined = undefined;

  root(): Guess {
    let root: Guess = this;
    while (root.parent) {
      root.parent = root.parent.parent ?? root.parent;
      root = root.parent;
    }
    return root;
  }

  offer(type: Type | undefined, evidence: Evidence): void {
    if (!type || evidence <= this.evidence) return;
    this.type = type;
    this.evidence = evidence;
  }
}

/** What a `getelementptr` points to by its own types. */
export function indexedType({ elementType, operands }: Instruction): Type {
  let type = elementType as Type;
  for (let position = 2; position < operands.length; position++) {
    const index = operands[position];
    type = memberType(type, index.kind === 'int' ? index.signed : 0);
  }
  return type;
}

/** Whether a `getelementptr` counts bytes or arrays of them, which says nothing about what lies there. */
export function isByteOffset({ elementType, operands }: Instruction): boolean {
  const unit = elementType?.kind === 'array' && operands.length === 2 ? elementType.element : elementType;
  return unit?.kind === 'int' && unit.bits === 8;
}

class FunctionGuesses {
  /** By value id. */
  readonly values: (Guess | undefined)[] = [];
  readonly result = new Guess();
}

/** Enter every function and scan its instructions, then settle, then ask. */
export class Pointees {
  private readonly module: Module;
  private readonly types: TypeTable;
  private readonly guesses = new Map<IrFunction, FunctionGuesses>();
  /** Pairs of pointers of which one flows to the other. */
  private readonly flows: Guess[] = [];
  private current = new FunctionGuesses();

  constructor(module: Module) {
    this.module = module;
    this.types = module.types;
  }

  /** Numbers the function's values. */
  enter(fn: IrFunction): void {
    this.current = this.guessesOf(fn);
    this.current.values.length = numberValues(fn);
    for (const argument of fn.arguments) {
      if (argument.type.kind !== 'pointer') continue;
      const copied = argument.attributes.get('byval') ?? argument.attributes.get('sret');
      if (typeof copied === 'object') this.guess(argument).offer(copied, Evidence.Fixed);
      else this.guess(argument).offer(declaredPointee(this.module, fn, argument), Evidence.Declared);
    }
  }

  scan(instruction: Instruction): void {
    const { op, type, operands } = instruction;
    if (op === Opcode.Load) this.scanAccess(operands[0], instruction);
    else if (op === Opcode.Store) this.scanAccess(operands[1], operands[0]);
    else if (op === Opcode.GetElementPtr) this.scanAddress(instruction);
    else if (op === Opcode.Call) this.scanCall(instruction);
    else if (op === Opcode.Spirv || op === Opcode.OpenClStd) this.scanCanonical(instruction);
    else if (op === Opcode.Ret && operands[0]?.type.kind === 'pointer') {
      this.flow(operands[0], this.current.result);
    } else if (type.kind !== 'pointer') return;
    else if (op === Opcode.Alloca) this.guess(instruction).offer(instruction.elementType, Evidence.Declared);
    else if (op === Opcode.ExtractValue) this.guess(instruction).offer(this.types.i8, Evidence.Fixed);
    else this.scanDerived(instruction);
  }

  settle(): void {
    for (let index = 0; index < this.flows.length; index += 2) {
      const first = this.flows[index].root();
      const second = this.flows[index + 1].root();
      if (first === second) continue;
      if (!first.type) first.parent = second;
      else if (!second.type) second.parent = first;
    }
    this.flows.length = 0;
  }

  of(fn: IrFunction, value: Instruction | Argument): Type {
    return this.resolve(this.guessesOf(fn).values[value.id], 0);
  }

  ofResult(fn: IrFunction): Type {
    return this.resolve(this.guessesOf(fn).result, 0);
  }

  /** For a kernel that has been emitted. */
  forget(fn: IrFunction): void {
    this.guessesOf(fn).values.length = 0;
  }

  private guessesOf(fn: IrFunction): FunctionGuesses {
    let guesses = this.guesses.get(fn);
    if (!guesses) {
      guesses = new FunctionGuesses();
      this.guesses.set(fn, guesses);
    }
    return guesses;
  }

  private resolve(guess: Guess | undefined, depth: number): Type {
    const root = guess?.root();
    if (!root) return this.types.i8;
    // The answer must stand when a later kernel brings more evidence.
    root.type ??= this.types.i8;
    const { type, content, evidence } = root;
    const staysOpaque = !content || content.root() === root || evidence === Evidence.Fixed || depth === MAX_INDIRECTION;
    if (type.kind !== 'pointer' || staysOpaque) return type;
    return this.types.target(TYPED_POINTER, [this.resolve(content, depth + 1)], [type.addressSpace]);
  }

  private slot({ values }: FunctionGuesses, index: number): Guess {
    values[index] ??= new Guess();
    return values[index];
  }

  /** A constant gets a guess that nothing keeps. */
  private guess(value: Value): Guess {
    if (value.kind === 'instruction' || value.kind === 'argument') return this.slot(this.current, value.id);
    const guess = new Guess();
    if (value.kind === 'variable') guess.offer(value.valueType, Evidence.Fixed);
    return guess;
  }

  private flow(value: Value, other: Guess): void {
    this.flows.push(this.guess(value), other);
  }

  private scanDerived(instruction: Instruction): void {
    for (const operand of instruction.operands) {
      if (operand.type.kind === 'pointer') this.flow(operand, this.guess(instruction));
    }
  }

  private scanAccess(pointer: Value, value: Value): void {
    const guess = this.guess(pointer);
    guess.offer(value.type, Evidence.Access);
    if (value.type.kind !== 'pointer') return;
    if (guess.content) this.flow(value, guess.content);
    else guess.content = this.guess(value);
  }

  private scanAddress(instruction: Instruction): void {
    const { elementType, operands } = instruction;
    if (isByteOffset(instruction)) this.flow(operands[0], this.guess(instruction));
    else {
      this.guess(operands[0]).offer(elementType, elementType?.kind === 'struct' ? Evidence.Struct : Evidence.Stride);
      this.guess(instruction).offer(indexedType(instruction), Evidence.Fixed);
    }
  }

  private scanCall(call: Instruction): void {
    const callee = calledFunction(call);
    if (!callee) return;
    const theirs = this.guessesOf(callee);
    for (const { type, id } of callee.arguments) {
      if (type.kind === 'pointer' && type === call.operands[id]?.type)
        this.flow(call.operands[id], this.slot(theirs, id));
    }
    if (call.type.kind === 'pointer') this.flow(call, theirs.result);
  }

  private scanCanonical(instruction: Instruction): void {
    const { operands } = instruction;
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (operand.type.kind !== 'pointer') continue;
      if (operand.kind === 'function') this.scanBlockFunction(operand);
      else this.guess(operand).offer(requiredPointee(this.types, instruction, index), Evidence.Access);
    }
  }

  /** An enqueued function takes pointers to bytes. */
  private scanBlockFunction(fn: IrFunction): void {
    for (const { id } of fn.arguments) this.slot(this.guessesOf(fn), id).offer(this.types.i8, Evidence.Fixed);
  }
}
