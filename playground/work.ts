// All that the user has typed and chosen: what a reload restores, and what a link holds.
import { detectLanguage, LANGUAGES, type Language } from './languages.ts';

export const TARGETS = [
  'opencl',
  'opencl1.2',
  'opencl2.2',
  'opencl3.0',
  'vulkan-portable',
  'vulkan1.2',
  'vulkan1.3',
  'vulkan1.4',
  'webgpu',
];

export const VIEWS = {
  run: 'Run',
  spirv: 'SPIR-V',
  wgsl: 'WGSL',
  passes: 'Passes',
  flow: 'Control flow',
  kernels: 'Kernels',
  mlir: 'MLIR',
  llvm: 'Lifted IR',
} as const;

export const DEVICES = {
  webgpu: 'WebGPU',
  emulator: 'Emulator, with checks',
  unchecked: 'Emulator, without checks',
} as const;

export type View = keyof typeof VIEWS;
export type DeviceName = keyof typeof DEVICES;

/** What a compilation depends on. An empty `pass`, `function` or `kernel` is the first. */
export interface Request {
  /** Empty for text that was pasted. */
  readonly file: string;
  readonly text: string;
  readonly language: Language | 'auto';
  readonly target: string;
  readonly allExtensions: boolean;
  readonly view: View;
  readonly pass: string;
  readonly function: string;
  readonly kernel: string;
}

export interface Work extends Request {
  readonly device: DeviceName;
  /** What was typed into the launch form, over its guesses. */
  readonly fields: Readonly<Record<string, string>>;
}

export const BLANK: Work = {
  file: '',
  text: '',
  language: 'auto',
  target: TARGETS[0],
  allExtensions: false,
  view: 'run',
  pass: '',
  function: '',
  kernel: '',
  device: 'webgpu',
  fields: {},
};

const CHOICES: Readonly<Record<string, readonly unknown[]>> = {
  language: ['auto', ...Object.keys(LANGUAGES)],
  target: TARGETS,
  view: Object.keys(VIEWS),
  device: Object.keys(DEVICES),
};

/** Line ends as the editor has them, so that text compares equal once it has been through it. */
export function plainText(text: string): string {
  return text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
}

/** For what comes from a link or from storage: a part that is missing or makes no sense gets its default. */
export function workFrom(data: unknown): Work {
  const given: Record<string, unknown> = Object(data);
  const entries = Object.entries(BLANK).map(([key, blank]) => {
    const suits = CHOICES[key]?.includes(given[key]) ?? typeof given[key] === typeof blank;
    return [key, suits ? given[key] : blank];
  });
  const work: Work = Object.fromEntries(entries);
  const fields = Object.entries(work.fields ?? {}).filter(([, value]) => typeof value === 'string');
  return { ...work, text: plainText(work.text), fields: Object.fromEntries(fields) };
}

export function languageOf({ language, text, file }: Request): Language {
  return language === 'auto' ? detectLanguage(text, file) : language;
}

/** Without an extension. Pasted text is named after its first kernel. */
export function stemOf({ file, text }: Request): string {
  return file.replace(/\.\w+$/, '') || /(?:__global__|kernel)\s+void\s+@?(\w+)/.exec(text)?.[1] || 'kernel';
}

export function fileNameOf(work: Request): string {
  return stemOf(work) + LANGUAGES[languageOf(work)].extension;
}
