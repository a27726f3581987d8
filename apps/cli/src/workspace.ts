import { type HostOptions, type Platform, resolveFolder } from '@codalus/host';
import { createSystemFetch, defaultUserDataDir, lookUpInPlace, toContractPath } from '@codalus/system';
import { version } from '../../../package.json';
import type { SharedValues } from './options.ts';

export const commandLinePlatform: Platform = {
  door: 'browser',
  version,
  fetch: createSystemFetch(process.env),
};

export function userDataDirOf(values: SharedValues): string {
  return toContractPath(values['user-data-dir'] ?? defaultUserDataDir());
}

/** For a command that runs once: give these to `createContext`, and dispose of the context at the end. */
export function hostOptionsOf(values: SharedValues): HostOptions & { folder: string } {
  lookUpInPlace();
  return {
    platform: commandLinePlatform,
    userDataDir: userDataDirOf(values),
    folder: resolveFolder(values.cwd ?? '.'),
    trustForRun: values.trust,
    watch: false,
  };
}

/** The key and the hosts that are given for this run only. */
export function providerAccessOf(values: { 'allow-host'?: string[] }): Pick<HostOptions, 'apiKey' | 'allowedHosts'> {
  return { apiKey: process.env.CODALUS_API_KEY?.trim() || undefined, allowedHosts: values['allow-host'] };
}
