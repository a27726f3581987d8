import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { unpacked } from '@codalus/system';
import { holding } from '../lookup.ts';
import type { ServerDefinition, Surroundings } from './definition.ts';
import { SCRIPT_LANGUAGES } from './language-ids.ts';

/** What npm, pnpm and Yarn write last when they install. */
export const INSTALL_MARKS = ['.package-lock.json', '.modules.yaml', '.yarn-integrity', '.yarn-state.yml'].map(
  (name) => `node_modules/${name}`,
);
export const INSTALLED = /\/(node_modules\/\.(package-lock\.json|modules\.yaml|yarn-[\w.]+)|bun\.lockb?)$/;

function builtInCompiler(): string {
  const manifest = createRequire(import.meta.url).resolve('typescript/package.json');
  const native = createRequire(manifest).resolve(
    `@typescript/typescript-${process.platform}-${process.arch}/package.json`,
  );
  return unpacked(join(dirname(native), 'lib', process.platform === 'win32' ? 'tsc.exe' : 'tsc'));
}

/** The outermost project that holds the file, or else the open folder. */
function outermost(...markers: string[]): (surroundings: Surroundings) => Promise<string | undefined> {
  return async ({ folders }) => (await holding(folders, markers)).at(-1);
}

const typescript: ServerDefinition = {
  id: 'typescript',
  name: 'TypeScript',
  role: 'language',
  languages: SCRIPT_LANGUAGES,
  untitled: true,
  restartOn: INSTALLED,
  locate: async () => ({ program: builtInCompiler(), args: ['--lsp', '--stdio'] }),
  configure({ downloads }) {
    const preferences = {
      disableAutomaticTypeAcquisition: !downloads,
      tsserver: { automaticTypeAcquisition: { enabled: downloads } },
      inlayHints: { parameterNames: { enabled: 'literals' } },
    };
    return {
      settings: { 'js/ts': preferences },
      // 4 logs warnings and errors. The preferences hold until the server has asked for its settings.
      initializationOptions: { logVerbosity: 4, userPreferences: preferences },
    };
  },
};

const python: ServerDefinition = {
  id: 'python',
  name: 'Python',
  role: 'language',
  languages: ['python'],
  install: { language: 'Python', advice: 'Install Pyright.', command: 'npm install --global pyright' },
  root: outermost('pyproject.toml', 'pyrightconfig.json', 'setup.py'),
  locate: async ({ firstInstalled, python }) =>
    firstInstalled(
      [['basedpyright-langserver', '--stdio'], ['pyright-langserver', '--stdio'], ['ty', 'server'], ['pylsp']],
      (await python()).env,
    ),
  async configure({ python }) {
    const { environment, env } = await python();
    const analysis = { autoSearchPaths: true, autoImportCompletions: true };
    return { env, settings: { python: { pythonPath: environment?.interpreter, analysis } } };
  },
};

const go: ServerDefinition = {
  id: 'go',
  name: 'Go',
  role: 'language',
  languages: ['go'],
  install: { language: 'Go', advice: 'Install gopls.', command: 'go install golang.org/x/tools/gopls@latest' },
  locate: ({ firstInstalled }) => firstInstalled([['gopls']]),
  configure: ({ downloads }) => ({
    // Private modules bypass the proxy, so they need a switch of their own.
    env: downloads ? {} : { GOPROXY: 'off', GONOPROXY: 'none' },
    settings: { gopls: { semanticTokens: true, hints: { parameterNames: true } } },
    initializationOptions: { semanticTokens: true },
  }),
};

const rust: ServerDefinition = {
  id: 'rust',
  name: 'Rust',
  role: 'language',
  languages: ['rust'],
  install: {
    language: 'Rust',
    advice: 'Install rust-analyzer.',
    command: 'rustup component add rust-analyzer rust-src',
  },
  root: outermost('Cargo.toml'),
  locate: ({ firstInstalled }) => firstInstalled([['rust-analyzer']]),
  configure({ downloads }) {
    // Watching for itself spares it a restart after a branch switch, when there are too many changes to list.
    const options = { files: { watcher: 'server' } };
    return {
      env: downloads ? {} : { CARGO_NET_OFFLINE: 'true', RUSTUP_AUTO_INSTALL: '0' },
      settings: { 'rust-analyzer': options },
      initializationOptions: options,
    };
  },
};

const clangd: ServerDefinition = {
  id: 'clangd',
  name: 'C and C++',
  role: 'language',
  languages: ['c', 'cpp'],
  install: { language: 'C and C++', advice: "Install clangd with your system's package manager." },
  locate: ({ firstInstalled }) => firstInstalled([['clangd', '--log=error']]),
};

const csharp: ServerDefinition = {
  id: 'csharp',
  name: 'C#',
  role: 'language',
  languages: ['csharp'],
  install: { language: 'C#', advice: 'Install csharp-ls.', command: 'dotnet tool install --global csharp-ls' },
  locate: ({ firstInstalled }) => firstInstalled([['csharp-ls'], ['OmniSharp', '-lsp'], ['omnisharp', '-lsp']]),
};

export const LANGUAGE_SERVERS = [typescript, python, go, rust, clangd, csharp];
