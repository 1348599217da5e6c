// Mutated input gives a result or a located refusal from every tool, and never another exception.
import assert from 'node:assert/strict';
import { link } from '../../src/link/index.ts';
import { kernelDeclarations } from '../../src/reflect/declarations.ts';
import { reflect } from '../../src/reflect/index.ts';
import { reflectionTable } from '../../src/reflect/table.ts';
import { assemble } from '../../src/spirv/text/assemble.ts';
import { disassemble } from '../../src/spirv/text/disassemble.ts';
import { VoluteError } from '../../src/support/diagnostic.ts';
import { validate } from '../../src/validate/index.ts';
import { mutateModule, mutateText } from './mutate.ts';

function resultOrRefusal(run) {
  try {
    return run();
  } catch (error) {
    if (!(error instanceof VoluteError)) throw error;
    assert.ok(error.diagnostics[0].file, `no place in: ${error.message}`);
    return undefined;
  }
}

export function fuzzBinary(module, random) {
  const whole = mutateModule(module, random).binary;
  const binary = random.chance(0.02) ? whole.subarray(0, random.below(whole.length)) : whole;
  const isValid = validate(binary, { target: random.pick(['spv1.6', 'vulkan1.3']) }).length === 0;
  resultOrRefusal(() => disassemble(binary));
  resultOrRefusal(() => [reflectionTable, kernelDeclarations].map((print) => print(reflect(binary))));
  const linked = resultOrRefusal(() => link([binary], { library: true }));
  if (linked && isValid) assert.deepEqual(validate(linked), []);
}

export function fuzzText(text, random) {
  resultOrRefusal(() => assemble(mutateText(text, random), { preserveNumericIds: random.chance(0.2) }));
}
