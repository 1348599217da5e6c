// Validates the output of a module with doubts. Ordinary modules have none, and are spared the time.
import type { Module } from '../ir/module.ts';
import type { TargetEnvironment } from '../target/environment.ts';
import { validate } from '../tools/validate/index.ts';
import { throwProblems } from './problems.ts';

/** Refuses the module if `binary` is not valid, at the doubt that fits the fault best. */
export function settleDoubts(module: Module, { api }: TargetEnvironment, binary: Uint8Array): void {
  // WGSL is written only for instructions that its writer knows.
  if (api === 'webgpu') return;
  // Emitting has seen to it that the target has what the module needs.
  const [fault] = validate(binary, { target: api === 'vulkan' ? 'vulkan1.4' : 'spv1.6', scalarBlockLayout: true });
  if (!fault) return;
  const text = fault.instruction ?? '';
  const alike = module.doubts.filter(({ becomes }) => text.includes(becomes));
  const { global, instruction } = alike.find((doubt) => doubt.global?.name === fault.function) ?? alike[0] ?? {};
  const message = `this would not be valid SPIR-V: ${fault.message}${text && `, in '${text}'`}`;
  module.problems.push({
    message,
    global: global ?? module.functions.find(({ name }) => name === fault.function),
    instruction,
  });
  throwProblems(module);
}
