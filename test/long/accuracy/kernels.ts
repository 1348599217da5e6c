// Runs a math function on a device, through a kernel written as LLVM IR so that no clang is needed.
import type { Device } from '../../../src/runtime/index.ts';
import type { MathFunction } from './functions.ts';
import type { Evaluate } from './measure.ts';

const GROUP_SIZE = 64;

function kernelText({ name, parameters }: MathFunction, real: string): string {
  const [builtin, second] = name.split('.');
  const letter = real[0];
  const mangling = { r: letter, i: 'i', R: `P${letter}`, I: 'Pi' };
  const types = { r: real, i: 'i32', R: 'ptr', I: 'ptr' };
  const kinds = [...parameters];
  const inputs = kinds.filter((kind) => types[kind] !== 'ptr');
  const result = builtin === 'ilogb' ? 'i32' : real;
  const callee = `${result} @_Z${builtin.length}${builtin}${kinds.map((kind) => mangling[kind]).join('')}`;
  const operands = kinds.map((kind, index) => `${types[kind]} ${index < inputs.length ? `%x${index}` : '%slot'}`);
  const stored = parameters.endsWith('I') ? 'i32' : real;
  const [type, value] = second ? [stored, '%second'] : [result, '%first'];
  const lines = [
    'target triple = "spir64-unknown-unknown"',
    'declare spir_func i64 @_Z13get_global_idj(i32)',
    builtin === 'divide' ? '' : `declare spir_func ${callee}(${kinds.map((kind) => types[kind])})`,
    `define spir_kernel void @run(ptr addrspace(1) %out, ${inputs.map((_, index) => `ptr addrspace(1) %in${index}`)}) {`,
    `%slot = alloca ${stored}`,
    '%id = call spir_func i64 @_Z13get_global_idj(i32 0)',
    ...inputs.flatMap((kind, index) => [
      `%at${index} = getelementptr ${types[kind]}, ptr addrspace(1) %in${index}, i64 %id`,
      `%x${index} = load ${types[kind]}, ptr addrspace(1) %at${index}`,
    ]),
    builtin === 'divide' ? `%first = fdiv ${real} %x0, %x1` : `%first = call spir_func ${callee}(${operands})`,
    second ? `%second = load ${stored}, ptr %slot` : '',
    `%result = ${type === real ? 'bitcast' : 'sitofp'} ${type} ${value} to ${real}`,
    `%to = getelementptr ${real}, ptr addrspace(1) %out, i64 %id`,
    `store ${real} %result, ptr addrspace(1) %to`,
    'ret void',
    '}',
  ];
  return lines.join('\n');
}

export function evaluatorOn(device: Device): Evaluate {
  return async (fn, format, samples) => {
    const length = Math.ceil(samples.length / GROUP_SIZE) * GROUP_SIZE;
    const inputs = samples[0].map((_, index) => {
      const array = new (fn.parameters[index] === 'i' ? Int32Array : format.array)(length);
      array.set(samples.map((operands) => operands[index]));
      return array;
    });
    const results = new format.array(length);
    using program = await device.load(kernelText(fn, format.name));
    await program.launch('run', { global: length, local: GROUP_SIZE }, [results, ...inputs]);
    return results;
  };
}
