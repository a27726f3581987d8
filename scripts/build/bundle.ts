import { basename, join, relative, sep } from 'node:path';
import { build, type Plugin, type Rolldown } from 'vite';
import { dependencies } from '../../package.json';
import { root } from '../root.ts';
import { sourcesIn } from './sources.ts';

/** The root's own dependencies hold binaries, and are installed with the app. Ripgrep's script only names its binary. */
const INSTALLED = Object.keys(dependencies).filter((name) => name !== '@vscode/ripgrep');
/** Everything else is bundled. */
const EXTERNAL = ['electron', 'original-fs', 'bufferutil', 'utf-8-validate', ...INSTALLED];

/** Electron's `fs` shows an `.asar` in the user's project as a folder. Only the page is read from our own archive. */
const originalFs: Plugin = {
  name: 'original-fs',
  enforce: 'pre',
  resolveId: {
    filter: { id: /^node:fs(\/promises)?$/ },
    handler(id, importer = '') {
      const inPackage = relative(root, importer).replaceAll(sep, '/');
      if (!inPackage.startsWith('packages/') || inPackage === 'packages/host/src/page.ts') return undefined;
      return join(root, 'scripts/build', id === 'node:fs' ? 'original-fs.cjs' : 'original-fs-promises.cjs');
    },
  },
};

async function bundle(entry: string, outDir: string, output: Rolldown.OutputOptions): Promise<void> {
  await build({
    root,
    configFile: false,
    logLevel: 'warn',
    publicDir: false,
    plugins: [originalFs],
    // Prefers a package's ES modules: a UMD wrapper hides its `require` calls from the bundler.
    ssr: { noExternal: true, resolve: { mainFields: ['module', 'main'] } },
    // Only the sources resolve a loader for TypeScript.
    define: { 'process.env.NODE_ENV': '"production"', 'import.meta.resolve': 'undefined' },
    build: {
      ssr: join(root, entry),
      outDir,
      emptyOutDir: false,
      target: 'node20',
      reportCompressedSize: false,
      rolldownOptions: {
        external: (id) => EXTERNAL.some((name) => id === name || id.startsWith(`${name}/`)),
        output,
      },
    },
  });
}

async function bundleWorkers(outDir: string): Promise<void> {
  const workers = sourcesIn('packages').filter((file) => file.endsWith('.worker.ts'));
  const names = workers.map((file) => `${basename(file, '.ts')}.mjs`);
  if (new Set(names).size < names.length) throw new Error(`Workers need unique file names: ${workers.join(', ')}`);
  for (const [index, file] of workers.entries()) {
    await bundle(file, outDir, { entryFileNames: names[index], codeSplitting: false });
  }
}

/** One flat folder: `main.js`, the parts that load on use, the workers, and the preload, which must be CommonJS. */
export async function bundleDesktop(app: string): Promise<void> {
  const outDir = join(root, app, 'dist');
  await bundle(`${app}/src/main.ts`, outDir, { entryFileNames: 'main.js', chunkFileNames: '[name]-[hash].js' });
  await bundle(`${app}/src/preload.ts`, outDir, { format: 'cjs', entryFileNames: 'preload.cjs' });
  await bundleWorkers(outDir);
}

/** Less to read at each start, and a stack trace still names its functions. */
const SMALL_BUT_NAMED = { mangle: false, compress: false, codegen: { removeWhitespace: true } };

/** The same as CommonJS, which `start.cjs` can load from bytecode. An `import` of `node:http` would load `fetch` too. */
export async function bundleCommandLine(app: string): Promise<void> {
  const outDir = join(root, app, 'dist');
  const commonJs = { format: 'cjs', strict: true, dynamicImportInCjs: false, entryFileNames: '[name].cjs' } as const;
  await bundle(`${app}/src/start.ts`, outDir, { ...commonJs, codeSplitting: false });
  await bundle(`${app}/src/main.ts`, outDir, {
    ...commonJs,
    minify: SMALL_BUT_NAMED,
    chunkFileNames: '[name]-[hash].cjs',
  });
  await bundleWorkers(outDir);
}
