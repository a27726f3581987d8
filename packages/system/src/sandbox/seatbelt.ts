import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import type { SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime';
import { CodalusError } from '@codalus/protocol';
import { nodeScript } from '../processes/command.ts';
import { endTree } from '../processes/process-tree.ts';
import { unpacked } from '../processes/worker.ts';
import { unlessMissing } from '../storage/file-error.ts';
import type { Confinement, Policy } from './confinement.ts';
import type { Mount } from './mounts.ts';
import { proxyVariables } from './proxy.ts';
import { shellWord } from './toolchains.ts';

/** Where people's files are. The rest of the disk is the system's. */
const PERSONAL = ['/Users', '/Volumes', '/private/tmp', '/private/var/folders', '/private/var/root'];

const inLibrary = (file: string): string =>
  createRequire(import.meta.url).resolve(`@anthropic-ai/sandbox-runtime/${file}`);

/** Seatbelt only allows and refuses: what Linux would show empty or as a copy can't be read here. */
export function seatbeltSettings(policy: Policy, proxyPort: number): SandboxRuntimeConfig {
  const { mounts, scratch, root, network } = policy;
  const literal = (path: string): { path: string; literal: true } => ({ path, literal: true });
  const paths = (...kinds: Mount['kind'][]): string[] =>
    mounts.filter(({ kind }) => kinds.includes(kind)).map(({ path }) => path);
  const isInWritable = (path: string): boolean => paths('write').some((folder) => path.startsWith(`${folder}/`));
  return {
    filesystem: {
      denyRead: [...PERSONAL, ...paths('empty', 'text')].map(literal),
      allowRead: [...paths('read', 'write', 'link'), scratch, root].map(literal),
      allowWrite: [...paths('write'), scratch].map(literal),
      denyWrite: paths('read', 'empty', 'text').filter(isInWritable).map(literal),
    },
    network: {
      allowedDomains: [],
      deniedDomains: [],
      httpProxyPort: proxyPort,
      allowLocalPorts: [...(network?.allowedPorts ?? [])],
    },
    allowPty: policy.terminal,
    // Every Java in the sandbox is told to load this, and would not start if it lay in the app's archive.
    javaAgentJarPath: unpacked(inLibrary('vendor/java-proxy-agent/srt-proxy-agent.jar')),
  };
}

/** macOS's sandbox. The library follows its process's folder, so each command gets its own process, in an empty one. */
export function openSeatbelt(): Confinement {
  return {
    async confine(policy) {
      const { command, folder, network, scratch } = policy;
      if (!network) {
        throw new CodalusError('no-sandbox', "On macOS, a sandboxed program can't share this computer's network.");
      }
      const proxyPort = await network.listeners.listen(network.proxy, 0);
      await mkdir(`${folder}/empty`);
      await writeFile(`${folder}/settings.json`, JSON.stringify(seatbeltSettings(policy, proxyPort)));
      const changes = Object.entries({
        ...command.env,
        ...proxyVariables(proxyPort),
        TMPDIR: scratch,
        // Git gives up on settings that it may not read.
        GIT_CONFIG_GLOBAL: '/dev/null',
        ELECTRON_RUN_AS_NODE: command.env?.ELECTRON_RUN_AS_NODE,
      });
      const script = [
        ...changes.map(([name, value]) =>
          typeof value === 'string' ? `export ${shellWord(`${name}=${value}`)}` : `unset ${shellWord(name)}`,
        ),
        `( :\n${policy.prelude.join('\n')}\n) >/dev/null 2>&1`,
        `cd ${shellWord(command.cwd)} && exec ${[command.program, ...(command.args ?? [])].map(shellWord).join(' ')}`,
      ].join('\n');
      const library = inLibrary('dist/cli.js');
      const { program, args = [], env } = nodeScript(library, ['--settings', `${folder}/settings.json`, '-c', script]);
      return {
        command: {
          program: '/bin/sh',
          args: ['-c', 'echo $$ >../pid; "$@"; code=$?; rm ../pid; exit $code', 'sandbox', program, ...args],
          cwd: `${folder}/empty`,
          env,
        },
        forward: async (port) => port,
        async kill() {
          await rm(`${folder}/settings.json`, { force: true });
          const pid = Number(await unlessMissing(readFile(`${folder}/pid`, 'utf8')));
          await rm(`${folder}/pid`, { force: true });
          if (pid > 0) await endTree(pid, { signal: 'SIGKILL' });
        },
        writeCount: async () => undefined,
      };
    },
    explain: (output) => ({
      works: false,
      reason: `The sandbox couldn't start: ${output.trim().split('\n')[0] || 'sandbox-exec gave no reason'}`,
      fix: "macOS doesn't let one sandbox start another. Start Codalus from the Finder or a plain terminal.",
    }),
  };
}
