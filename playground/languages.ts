// What the editor can hold, and how that is told from the text.
import { LANGUAGES as SOURCE_LANGUAGES, type SourceLanguage } from '../src/source/languages.ts';

export type Language = SourceLanguage | 'llvm' | 'spirv' | 'mlir';

export const LANGUAGES: Readonly<Record<Language, { readonly label: string; readonly extension: string }>> = {
  cuda: { label: 'CUDA', extension: '.cu' },
  hip: { label: 'HIP', extension: '.hip' },
  opencl: { label: 'OpenCL C', extension: '.cl' },
  'opencl-c++': { label: 'C++ for OpenCL', extension: '.clcpp' },
  llvm: { label: 'LLVM IR', extension: '.ll' },
  spirv: { label: 'SPIR-V text', extension: '.spvasm' },
  mlir: { label: 'MLIR', extension: '.mlir' },
};

/** Enough to get past a licence and a prelude, without reading all of a large module at each keystroke. */
const CHARACTERS_READ = 1 << 18;

/** The first that matches counts. IR comes first, since its strings may quote source. */
const SIGNS: readonly (readonly [RegExp, Language])[] = [
  [/^[ \t]*Op(Capability|MemoryModel)\s/m, 'spirv'],
  [/^[ \t]*"?(spirv|spv)\.module\b/m, 'mlir'],
  [/^[ \t]*((define|declare)\s.*@|(target (triple|datalayout)|source_filename|[@%]\S+) *=)/m, 'llvm'],
  [/#[ \t]*include[ \t]*["<]hip\/|\bhip(ThreadIdx_x|Malloc|LaunchKernelGGL)\b/, 'hip'],
  [/\b__(global|device)__\b/, 'cuda'],
  [/\b(__)?kernel\s+(void|__attribute__)|\bvoid\s+(__)?kernel\s+\w/, 'opencl'],
];

export function isSource(language: Language): language is SourceLanguage {
  return Object.hasOwn(SOURCE_LANGUAGES, language);
}

export function hasHostCode(language: Language): boolean {
  return language === 'cuda' || language === 'hip';
}

/** The name decides only between languages that look alike, or where the text shows nothing. */
export function detectLanguage(text: string, file: string): Language {
  const head = text.slice(0, CHARACTERS_READ).replace(/\/\/.*|\/\*[\s\S]*?\*\//g, '');
  const shown = SIGNS.find(([sign]) => sign.test(head))?.[1];
  const named = (Object.keys(LANGUAGES) as Language[]).find((each) =>
    file.toLowerCase().endsWith(LANGUAGES[each].extension),
  );
  if (shown === 'cuda' && named === 'hip') return named;
  if (shown === 'opencl' && (named === 'opencl-c++' || /^[ \t]*(template\s*<|namespace\s|class\s)/m.test(head)))
    return 'opencl-c++';
  return shown ?? named ?? 'cuda';
}
