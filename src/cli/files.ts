// Reading and writing the files that commands name. `-` is standard input or output.
import {
  createReadStream,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { refuse } from '../support/diagnostic.ts';
import { LIMITS } from '../support/limits.ts';
import { EXIT } from './command.ts';
import { checkNotInput } from './kept-inputs.ts';

/** The name that diagnostics give an input. */
export function displayName(path: string): string {
  return path === '-' ? '<stdin>' : path;
}

/** `ENOENT: no such file or directory, open 'x'` without the code and the call. */
export function reasonOf(error: unknown): string {
  return (error as Error).message.replace(/^[A-Z]+: /, '').replace(/, \w+( '.*)?$/s, '');
}

const OVER_LIMIT = `it is over the limit of ${LIMITS.inputBytes} bytes`;

/** A pipe or a device does not tell its size beforehand, and may never end. */
async function readStream(stream: AsyncIterable<Buffer>): Promise<Uint8Array> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > LIMITS.inputBytes) throw new Error(OVER_LIMIT);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export async function readInput(path: string): Promise<Uint8Array> {
  try {
    if (path === '-') return await readStream(process.stdin);
    const status = statSync(path);
    if (status.isDirectory()) throw new Error('it is a folder');
    if (status.size > LIMITS.inputBytes) throw new Error(OVER_LIMIT);
    return status.isFile() ? readFileSync(path) : await readStream(createReadStream(path));
  } catch (error) {
    return refuse(`cannot read the file: ${reasonOf(error)}`, { file: displayName(path) });
  }
}

/** With a listener, Ctrl-C waits for the running synchronous code. It is then sent again. */
function deferInterrupt(): void {
  if (process.listenerCount('SIGINT') === 0) process.once('SIGINT', () => process.kill(process.pid, 'SIGINT'));
}

/** Goes through a temporary file, so that a failure leaves an existing output as it was. */
function replaceFile(path: string, data: string | Uint8Array, mode?: number): void {
  const temporary = `${path}.${process.pid}.tmp`;
  deferInterrupt();
  try {
    writeFileSync(temporary, data, { mode });
    renameSync(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

function endOnWriteError(error: NodeJS.ErrnoException): never {
  // A reader that stops early, as `head` does, is no failure.
  if (error.code === 'EPIPE') process.exit(EXIT.done);
  process.stderr.write(`<stdout>: error: cannot write: ${reasonOf(error)}\n`);
  process.exit(EXIT.refused);
}

/** To standard output, which is slow to open and so is left alone until now. */
export function print(data: string | Uint8Array): void {
  process.stdout.off('error', endOnWriteError).on('error', endOnWriteError).write(data);
}

export function writeOutput(path: string, data: string | Uint8Array): void {
  if (path === '-') {
    print(data);
    return;
  }
  checkNotInput(path);
  try {
    const existing = statSync(path, { throwIfNoEntry: false });
    if (!existing) replaceFile(path, data);
    else if (existing.isFile()) replaceFile(realpathSync.native(path), data, existing.mode);
    // A device or a pipe must not be renamed over.
    else writeFileSync(path, data);
  } catch (error) {
    refuse(`cannot write the file: ${reasonOf(error)}`, { file: path });
  }
}

export function makeFolder(path: string): void {
  try {
    mkdirSync(path, { recursive: true });
  } catch (error) {
    refuse(`cannot make the folder: ${reasonOf(error)}`, { file: path });
  }
}
