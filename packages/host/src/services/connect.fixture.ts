import { chmodSync, existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { delimiter } from 'node:path';
import { knownAgents } from '@codalus/acp/catalogue';
// biome-ignore lint/style/noRestrictedImports: only tests load this file
import { type AgentScript, type ScriptedAgent, scratchFolder, scriptedAgent, writeFiles } from '@codalus/testkit';

/** A `PATH` of shell scripts, on which every agent of the catalogue is the scripted one. */
interface PretendMachine {
  agent: ScriptedAgent;
  /** The only folder on the `PATH`. */
  bin: string;
  /** Adds a program that logs its command line, and then runs these lines. */
  add(name: string, lines?: string, folder?: string): void;
  remove(...names: string[]): void;
  /** A Node.js that claims that version, with npx and npm, in this folder. */
  addNode(version: string, folder?: string): void;
  /** The lines of an agent's own CLI. */
  cli(version: string): string;
  /** The command lines that were run, apart from those that ask for a version. */
  ran(): string[];
}

const BORROWED = ['tar', 'gzip', 'cp'];

/** `login` is run before a sign-in in the Terminal takes effect. */
export function pretendMachine(script: AgentScript = {}, login = ''): PretendMachine {
  const agent = scriptedAgent(script);
  const root = scratchFolder({ 'bin/': '', log: '' });
  const bin = `${root}/bin`;
  const start = `exec '${agent.entry.command}' '${agent.entry.args[0]}' "$@"`;
  const asAgent = `case "$*" in *login*|configure) ${login || ':'}; ${start} --login;; esac\n${start}`;
  const versioned = (version: string, lines: string): string =>
    `if [ "$1" = --version ]; then echo ${version}; exit; fi\n${lines}`;

  function write(path: string, lines: string): void {
    writeFiles('/', { [path]: `#!/bin/sh\n${lines}\n` });
    chmodSync(path, 0o755);
  }

  function add(name: string, lines = '', folder = bin): void {
    write(`${folder}/${name}`, `[ "$1" = --version ] || echo "${name} $*" >> '${root}/log'\n${lines}`);
  }

  function addNode(version: string, folder = bin): void {
    add('node', versioned(`v${version}`, `exec '${process.execPath}' "$@"`), folder);
    add(
      'npx',
      versioned('11.0.0', `echo 'npm http fetch GET 200' >&2; echo '${root}/node_modules/.bin:'"$PATH"`),
      folder,
    );
    add('npm', versioned('11.0.0', `if [ "$1" = prefix ]; then echo '${root}'; fi`), folder);
  }

  for (const { package: name, version } of knownAgents.filter((each) => each.package)) {
    writeFiles(root, { [`node_modules/${name}/package.json`]: JSON.stringify({ version, bin: 'agent' }) });
    write(`${root}/node_modules/${name}/agent`, asAgent);
  }
  for (const name of BORROWED) {
    const real = process.env.PATH?.split(delimiter).find((folder) => existsSync(`${folder}/${name}`));
    if (real) symlinkSync(`${real}/${name}`, `${bin}/${name}`);
  }
  addNode('24.0.0');
  return {
    agent,
    bin,
    add,
    addNode,
    remove(...names) {
      for (const name of names) rmSync(`${bin}/${name}`);
    },
    cli: (version) => versioned(version, asAgent),
    ran: () => readFileSync(`${root}/log`, 'utf8').split('\n').slice(0, -1),
  };
}
