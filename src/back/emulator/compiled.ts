// What the back end gives the runtime: code, and what it must know to lay out memory, schedule and report.
import type { GlobalVariable } from '../../ir/module.ts';
import type { SourceLocation } from '../../support/diagnostic.ts';
import type { Graph } from '../../support/graph.ts';
import type { EntryPoint, ProgramVariable } from '../../target/reflection.ts';
import type { Action, Gathering } from './machine.ts';

/** A call of the host. */
export interface Site {
  readonly function: string;
  readonly location: SourceLocation | undefined;
  /** The byte offset in IR text, or -1. */
  readonly position: number;
  /** Its node in the kernel's `flow`, or -1 in another function. */
  readonly block: number;
  /** The name of an uninitialized variable, or the types of printf's arguments. */
  readonly label: string;
}

export interface Wait {
  readonly site: number;
  readonly gathering: Gathering;
  readonly action: Action;
  /** SPIR-V's GroupOperation. */
  readonly operation: number;
  /** Of the values that it combines. */
  readonly bits: number;
}

/** Memory that a kernel names. */
export interface Variable {
  readonly name: string;
  /** Its place in the table at `Address.Variables`. */
  readonly slot: number;
  readonly size: number;
  readonly align: number;
  readonly element: Element | undefined;
}

/** What an array or a buffer is made of, for the index in a finding. */
export interface Element {
  readonly size: number;
  /** The offsets of the bytes that belong to no member. */
  readonly padding: readonly number[];
}

export interface CompiledVariable extends Variable {
  /** For one that the host may write and read. */
  readonly reflection: ProgramVariable | undefined;
  readonly isReadOnly: boolean;
  readonly source: GlobalVariable;
  initialBytes(addressOf: (variable: GlobalVariable) => number): Uint8Array;
}

export interface CompiledArgument {
  /** From `Address.Arguments`. */
  readonly offset: number;
  readonly isConstant: boolean;
  /** Whether the kernel does nothing but load through it. */
  readonly isOnlyRead: boolean;
  readonly element: Element | undefined;
}

export interface KernelInterface {
  readonly entry: EntryPoint;
  readonly arguments: readonly CompiledArgument[];
}

export interface CompiledKernel extends KernelInterface {
  /** In the order of the program: where lanes have parted, those at the earlier wait go on first. */
  readonly waits: readonly Wait[];
  readonly flow: Graph;
  /** The bytes of a record, without private variables. */
  readonly recordBytes: number;
  readonly privates: readonly Variable[];
  readonly locals: readonly Variable[];
}

export interface CompiledProgram {
  readonly wasm: Uint8Array<ArrayBuffer>;
  readonly sites: readonly Site[];
  readonly variables: readonly CompiledVariable[];
  readonly kernels: readonly CompiledKernel[];
  /** Whether CUDA's rules of synchronization hold, where they differ from OpenCL's. */
  readonly followsCuda: boolean;
}
