// A module that calls the builtins which clang's own `opencl-c.h` declares.
import { runTool } from '../support/tools.ts';

const FLAGS = ['-x', 'cl', '--target=spir64', '-cl-std=CL2.0', '-cl-no-stdinc', '-include', 'opencl-c.h', '-w'];

/** Vendor extensions that Volute leaves as imports. */
const LEFT_OUT = /^(amd_|arm_|intel_sub_group_(avc|ime)|intel_sub_group_media|intel_sub_group_block_prefetch|printf)/;

/** Each is `{ name, result, parameters }`, with the types as the header spells them. */
export function headerDeclarations(clang = 22) {
  const header = runTool(`clang-${clang}`, [...FLAGS, '-E', '-P', '-'], '').toString();
  const plain = header.replace(/^#.*/gm, '').replace(/__attribute__\(\((\w+|\w+\([^()]*\))\)\)/g, '');
  return (
    [...plain.matchAll(/(?<=[;}]\s*)([\w\s*]+?)\s*\b(\w+)\s*\(([^()]*)\)\s*(?=;)/g)]
      .map(([, result, name, list]) => ({
        name,
        result: result.trim(),
        parameters: /^\s*(void)?\s*$/.test(list) ? [] : list.split(','),
      }))
      .filter(({ name, result }) => result && !result.startsWith('typedef') && !LEFT_OUT.test(name))
      // OpenCL allows a write at a level of detail, but spirv-val does not know that.
      .filter(({ name, parameters }) => !name.startsWith('write_image') || parameters.length === 3)
  );
}

const TYPE_WORD =
  /^(u?(char|short|int|long)\d*|(half|float|double)\d*|bool|void|\w+_t|atomic_\w+|memory_\w+|cl_mem_fence_flags|clk_profiling_info)$/;

/** What SPIR-V wants as a constant. */
const CONSTANTS = {
  memory_order: 'memory_order_seq_cst',
  memory_scope: 'memory_scope_device',
  cl_mem_fence_flags: 'CLK_LOCAL_MEM_FENCE',
};

function wrapper({ name, result, parameters }, index) {
  const types = parameters.map((parameter) =>
    parameter
      .trim()
      .replace(
        /(\w+)(\[\d*\])?$/,
        (_, word, array) => (TYPE_WORD.test(word) ? word : '') + (array ? ' __private *' : ''),
      ),
  );
  const args = types.map((type, position) =>
    CONSTANTS[type.trim()] ? `(${type})${CONSTANTS[type.trim()]}` : `a${position}`,
  );
  if (/clustered|non_uniform_broadcast/.test(name)) args[args.length - 1] = '4u';
  if (name === 'atomic_work_item_fence') args[1] = 'memory_order_acq_rel';
  return `${result} f${index}(${types.map((type, position) => `${type} a${position}`)}) { return ${name}(${args}); }`;
}

export function callingAll(declarations, clang = 22, level = '-O1') {
  return runTool(
    `clang-${clang}`,
    [...FLAGS, level, '-S', '-emit-llvm', '-o', '-', '-'],
    ['#pragma OPENCL EXTENSION cl_khr_fp16 : enable', ...declarations.map(wrapper)].join('\n'),
  ).toString();
}
