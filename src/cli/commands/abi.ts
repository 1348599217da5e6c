import { checkModule } from '../../api/pipeline.ts';
import { throwProblems } from '../../api/problems.ts';
import { readModule } from '../../front/llvm/read.ts';
import { describeAbi, type FunctionAbi } from '../../passes/abi/describe.ts';
import { conventionOf, followsConvention } from '../../passes/abi/signatures.ts';
import { printable, VoluteError } from '../../support/diagnostic.ts';
import type { CType } from '../../target/calling-convention/c-types.ts';
import type { Convention, Passing } from '../../target/calling-convention/passing.ts';
import { twoColumns } from '../arguments.ts';
import { defineCommand, singleInput, UsageError } from '../command.ts';
import { displayName, readInput, writeOutput } from '../files.ts';

function typeText(type: CType): string {
  if (type.kind === 'pointer') return `ptr addrspace(${type.addressSpace})`;
  if (type.kind === 'array' || type.kind === 'vector') return `${type.length} x ${typeText(type.element)}`;
  return 'bits' in type ? `${type.kind[0]}${type.bits}` : type.kind;
}

function passingText(passing: Passing): string {
  if (passing.kind === 'coerced') return `coerced to ${typeText(passing.type)}`;
  if (passing.kind === 'extend') return `extend ${passing.signed ? 'signext' : 'zeroext'}`;
  if (passing.kind !== 'indirect') return passing.kind;
  const space = passing.addressSpace !== 0 && `addrspace(${passing.addressSpace})`;
  return ['indirect', passing.attribute, `align ${passing.align}`, space].filter((part) => part).join(' ');
}

function functionText({ name, kernel, result, parameters }: FunctionAbi): string {
  const rows = [{ name: 'result', ...result }, ...parameters].map((value): [string, string] => [
    `${value.name}: ${value.type}`,
    passingText(value.passing),
  ]);
  return printable(`${kernel ? 'kernel' : 'function'} ${name}\n${twoColumns(rows)}`);
}

export const command = defineCommand({
  usage: 'IN',
  example: 'volute abi kernel.ll --offload',
  flags: {
    rules: { value: 'clang|clangir', help: 'Whose rules apply (default: clang)' },
    offload: { help: 'Device code of HIP, CUDA or SYCL (default: if a kernel takes a generic pointer)' },
    'default-address-space': { value: 'N', help: 'Of pointers that name none (default: from the triple)' },
    json: { help: 'Print JSON' },
  },
  async run(inputs, { rules = 'clang', offload, 'default-address-space': space, json }): Promise<void> {
    const path = singleInput(inputs);
    if (rules !== 'clang' && rules !== 'clangir')
      throw new UsageError(`--rules takes clang or clangir, not '${rules}'`);
    if (space !== undefined && !/^\d+$/.test(space))
      throw new UsageError(`--default-address-space takes a number, not '${space}'`);
    const module = checkModule(readModule(await readInput(path), displayName(path)));
    const convention: Convention = {
      ...conventionOf(module),
      rules,
      ...(offload && { deviceOffload: true, language: 'other' }),
      ...(space !== undefined && { defaultAddressSpace: Number(space) }),
    };
    const functions = module.functions.filter(followsConvention).flatMap((fn) => {
      try {
        return describeAbi(fn, convention);
      } catch (error) {
        if (!(error instanceof VoluteError)) throw error;
        module.problems.push({ message: error.diagnostics[0].message, global: fn });
        return [];
      }
    });
    throwProblems(module);
    writeOutput(
      '-',
      json ? `${JSON.stringify({ functions }, undefined, 2)}\n` : functions.map(functionText).join('\n'),
    );
  },
});
