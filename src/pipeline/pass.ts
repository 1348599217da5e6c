// What a pass is, and what a back end is made of. run.ts takes a module through them.
import type { IrFunction, Module } from '../ir/module.ts';
import type { TargetEnvironment } from '../target/environment.ts';

/** `OpenCL.DebugInfo.100` and `NonSemantic.Shader.DebugInfo.100`, as the Khronos translator calls them. */
export type DebugFormat = 'ocl-100' | 'nonsemantic-shader-100';

export interface PassOptions {
  /** For OpenCL: unknown intrinsics that start with one of these become imports. */
  readonly allowUnknownIntrinsics?: readonly string[];
  readonly recursionDepth?: number;
  /** The default is on for shaders, and off for OpenCL. */
  readonly optimizer?: boolean;
  /** For OpenCL: the module carries the attributes and metadata of its globals. */
  readonly keepsAuxData?: boolean;
  readonly debugInfo?: boolean | DebugFormat;
  /** Whether debug expressions may have the Khronos translator's own operations. */
  readonly extraDebugOperations?: boolean;
  /** For WGSL: each statement that has a place in the source ends in a comment that names it. */
  readonly notesLines?: boolean;
}

export interface Compilation {
  readonly module: Module;
  readonly environment: TargetEnvironment;
  readonly options: PassOptions;
}

/** An OpenCL driver has LLVM's optimizer, and its users expect a plain translation. */
export function isOptimizing({ options, environment }: Compilation): boolean {
  return options.optimizer ?? environment.isShaderApi;
}

/** Looks at no other kernel's body. It may add functions to the module, which then take the passes after this one. */
export type FunctionStep = (fn: IrFunction) => void;

export interface PassWork {
  readonly step: FunctionStep;
  /** Called once every function has taken the step, which may be after later passes have started. */
  finish?(): void;
}

/**
 * Passes talk to one another through the IR alone, so that it can be printed after any of them and read back.
 * What has no place in an instruction is a `Fact`.
 */
export interface Pass {
  readonly name: string;
  /** The passes that must come before it, where the back end has them. */
  readonly requires: readonly string[];
  /** What holds afterwards, as a sentence. */
  readonly guarantees: string;
  /** An optimization, which may run at any stage and more than once. */
  readonly isRepeatable?: boolean;
  /** Whether the step sees declarations too. */
  readonly seesDeclarations?: boolean;
  /** Whether later passes can never work on what this one has refused. */
  readonly isGate?: boolean;
  /** Whether it needs every body at once, up to date. The answer must not depend on the bodies of kernels. */
  needsWholeModule?(compilation: Compilation): boolean;
  /** Sees the globals and the bodies of all functions but kernels. Gives what is to be done to each function. */
  start(compilation: Compilation): FunctionStep | PassWork | undefined;
}

export interface ModulePass extends Pick<Pass, 'name' | 'requires' | 'guarantees' | 'isRepeatable'> {
  /** Whether the module has any work for it. The answer must not depend on the bodies of kernels. */
  applies(compilation: Compilation): boolean;
  run(compilation: Compilation): void;
}

/** A pass that works on all bodies at once. Most modules have no work for any, and so their kernels can be streamed. */
export function modulePass({ applies, run, ...description }: ModulePass): Pass {
  return {
    ...description,
    needsWholeModule: applies,
    start(compilation: Compilation): undefined {
      if (applies(compilation)) run(compilation);
    },
  };
}

export interface Writer<Output> {
  /** The kernel's body is dropped afterwards. */
  writeKernel(kernel: IrFunction): void;
  /** Writes the other functions. The result means nothing if the module has problems. */
  finish(): Output;
}

export interface BackEnd<Output = Uint8Array> {
  readonly passes: readonly Pass[];
  /**
   * When a function that a pass adds takes the later passes: before the kernel that calls it goes on, or after the
   * last kernel. The second suits passes that change signatures, since every caller then meets the original one.
   */
  readonly addedFunctions: 'first' | 'last';
  /** Whether a function goes on through the passes after a refusal, so that all its errors are reported together. */
  readonly survivesRefusals: boolean;
  /** The target as it holds for this module. */
  environmentFor?(module: Module, target: TargetEnvironment): TargetEnvironment;
  /** As for a pass. */
  writerNeedsWholeModule?(compilation: Compilation): boolean;
  startWriting(compilation: Compilation): Writer<Output>;
}
