import { refuse } from '../support/diagnostic.ts';

/** `true` defines a macro as 1, and `false` or undefined leaves it out. */
export type Defines = Readonly<Record<string, string | number | bigint | boolean | undefined>>;

export function defineFlags(defines: Defines, file?: string): string[] {
  return Object.entries(defines).flatMap(([name, value]) => {
    if (!/^[A-Za-z_]\w*(\([\w\s,.]*\))?$/.test(name)) refuse(`'${name}' cannot be the name of a macro`, { file });
    if (/[\n\r\0]/.test(String(value))) refuse(`the macro '${name}' must be one line`, { file });
    return value === false || value === undefined ? [] : `-D${name}=${value === true ? 1 : value}`;
  });
}
