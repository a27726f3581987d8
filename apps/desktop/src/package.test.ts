// Packs the app around a file that has only Electron's fuses, which needs no network. The result can't be launched.
import { execFileSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { build, checkout, cleanEnvironment, NATIVE_MODULE_CHECK, runCodalus, scratchFolder } from '@codalus/testkit';
import { extractAll, listPackage } from '@electron/asar';
import { beforeAll, describe, expect, test } from 'vitest';

/** The mark before the fuses in Electron's binary, their format's version, and their number. */
const FUSES_START = 'dL7pKGdnNz796PbbjQWNKmHXBZaB9tsX\x01\x08';

describe.runIf(process.platform === 'linux')('the packaged app', () => {
  const output = scratchFolder();
  let app = '';
  let binary = '';
  let listed: string[] = [];
  // Takes the place of the program that writes a deb, and keeps its arguments.
  const fpm = `${scratchFolder({ fpm: '#!/bin/sh\nprintf "%s\\n" "$@" >"$0.args"' })}/fpm`;
  const run = (program, args, cwd = checkout) =>
    execFileSync(program, args, {
      cwd,
      env: cleanEnvironment({ NO_UPDATE_NOTIFIER: '1', CUSTOM_FPM_PATH: fpm }),
      encoding: 'utf8',
    });

  beforeAll(() => {
    build();
    chmodSync(fpm, 0o755);
    const settings = [
      `-c.electronDist=${scratchFolder({ electron: `${FUSES_START}11111111` })}`,
      `-c.directories.output=${output}`,
      '-c.extraMetadata.homepage=https://site.example',
      '-c.linux.maintainer=Test <test@site.example>',
    ];
    run(process.execPath, ['node_modules/electron-builder/cli.js', '--linux', 'deb', '--publish=never', ...settings]);
    app = `${output}/${readdirSync(output).find((name) => name.endsWith('-unpacked'))}`;
    const archive = `${app}/resources/app.asar`;
    listed = listPackage(archive, { isPack: true }).map((line) => line.replace(/\s*: /, ' '));

    binary = readFileSync(`${app}/codalus-desktop`, 'utf8');

    // Plain Node takes Electron's place, and a folder the archive's.
    extractAll(archive, `${archive}.folder`);
    renameSync(archive, `${archive}.file`);
    renameSync(`${archive}.folder`, archive);
    const node = `#!/bin/sh\n[ "$ELECTRON_RUN_AS_NODE" = 1 ] && exec '${process.execPath}' "$@"\n`;
    writeFileSync(`${app}/codalus-desktop`, node);
    chmodSync(`${app}/codalus-desktop`, 0o755);
  });

  test('holds every built file, with the workers unpacked, and no sources', () => {
    const built = ['cli', 'desktop', 'workbench'].flatMap((name) =>
      readdirSync(`${checkout}apps/${name}/dist`, { recursive: true })
        .filter((file) => /\w\.\w+$/.test(file))
        .map((file) => `${file.endsWith('.worker.mjs') ? 'unpack' : 'pack'} /apps/${name}/dist/${file}`),
    );
    expect(built).toEqual(expect.arrayContaining(['pack /apps/desktop/dist/preload.cjs']));
    expect(listed).toContain('pack /apps/cli/bin/package.json');
    expect(built.filter((line) => !listed.includes(line))).toEqual([]);
    expect(listed.filter((line) => /\/apps\/\w+\/src|\/packages\/|\/node_modules\/@codalus/.test(line))).toEqual([]);
    expect(listed.filter((line) => /^pack .*\.node$/.test(line))).toEqual([]);
  });

  test('runs as Node, with its options, but takes no code from a debugger or outside its archive', () => {
    const [runAsNode, , nodeOptions, inspect, integrity, onlyArchive, , filePrivileges] = binary.slice(
      FUSES_START.length,
    );
    expect([runAsNode, nodeOptions, integrity, onlyArchive]).toEqual(['1', '1', '1', '1']);
    expect([inspect, filePrivileges]).toEqual(['0', '0']);
  });

  test("as a deb, brings the command, an icon, the sandbox's programs and an AppArmor profile", () => {
    expect(readFileSync(`${fpm}.args`, 'utf8').split('\n')).toEqual(
      expect.arrayContaining([
        'bubblewrap',
        'socat',
        'resources/linux/codalus=/usr/bin/codalus',
        `${app}/=/opt/Codalus`,
        expect.stringContaining('=/usr/share/icons/hicolor/scalable/apps/codalus-desktop.svg'),
      ]),
    );
    const profile = readFileSync(`${app}/resources/apparmor-profile`, 'utf8');
    expect(profile).toMatch(/"\/opt\/Codalus\/codalus-desktop".*\{\s+userns,/);
  });

  test('has a preload that uses nothing of Node', () => {
    const preload = readFileSync(`${app}/resources/app.asar/apps/desktop/dist/preload.cjs`, 'utf8');
    expect(preload.match(/require\(.*?\)/g)).toEqual([expect.stringContaining('electron')]);
    expect(preload).not.toMatch(/\b(Buffer|process|setImmediate|import)\b/);
  });

  test('has native modules and programs that work', () => {
    expect(run(process.execPath, NATIVE_MODULE_CHECK, `${app}/resources/app.asar`)).toBe('ok');
    const unpacked = `${app}/resources/app.asar.unpacked/node_modules`;
    expect(run(`${unpacked}/@vscode/ripgrep-linux-${process.arch}/bin/rg`, ['--version'])).toContain('ripgrep');
    expect(listed.filter((line) => line.endsWith('.jar'))).toEqual([expect.stringMatching(/^unpack /)]);
    const project = scratchFolder({ 'a.ts': 'export const a: string = [1].join(); console.log(a);' });
    expect(run(process.execPath, ['--import', `${unpacked}/tsx/dist/loader.mjs`, 'a.ts'], project)).toBe('1\n');
    expect(run(`${unpacked}/@typescript/typescript-linux-${process.arch}/lib/tsc`, ['--noEmit', 'a.ts'], project)).toBe(
      '',
    );
  });

  test('has a command that works through a link, and starts an unpacked worker', async () => {
    const link = `${scratchFolder()}/codalus`;
    symlinkSync(`${app}/resources/bin/codalus`, link);
    const secret = `ghp_${'aB3dE6gH9'.repeat(4)}`;
    const cwd = scratchFolder({ 'a b.txt': `${'some words\n'.repeat(300_000)}${secret}\n` });
    const { status, stdout } = await runCodalus(['gate', 'show', 'a b.txt'], { cwd, program: [link] });
    expect([status, stdout.slice(-11)]).toEqual([0, '[redacted]\n']);
  });
});
