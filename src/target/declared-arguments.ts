// Producers keep a kernel's source types in an OpString: `kernel_arg_type.KERNEL.type,type,`.

/** The entries of one kernel's list. A template's own commas do not split it. */
export function declaredArgumentTypes(strings: readonly string[], kernel: string, kind = 'kernel_arg_type'): string[] {
  const prefix = `${kind}.${kernel}.`;
  const list = strings.find((text) => text.startsWith(prefix))?.slice(prefix.length) ?? '';
  const types = [''];
  let depth = 0;
  for (const character of list) {
    if (character === ',' && depth === 0) types.push('');
    else types[types.length - 1] += character;
    depth += Number('<('.includes(character)) - Number('>)'.includes(character));
  }
  return types;
}
