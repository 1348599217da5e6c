export function quote(text: string): string {
  const escapeBytes = (run: string): string =>
    Array.from(new TextEncoder().encode(run), (byte) => `\\${byte.toString(16).toUpperCase().padStart(2, '0')}`).join(
      '',
    );
  return `"${text.replaceAll('\\', '\\\\').replace(/[^ !#-~]+/g, escapeBytes)}"`;
}

export function nameText(name: string): string {
  return /^[A-Za-z_][\w$.]*$/.test(name) ? name : quote(name);
}

export function symbolText(name: string): string {
  return `@${nameText(name)}`;
}
