// What the page asks of the worker, and what comes back.
import type { Diagnostic, Reflection } from '../src/index.ts';

export type View = 'spirv' | 'mlir' | 'llvm' | 'kernels' | 'flow';

export interface Request {
  readonly input: string | Uint8Array;
  readonly file: string;
  readonly target: string;
  readonly allExtensions: boolean;
  readonly view: View;
}

export interface FlowNode {
  readonly label: string;
  readonly role: 'plain' | 'selection' | 'loop';
  /** Whether structuring made it. */
  readonly isAdded: boolean;
  readonly successors: readonly number[];
}

export interface Flow {
  readonly name: string;
  readonly before: readonly FlowNode[];
  readonly after: readonly FlowNode[];
}

/** What the chosen view shows. */
export type Content = { text: string } | { reflection: Reflection } | { flows: Flow[] } | { notice: string };

export interface Response {
  readonly diagnostics: readonly Diagnostic[];
  readonly milliseconds: number;
  readonly binary?: Uint8Array;
  readonly content?: Content;
  /** A dropped binary as text for the editor. */
  readonly inputText?: string;
}
