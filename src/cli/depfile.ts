// `--depfile`: the files that an output was made from, in the form that Make and Ninja read.

function escaped(path: string): string {
  return path.replace(/[ #]/g, '\\$&').replaceAll('$', '$$$$');
}

/** Each header also gets an empty rule, so that Make goes on when one has been removed. */
export function dependencyRules(output: string, [input, ...headers]: readonly string[]): string {
  const rule = `${escaped(output)}: ${[input, ...headers].map(escaped).join(' \\\n  ')}\n`;
  return rule + headers.map((header) => `\n${escaped(header)}:\n`).join('');
}
