import { existsSync } from 'node:fs';
import { readdir, readFile, realpath } from 'node:fs/promises';
import { isAbsolute, resolve } from 'node:path';
import { baseName, isInside, parentPath } from '@codalus/protocol';
import { type Environment, pathFolders } from '../processes/environment.ts';
import { runtimeFiles } from '../processes/runtime.ts';

/** What commands need of the programs that the user has installed. */
export interface Toolchains {
  /** Paths to show read-only, where they exist. */
  readable: string[];
  /** They send every download and cache to the workspace's private folder. */
  variables: Record<string, string>;
  /** Shell commands that run inside the sandbox first. */
  prelude: string[];
}

export interface ToolchainOptions {
  environment: Environment;
  home: string;
  /** Nothing that a command could have put in the workspace decides what is shown outside it. */
  isInWorkspace(path: string): boolean;
  caches: string;
  usesCargo: boolean;
}

/** Where version managers and installers put programs. None of these holds a sign-in. */
const IN_HOME = [
  ...['.nvm', '.fnm', '.volta', '.bun/bin', '.bun/install/global', '.deno/bin', '.yarn/bin', '.cache/node/corepack'],
  ...['.pyenv', '.rbenv', '.rvm', '.asdf', '.sdkman', '.jdks', '.ghcup', '.opam', '.nix-profile', 'sdk'],
  ...['.local/lib', '.local/pipx/venvs', '.local/share/pipx/venvs', '.local/share/uv/python', '.local/share/uv/tools'],
  ...['.local/share/mise', '.local/share/fnm', '.local/share/pnpm', '.m2/repository'],
  ...['.rustup', '.dotnet/tools', '.dotnet/sdk', '.dotnet/shared', '.dotnet/host', '.dotnet/packs'],
];
const NAMED_BY_VARIABLES = [
  ...['JAVA_HOME', 'DOTNET_ROOT', 'GOROOT', 'RUSTUP_HOME', 'PYENV_ROOT', 'NVM_DIR', 'VOLTA_HOME', 'ASDF_DATA_DIR'],
  ...['VIRTUAL_ENV', 'CONDA_PREFIX', 'ANDROID_HOME', 'PLAYWRIGHT_BROWSERS_PATH', 'COREPACK_HOME'],
  ...['SSL_CERT_FILE', 'SSL_CERT_DIR', 'NODE_EXTRA_CA_CERTS', 'REQUESTS_CA_BUNDLE', 'CURL_CA_BUNDLE', 'PIP_CERT'],
];
/** What programs in a `bin` folder look for beside it. The rest may be another project, with its own secrets. */
const BESIDE_BIN = ['lib', 'lib64', 'libexec', 'include', 'share', 'conf', 'ssl', 'pyvenv.cfg'];
const PACKAGED = /^\/(usr|bin|sbin|opt|nix|snap|System)(\/|$)/;

/** Settings in the home folder that tools go by. Commands get redacted copies. */
export const HOME_SETTINGS = [
  ...['.gitconfig', '.config/git/config', '.config/git/ignore', '.gitignore', '.gitignore_global'],
  ...['.npmrc', '.cargo/config.toml', '.config/pip/pip.conf', '.config/go/env'],
  ...['.tool-versions', '.config/mise/config.toml'],
];

function installationOf(folder: string, home: string): string[] {
  const prefix = parentPath(folder);
  if (baseName(folder) !== 'bin' || isInside(prefix, `${home}/.local`)) return [folder];
  const isGo = existsSync(`${prefix}/pkg/tool`);
  return isGo ? [prefix] : [folder, ...BESIDE_BIN.map((name) => `${prefix}/${name}`)];
}

/** Installers put a link on the `PATH`, and the program elsewhere. */
async function linkedFrom(folder: string, home: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  const links = entries.filter((entry) => entry.isSymbolicLink());
  const targets = await Promise.all(links.map(({ name }) => realpath(`${folder}/${name}`).catch(() => folder)));
  return targets.flatMap((target) => {
    const packages = /^.*?\/node_modules(?=\/)/.exec(target)?.[0];
    if (packages) return [packages];
    if (baseName(target) === 'dotnet') return [parentPath(target)];
    return baseName(parentPath(target)) === 'bin' ? installationOf(parentPath(target), home) : [target];
  });
}

