// `--spirv-ext` as the translator's users write it.
import { knownExtensions } from '../../target/extensions.ts';

/** The translator has these and the Khronos grammar lacks them, so Volute neither writes nor reads them. */
const OUTSIDE_GRAMMAR: ReadonlySet<string> = new Set([
  'SPV_AMD_weak_linkage',
  'SPV_EXT_ocp_microscaling_types',
  'SPV_INTEL_16bit_atomics',
  'SPV_INTEL_bfloat16_arithmetic',
  'SPV_INTEL_complex_float_mul_div',
  'SPV_INTEL_device_barrier',
  'SPV_INTEL_fast_composite',
  'SPV_INTEL_float4',
  'SPV_INTEL_fp_conversions',
  'SPV_INTEL_global_variable_decorations',
  'SPV_INTEL_hw_thread_queries',
  'SPV_INTEL_joint_matrix',
  'SPV_INTEL_non_constant_addrspace_printf',
  'SPV_INTEL_optimization_hints',
  'SPV_INTEL_predicated_io',
  'SPV_INTEL_rounded_divide_sqrt',
  'SPV_INTEL_shader_atomic_bfloat16',
  'SPV_INTEL_sigmoid',
  'SPV_INTEL_subgroup_matrix_multiply_accumulate_float4',
  'SPV_INTEL_subgroup_matrix_multiply_accumulate_float8',
  'SPV_INTEL_subgroup_requirements',
  'SPV_INTEL_subgroup_scaled_matrix_multiply_accumulate',
  'SPV_INTEL_token_type',
  // These have another name in the grammar, which a consumer that asks for the old one may not know.
  'SPV_INTEL_arithmetic_fence',
  'SPV_INTEL_long_constant_composite',
  'SPV_INTEL_tensor_float32_rounding',
]);

/** The items of the lists that can change the result. */
export function extensionItems(lists: readonly string[] = []): string[] {
  const known = knownExtensions();
  const isIdle = (name: string): boolean => OUTSIDE_GRAMMAR.has(name) && !known.includes(name);
  return lists.flatMap((list) => list.split(',')).filter((item) => !isIdle(item.trim().slice(1)));
}

/** One that is only a new name for another, or that would be used for mere hints. Drivers refuse a module that has it. */
function isAheadOfDrivers(name: string, known: readonly string[]): boolean {
  const hasOlderName = /^SPV_(ALTERA_|EXT_optnone)/.test(name) && known.includes(name.replace(/ALTERA|EXT/, 'INTEL'));
  return hasOlderName || name === 'SPV_KHR_float_controls2' || name.startsWith('SPV_GOOGLE_');
}

/** For writing a module. clang passes `+all` for whatever driver will load it, so that leaves a few to be asked for by name. */
export function itemsForWriting(lists: readonly string[] = []): string[] {
  const [items, known] = [extensionItems(lists), knownExtensions()];
  const usual = known.filter((name) => !isAheadOfDrivers(name, known)).map((name) => `+${name}`);
  return items.flatMap((item) => (/^\s*\+?all\s*$/.test(item) ? usual : item));
}
