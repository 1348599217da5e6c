// Reads a kernel's launch from the host code that was pasted with it: `name<<<blocks, threads, bytes>>>(arguments)`.
import type { EntryPoint } from '../../src/index.ts';
import type { HostLaunch } from '../messages.ts';
import { HostConstants, listAt } from './host-constants.ts';

const COMMENTS = /\/\/.*|\/\*[\s\S]*?\*\//g;
const LAUNCH = /\b(\w+)\s*(?:<[^<>;]*>\s*)?<<<([^;]*?)>>>\s*\(/g;

export function hostLaunchOf(source: string, { name, sourceName = name, arguments: all }: EntryPoint): HostLaunch {
  const text = source.replace(COMMENTS, '');
  const plainName = sourceName.replace(/<.*/, '').replace(/.*::/, '');
  const launch = [...text.matchAll(LAUNCH)].find(([, launched]) => launched === plainName);
  if (!launch) return { values: [] };
  const constants = new HostConstants(text, launch.index);
  const [groups, local = '', localBytes = ''] = listAt(launch[2], 0);
  const given = listAt(text, launch.index + launch[0].length);
  // A texture is two parameters, and then the places do not match.
  const parameters = all.filter(({ kind }) => kind !== 'local');
  return {
    groups: constants.extent(groups),
    local: constants.extent(local),
    localBytes: constants.number(localBytes),
    values: (given.length === parameters.length ? given : []).map((expression, index) =>
      parameters[index].kind === 'buffer' ? constants.allocation(expression) : constants.number(expression),
    ),
  };
}
