// Names and strings as IR text writes them.

export function escapeByte(byte: number): string {
  const isPlain = byte >= 32 && byte < 127 && byte !== 34 && byte !== 92;
  return isPlain ? String.fromCharCode(byte) : `\\${byte.toString(16).toUpperCase().padStart(2, '0')}`;
}

export function printString(text: string): string {
  return `"${/[^ !#-[\]-~]/.test(text) ? Array.from(new TextEncoder().encode(text), escapeByte).join('') : text}"`;
}

/** Without the sigil; in quotes if it needs them. */
export function printName(name: string | number): string {
  return typeof name === 'number' || /^[-A-Za-z$._][-\w$.]*$/.test(name) ? `${name}` : printString(name);
}

/** A metadata name cannot be quoted, so each odd byte is escaped. */
export function printMetadataName(name: string): string {
  const escaped = (text: string): string =>
    Array.from(new TextEncoder().encode(text), (byte) => `\\${byte.toString(16).padStart(2, '0')}`).join('');
  return `!${name.replace(/^\d|[^-\w$.]+/g, escaped)}`;
}

export class Namespace {
  /** With the last suffix that was tried. */
  private readonly taken = new Map<string, number>();
  private nextNumber = 0;

  /** As text writes it; a number if no name is wanted. */
  claim(wanted: string): string | number {
    return wanted === '' ? this.nextNumber++ : printName(this.unique(wanted));
  }

  /** The name that is wanted, with a suffix if that is taken. */
  unique(wanted: string): string {
    let name = wanted;
    let suffix = this.taken.get(wanted) ?? 0;
    while (this.taken.has(name)) name = `${wanted}.${++suffix}`;
    this.taken.set(name, 0).set(wanted, suffix);
    return name;
  }
}