export function shellWord(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/** Cargo reads one registry folder only, so the user's downloads are linked into the private one. */
function cargoPrelude(own: string, home: string): string[] {
  const registry = shellWord(`${own}/registry`);
  return [
    'mkdir -p "$CARGO_HOME/registry"',
    `cp -Rn ${registry}/index "$CARGO_HOME/registry"`,
    `cp -Rsn ${registry}/cache "$CARGO_HOME/registry"`,
    `ln -sf ${shellWord(`${home}/.cargo/config.toml`)} "$CARGO_HOME"`,
  ];
}

export async function findToolchains(options: ToolchainOptions): Promise<Toolchains> {
  const { environment, home, caches } = options;
  const isCandidate = (path: string): boolean => isAbsolute(path) && !options.isInWorkspace(resolve(path));
  const folders = [...new Set(pathFolders(environment).filter(isCandidate))].map((folder) => resolve(folder));
  const own = folders.filter((folder) => !PACKAGED.test(folder) && !isInside(folder, home));
  const linked = await Promise.all(own.map((folder) => linkedFrom(folder, home)));

  const cargo = environment.CARGO_HOME ?? `${home}/.cargo`;
  const goModules = environment.GOMODCACHE ?? `${environment.GOPATH?.split(':')[0] || `${home}/go`}/pkg/mod`;
  const goSettings = await readFile(`${home}/.config/go/env`, 'utf8').catch(() => '');
  const goProxy = environment.GOPROXY ?? /^GOPROXY=(.+)/m.exec(goSettings)?.[1] ?? 'https://proxy.golang.org,direct';
  const nuget = environment.NUGET_PACKAGES ?? `${home}/.nuget/packages`;
  const browsers = environment.PLAYWRIGHT_BROWSERS_PATH ?? `${home}/.cache/ms-playwright`;
  const ifThere = (name: string, path: string, value = path): Record<string, string> =>
    existsSync(path) ? { [name]: value } : {};

  return {
    readable: [
      ...own.flatMap((folder) => installationOf(folder, home)),
      ...linked.flat(),
      ...installationOf(parentPath(process.execPath), home),
      runtimeFiles(),
      ...IN_HOME.map((name) => `${home}/${name}`),
      ...NAMED_BY_VARIABLES.flatMap((name) => environment[name] ?? []),
      ...[`${cargo}/registry`, `${goModules}/cache/download`, nuget, browsers],
    ].filter(isCandidate),
    variables: {
      // The workspace is a mount, and the repository may begin above it.
      GIT_DISCOVERY_ACROSS_FILESYSTEM: '1',
      XDG_CACHE_HOME: `${caches}/general`,
      npm_config_cache: `${caches}/npm`,
      npm_config_update_notifier: 'false',
      pnpm_config_store_dir: `${caches}/pnpm`,
      YARN_GLOBAL_FOLDER: `${caches}/yarn`,
      BUN_INSTALL_CACHE_DIR: `${caches}/bun`,
      PIP_CACHE_DIR: `${caches}/pip`,
      UV_CACHE_DIR: `${caches}/uv`,
      CARGO_HOME: `${caches}/cargo`,
      GOCACHE: `${caches}/go-build`,
      GOMODCACHE: `${caches}/go-modules`,
      GRADLE_USER_HOME: `${caches}/gradle`,
      MAVEN_ARGS: `${environment.MAVEN_ARGS ?? ''} -Dmaven.repo.local=${caches}/maven -Dmaven.repo.local.tail=${home}/.m2/repository`,
      DOTNET_CLI_HOME: `${caches}/dotnet`,
      DOTNET_CLI_TELEMETRY_OPTOUT: '1',
      DOTNET_NOLOGO: '1',
      NUGET_PACKAGES: `${caches}/nuget`,
      // What the user has downloaded already is read from where it is.
      ...ifThere('NUGET_FALLBACK_PACKAGES', nuget),
      ...ifThere(
        'GOPROXY',
        `${goModules}/cache/download`,
        `file://${goModules}/cache/download,${goProxy.replace(/\/\/[^/@]*@/g, '//')}`,
      ),
      ...ifThere('PLAYWRIGHT_BROWSERS_PATH', browsers),
      ...ifThere('COREPACK_HOME', environment.COREPACK_HOME ?? `${home}/.cache/node/corepack`),
    },
    prelude: options.usesCargo ? cargoPrelude(cargo, home) : [],
  };
}
