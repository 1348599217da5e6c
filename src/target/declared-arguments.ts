// Producers keep a kernel's source types in an OpString: `kernel_arg_type.KERNEL.type,type,`.

/** On a C++ kernel's pointer: what it points to, as `KernelArgument.type` has it. */
export const ELEMENT_TYPE_ATTRIBUTE = 'volute.element-type';
/** The list of those in a module for OpenCL. It is apart from the source types, by which drivers check arguments. */
export const ELEMENT_TYPE_LIST = 'kernel_arg_type_hint';

/** Up to the second dot, which is the whole prefix unless the kernel's name has dots of its own. */
function stemOf(text: string): string {
  return text.split('.', 2).join('.');
}

/** The lists among a module's strings, by stem, since a module may have thousands of kernels. */
export type DeclaredLists = ReadonlyMap<string, readonly string[]>;

export function declaredLists(strings: readonly string[]): DeclaredLists {
  const lists = new Map<string, string[]>();
  for (const text of strings.filter((candidate) => candidate.startsWith('kernel_arg_type'))) {
    const stem = stemOf(text);
    if (!lists.get(stem)?.push(text)) lists.set(stem, [text]);
  }
  return lists;
}

/** The entries of one kernel's list. A template's own commas do not split it. */
export function declaredArgumentTypes(lists: DeclaredLists, kernel: string, kind = 'kernel_arg_type'): string[] {
  const prefix = `${kind}.${kernel}.`;
  const list =
    lists
      .get(stemOf(prefix))
      ?.find((text) => text.startsWith(prefix))
      ?.slice(prefix.length) ?? '';
  if (!/[<>()]/.test(list)) return list.split(',');
  const types = [''];
  let depth = 0;
  for (const character of list) {
    if (character === ',' && depth === 0) types.push('');
    else types[types.length - 1] += character;
    depth += Number('<('.includes(character)) - Number('>)'.includes(character));
  }
  return types;
}
