import type { DebugReaders } from '../read.ts';
import { BitcodeDebugReader } from './read-bitcode.ts';
import { TextDebugReader } from './read-text.ts';

export const DEBUG_READERS: DebugReaders = { Text: TextDebugReader, Bitcode: BitcodeDebugReader };
