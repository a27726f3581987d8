import { hostname } from 'node:os';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { type LaunchRequest, resolveTargets } from '@codalus/host';
import { CodalusError } from '@codalus/protocol';
import { defaultUserDataDir, toContractPath } from '@codalus/system';

export interface Arguments {
  userDataDir: string;
  request: LaunchRequest;
}

const options = { 'user-data-dir': { type: 'string' }, cwd: { type: 'string' }, trust: { type: 'boolean' } } as const;

/** An address may name this computer. Only Windows has paths for the files of another. */
function pathAt(address: string): string {
  try {
    const url = new URL(address);
    if (url.hostname === hostname().toLowerCase() && process.platform !== 'win32') url.hostname = '';
    return fileURLToPath(url);
  } catch {
    throw new CodalusError('usage', `${address} is not the address of a file on this computer. Give its path instead.`);
  }
}

/** Chromium's own switches may stand anywhere. From a checkout, the first path is the app itself. */
export function readArguments(args: string[], fromCheckout = false): Arguments {
  const { values, positionals } = parseArgs({ args, options, strict: false });
  const path = (value: unknown): string | undefined => (typeof value === 'string' ? resolve(value) : undefined);
  const workspace = path(values.cwd);
  // A Linux file manager may name files by their addresses.
  const names = positionals
    .slice(fromCheckout ? 1 : 0)
    .map((name) => (name.startsWith('file://') ? pathAt(name) : name));
  const targets = resolveTargets(names, workspace ?? process.cwd(), workspace);
  return {
    userDataDir: toContractPath(path(values['user-data-dir']) ?? defaultUserDataDir()),
    request: { ...targets, trust: values.trust === true },
  };
}
