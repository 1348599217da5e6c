// Recognises files that people mistake for one of our inputs.

const EMIT_LLVM = 'not LLVM IR; compile with -emit-llvm';

/** Patterns over a file's first bytes in hexadecimal. */
const SIGNATURES: readonly [RegExp, string][] = [
  [/^(fffe0000|0000feff)/, 'UTF-32 text; save it as UTF-8'],
  [/^(03022307|07230203)/, 'a SPIR-V module, not LLVM IR'],
  [/^7f454c46/, `an ELF object file, ${EMIT_LLVM}`],
  [/^(feedfac[ef]|c[ef]faedfe|cafebabe)/, `a Mach-O object file, ${EMIT_LLVM}`],
  [/^(6486|4c01|64aa|c401)..00|^0000ffff|^4d5a..00/, `a COFF object file, ${EMIT_LLVM}`],
  [/^0061736d/, `a WebAssembly module, ${EMIT_LLVM}`],
  [/^(fffe|feff|([0-7].00){4}|(00[0-7].){4})/, 'UTF-16 text; save it as UTF-8'],
  [/^213c(61726368|7468696e)3e0a/, 'an archive, not LLVM IR; extract its members, or join them with llvm-link'],
  [/^10ff10ad/, 'an LLVM offload binary; compile with --offload-device-only to get the device IR alone'],
  [/^(1f8b|28b52ffd|fd377a58|504b0304)/, 'compressed; unpack it first'],
  [/^4d4cef52/, 'MLIR bytecode, not LLVM IR'],
];

const OFFLOAD_BUNDLE = /^(__CLANG_OFFLOAD_BUNDLE__|CCOB|\s*; __CLANG_OFFLOAD_BUNDLE____START__)/;

function isBlank(byte: number): boolean {
  return byte === 32 || (byte >= 9 && byte <= 13);
}

/** Says what the file is, if it is certainly not IR text, nor text of the `wanted` language. */
export function foreignFormat(bytes: Uint8Array, wanted?: string): string | undefined {
  if (bytes.every(isBlank)) return 'the file is empty';
  const head = bytes.subarray(0, 64);
  const text = String.fromCharCode(...head);
  if (OFFLOAD_BUNDLE.test(text)) {
    return 'the file is a clang offload bundle; compile with --offload-device-only --no-gpu-bundle-output, or unpack it with clang-offload-bundler';
  }
  if (wanted !== 'SPIR-V' && /^; SPIR-V[\r\n]/.test(text))
    return `the file is SPIR-V assembly, not ${wanted ?? 'LLVM IR'}`;
  // Every signature but an archive's holds a byte that plain text does not.
  if (text[0] !== '!' && /^[\t\n\r -~]*$/.test(text)) return undefined;
  const hexadecimal = Array.from(head, (byte) => byte.toString(16).padStart(2, '0')).join('');
  const kind = SIGNATURES.find(([signature]) => signature.test(hexadecimal))?.[1];
  return kind && `the file is ${wanted ? kind.replace(/not LLVM IR.*/, `not ${wanted}`) : kind}`;
}

/** A guess, for advice alone. IR's comments start with a semicolon, and may quote the source. */
export function looksLikeKernelSource(bytes: Uint8Array): boolean {
  const head = new TextDecoder().decode(bytes.subarray(0, 1 << 16));
  return /^[^;\n]*\b(__global__|(__)?kernel void)\b/m.test(head);
}
