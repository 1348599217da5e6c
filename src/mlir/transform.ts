// Parse, verify, run passes, print: what `volute mlir` does.
import type { Diagnostic } from '../support/diagnostic.ts';
import { checkExpectations } from './expectations.ts';
import { type Chunk, readChunk, SPLIT_MARKER } from './input.ts';
import { Failure, reportsOf } from './ir/failure.ts';
import { findAll, type Operation } from './ir/operation.ts';
import { targetEnvironmentOf } from './ir/target.ts';
import { lowerAbiAttributes } from './passes/lower-abi.ts';
import { updateVce } from './passes/update-vce.ts';
import { parseModule } from './text/parse-module.ts';
import { printOperation } from './text/printer.ts';
import { verify } from './verify/index.ts';

export interface MlirOptions {
  /** The name that diagnostics give the input. */
  readonly file?: string;
  readonly lowerAbiAttrs?: boolean;
  readonly updateVce?: boolean;
  /** Handles the parts between `// -----` lines each on its own. */
  readonly splitInputFile?: boolean;
  /** Reports only where the diagnostics differ from the input's `expected-…` comments. */
  readonly verifyDiagnostics?: boolean;
  readonly allowUnregisteredDialect?: boolean;
  /** Prints every operation in generic form. */
  readonly printGeneric?: boolean;
}

export interface MlirResult {
  /** Without the parts that were refused. */
  readonly text: string;
  /** Empty if all went well. */
  readonly diagnostics: readonly Diagnostic[];
}

function runPasses(root: Operation, options: MlirOptions): void {
  const passes = [...(options.lowerAbiAttrs ? [lowerAbiAttributes] : []), ...(options.updateVce ? [updateVce] : [])];
  if (passes.length === 0) return;
  const reports = findAll(root, ({ name }) => name === 'spirv.module').flatMap((module) =>
    reportsOf(() => {
      for (const pass of passes) pass(module, targetEnvironmentOf(module));
    }),
  );
  if (reports.length > 0) throw new Failure(reports);
  verify(root);
}

function transformChunk(chunk: Chunk, options: MlirOptions): MlirResult {
  let text = '';
  const reports = reportsOf(() => {
    const root = parseModule(chunk.text, options);
    verify(root);
    runPasses(root, options);
    text = `${printOperation(root, options.printGeneric)}\n`;
  });
  const diagnostics = reports.map((report) => chunk.diagnostic(report));
  return { text, diagnostics: options.verifyDiagnostics ? checkExpectations(chunk, diagnostics) : diagnostics };
}

/** Throws only for a file that is not text. */
export function transformMlir(input: string | Uint8Array, options: MlirOptions = {}): MlirResult {
  const whole = readChunk(input, options.file ?? '<input>');
  const results = (options.splitInputFile ? whole.split() : [whole]).map((chunk) => transformChunk(chunk, options));
  return {
    text: results.map(({ text }) => text).join(`${SPLIT_MARKER}\n`),
    diagnostics: results.flatMap(({ diagnostics }) => diagnostics),
  };
}
