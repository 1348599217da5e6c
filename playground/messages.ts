// What the page asks of its workers, and what comes back.
import type { Diagnostic, EntryPoint, Reflection } from '../src/index.ts';
import type { TypedArray } from '../src/runtime/types.ts';
import type { ProgramVariable } from '../src/target/reflection.ts';
import type { DeviceName, Request } from './work.ts';

/** The place, if there is one, is in the editor's text. */
export type Problem = Pick<Diagnostic, 'severity' | 'message' | 'line' | 'column'>;

export interface Listing {
  readonly text: string;
  /** For each line, the line of the input that it comes from, or 0. */
  readonly origins?: readonly number[];
}

export interface FlowNode {
  readonly label: string;
  readonly role: 'plain' | 'selection' | 'loop';
  /** Whether structuring made it. */
  readonly isAdded: boolean;
  readonly successors: readonly number[];
}

export interface Flow {
  readonly before: readonly FlowNode[];
  readonly after: readonly FlowNode[];
}

/** What a kernel's code shows of how it is meant to be launched. */
export interface Habits {
  readonly dimensions: number;
  /** Whether it tells one work-group from another. */
  readonly hasGroups: boolean;
  /** The lengths of an array in local memory that may have an element for each work-item, outermost first. */
  readonly tile: readonly number[];
  /** By argument: whether it is never read. */
  readonly outputs: readonly boolean[];
}

/** As far as the host code of a CUDA or HIP program spells it out. */
export interface HostLaunch {
  readonly groups?: readonly number[];
  readonly local?: readonly number[];
  readonly localBytes?: number;
  /** By argument: a number's value, or the bytes that were allocated for a pointer. */
  readonly values: readonly (number | undefined)[];
}

export interface Launchable {
  readonly entry: EntryPoint;
  readonly variables: readonly ProgramVariable[];
  /** Whether its language speaks of blocks and threads. */
  readonly isCuda: boolean;
  readonly habits: Habits;
  readonly host: HostLaunch;
}

/** Of a view that shows one of several passes, functions or kernels. */
export interface Choice {
  readonly of: 'pass' | 'function' | 'kernel';
  readonly names: readonly string[];
  readonly chosen: string;
}

export type Content = (
  | { readonly listing: Listing }
  | { readonly reflection: Reflection }
  | { readonly flow: Flow }
  | { readonly launchable: Launchable }
  | { readonly whyNot: string }
) & { readonly choice?: Choice; readonly caption?: string };

export interface Compiled {
  readonly problems: readonly Problem[];
  readonly module?: { readonly binary: Uint8Array; readonly isWgsl: boolean; readonly milliseconds: number };
  /** Absent where an error in the input leaves nothing to show. */
  readonly content?: Content;
}

export interface Refusal {
  readonly problems: readonly Problem[];
}

/** LLVM IR or SPIR-V. */
export interface Code {
  readonly code: string | Uint8Array;
  /** Whether clang made it, so that its own lines are not the editor's. */
  readonly isFromSource: boolean;
}

export interface RunRequest extends Code {
  readonly device: DeviceName;
  readonly launchable: Launchable;
  /** The text of each field of the launch form, by its key. */
  readonly values: Readonly<Record<string, string>>;
  readonly photo?: ImageBitmap;
}

/** A buffer, image or variable after the launch. */
export interface ResultArray {
  readonly name: string;
  /** As the launch form writes it: `f32x4[480, 640]`. */
  readonly type: string;
  readonly shape: readonly number[];
  /** The names of an element's numbers: one for a scalar, and more for a vector, a pixel or a struct. */
  readonly parts: readonly string[];
  readonly data: TypedArray;
  readonly isChanged: boolean;
}

export interface RunResult {
  readonly device: string;
  readonly milliseconds: number;
  readonly arrays: readonly ResultArray[];
  /** The emulator's findings. */
  readonly problems: readonly Problem[];
}

/** Each takes one argument, and may tell of its progress before it answers. */
export interface Services {
  /** Tells how much of clang has been loaded. Gives nothing if a later request has overtaken it. */
  compile(request: Request, tell: (share: number) => void): Promise<Compiled | undefined>;
  codeToRun(request: Request & { readonly device: DeviceName }, tell: (share: number) => void): Promise<Code | Refusal>;
  textOfFile(bytes: Uint8Array, tell: never): Promise<{ readonly text: string } | Refusal>;
  /** Tells what the kernel prints. */
  run(request: RunRequest, tell: (printed: string) => void): Promise<RunResult | Refusal>;
}

export interface Call {
  readonly id: number;
  readonly service: keyof Services;
  readonly argument: unknown;
}

export type Reply = { readonly id: number } & ({ told: unknown } | { result: unknown } | { failure: string });
