// Extension names: those that each version takes in, and the lists that `--spirv-ext` takes.
import { grammarExtensions } from '../spirv/grammar.ts';
import { Version } from '../spirv/version.ts';
import { refuse } from '../support/diagnostic.ts';
import { suggestion } from '../support/suggest.ts';

const PROMOTED: readonly (readonly [Version, readonly string[]])[] = [
  [
    Version.V1_3,
    [
      'SPV_KHR_shader_draw_parameters',
      'SPV_KHR_16bit_storage',
      'SPV_KHR_device_group',
      'SPV_KHR_multiview',
      'SPV_KHR_storage_buffer_storage_class',
      'SPV_KHR_variable_pointers',
    ],
  ],
  [
    Version.V1_4,
    [
      'SPV_KHR_no_integer_wrap_decoration',
      'SPV_KHR_float_controls',
      'SPV_GOOGLE_decorate_string',
      'SPV_GOOGLE_hlsl_functionality1',
    ],
  ],
  [
    Version.V1_5,
    [
      'SPV_KHR_8bit_storage',
      'SPV_EXT_descriptor_indexing',
      'SPV_EXT_shader_viewport_index_layer',
      'SPV_EXT_physical_storage_buffer',
      'SPV_KHR_physical_storage_buffer',
      'SPV_KHR_vulkan_memory_model',
    ],
  ],
  [
    Version.V1_6,
    [
      'SPV_KHR_non_semantic_info',
      'SPV_KHR_integer_dot_product',
      'SPV_KHR_terminate_invocation',
      'SPV_EXT_demote_to_helper_invocation',
    ],
  ],
];

/** Extensions that add nothing to the core grammar, which therefore does not name them. */
const OUTSIDE_GRAMMAR: readonly string[] = [
  'SPV_ALTERA_arbitrary_precision_fixed_point',
  'SPV_AMD_gcn_shader',
  'SPV_AMD_gpu_shader_half_float',
  'SPV_AMD_gpu_shader_int16',
  'SPV_AMD_shader_trinary_minmax',
  'SPV_EXT_image_raw10_raw12',
  'SPV_EXT_relaxed_printf_string_address_space',
  'SPV_KHR_non_semantic_info',
];

export function knownExtensions(): string[] {
  return [...new Set([...grammarExtensions(), ...OUTSIDE_GRAMMAR])];
}

export function impliedExtensions(version: Version): string[] {
  return PROMOTED.flatMap(([since, names]) => (since <= version ? names : []));
}

/** `+NAME,-NAME,+all`, or its items. `khr` stands for all SPV_KHR extensions; it and `all` need no plus sign. */
export type ExtensionList = string | readonly string[];

/** Applies the items from left to right, so that `+all,-NAME` and `-all,+NAME` both mean what they say. */
export function applyExtensionList(start: readonly string[], list: ExtensionList): string[] {
  const allowed = new Set(start);
  const items = [list].flat().flatMap((part) => part.split(','));
  for (const item of items.map((text) => text.trim()).filter((text) => text !== '')) {
    for (const name of namesOfItem(item)) {
      if (item.startsWith('-')) allowed.delete(name);
      else allowed.add(name);
    }
  }
  return [...allowed];
}

function namesOfItem(item: string): string[] {
  const known = knownExtensions();
  const name = item.replace(/^[+-]/, '');
  if (name === 'all') return known;
  if (name === 'khr') return known.filter((extension) => extension.startsWith('SPV_KHR_'));
  if (!known.includes(name)) refuse(`unknown SPIR-V extension '${name}'${suggestion(name, known)}`);
  if (name === item) refuse(`'${name}' needs a sign: +${name} allows it, -${name} forbids it`);
  return [name];
}
