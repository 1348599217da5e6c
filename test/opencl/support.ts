import { compile, disassemble, VoluteError } from '../../src/index.ts';
import { findTool, runTool } from '../support/tools.ts';

export function withTriple(ir) {
  return ir.includes('target triple') ? ir : `${ir}\ntarget triple = "spir64-unknown-unknown"\n`;
}

/** The module as text with single spaces, after `spirv-val` has passed it where that is installed. */
export function assemblyOf(ir, options = {}) {
  const { binary } = compile(withTriple(ir), options);
  if (findTool('spirv-val')) runTool('spirv-val', ['-'], binary);
  return disassemble(binary).replace(/ +/g, ' ');
}

export function capabilitiesOf(assembly) {
  return [...assembly.matchAll(/OpCapability (\w+)/g)].map(([, name]) => name).sort();
}

/** Each error as `line: message`. */
export function errorsOf(ir, options = {}) {
  try {
    compile(withTriple(ir), options);
  } catch (error) {
    if (!(error instanceof VoluteError)) throw error;
    return error.diagnostics.map(({ line, message }) => (line ? `${line}: ${message}` : message));
  }
  return [];
}
