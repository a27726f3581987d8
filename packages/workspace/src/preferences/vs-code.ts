import { existsSync } from 'node:fs';
import {
  joinPath,
  messageOf,
  parentPath,
  type SettingKey,
  settingDefinitions,
  type VsCodeKeybinding,
  type VsCodeProfile,
} from '@codalus/protocol';
import { defaultUserDataDir } from '@codalus/system';
import * as z from 'zod';
import { entriesOf, readJsonc } from './jsonc-file.ts';
import { snippetFilesIn } from './snippets.ts';

/** By the name of their data folder. */
const EDITORS = {
  Code: 'VS Code',
  'Code - Insiders': 'VS Code Insiders',
  VSCodium: 'VSCodium',
  'Code - OSS': 'Code - OSS',
};

type Conversion = (value: unknown) => [SettingKey, unknown][];

const textIn = (value: unknown): string => (typeof value === 'string' ? value : '');
const isOn = (value: unknown): boolean => value === true || value === 'explicit' || value === 'always';

/** Settings that Codalus names or spells differently. The other `editor.` and `files.` ones carry over as they are. */
const CONVERSIONS: Record<string, Conversion> = {
  'editor.wordWrap': (value) => [['editor.wordWrap', value === 'off' ? 'off' : 'on']],
  'editor.fontLigatures': (value) => [['editor.fontLigatures', Boolean(value)]],
  'editor.cursorStyle': (value) => [['editor.cursorStyle', textIn(value).split('-')[0]]],
  'editor.rulers': (value) => [['editor.rulers', [value].flat().map((ruler) => Object(ruler).column ?? ruler)]],
  'editor.inlayHints.enabled': (value) => [['editor.inlayHints', value === true || textIn(value).startsWith('on')]],
  'editor.codeActionsOnSave': (value) => [
    ['editor.fixOnSave', entriesOf(value).some(([kind, when]) => kind.startsWith('source.fixAll') && isOn(when))],
    [
      'editor.organizeImportsOnSave',
      entriesOf(value).some(([kind, when]) => kind.startsWith('source.organizeImports') && isOn(when)),
    ],
  ],
  'files.autoSave': (value) => [['files.autoSave', value === 'onWindowChange' ? 'onFocusChange' : value]],
  'workbench.editor.enablePreview': (value) => [['workbench.previewTabs', value]],
  // A theme's name says which it is often enough; the rest are left alone rather than guessed.
  'workbench.colorTheme': (value) => [['workbench.theme', /light|dark/i.exec(textIn(value))?.[0].toLowerCase()]],
  'search.exclude': (value) => {
    const globs = entriesOf(value).flatMap(([glob, excluded]) => (excluded === true ? glob : []));
    return [['search.exclude', [...settingDefinitions['search.exclude'].default, ...globs]]];
  },
  'terminal.integrated.scrollback': (value) => [['terminal.scrollback', value]],
  'terminal.integrated.copyOnSelection': (value) => [['terminal.copyOnSelect', value]],
};

function convertSettings(stored: unknown): Pick<VsCodeProfile, 'settings' | 'otherSettings'> {
  const definitions: Record<string, { schema: z.ZodType } | undefined> = settingDefinitions;
  const settings: Record<string, unknown> = {};
  const otherSettings: string[] = [];
  for (const [key, value] of entriesOf(stored)) {
    const asItIs = /^(editor|files)\./.test(key) ? [[key, value] as const] : [];
    const converted = Object.hasOwn(CONVERSIONS, key) ? (CONVERSIONS[key] as Conversion)(value) : asItIs;
    const valid = converted.filter(([ours, candidate]) => definitions[ours]?.schema.safeParse(candidate).success);
    if (valid.length === 0) otherSettings.push(key);
    Object.assign(settings, Object.fromEntries(valid));
  }
  return { settings, otherSettings };
}

const storedKeybinding = z.object({
  key: z.string(),
  command: z.string(),
  when: z.string().optional(),
  args: z.unknown().optional(),
});

function keybindingsIn(stored: unknown): VsCodeKeybinding[] {
  return entriesOf(stored).flatMap(([, entry]) => {
    const { data } = storedKeybinding.safeParse(entry);
    return data ? { key: data.key, command: data.command, when: data.when, hasArguments: data.args !== undefined } : [];
  });
}

export async function readVsCodeProfile(name: string, folder: string): Promise<VsCodeProfile> {
  const problems: string[] = [];
  const read = (file: string): Promise<{ value: unknown } | undefined> =>
    readJsonc(joinPath(folder, file)).catch((error: unknown) => void problems.push(messageOf(error)));
  const snippetFiles: string[] = [];
  const [settings, keybindings] = [await read('settings.json'), await read('keybindings.json')];
  for (const file of await snippetFilesIn(joinPath(folder, 'snippets'))) {
    if (entriesOf((await read(`snippets/${file}`))?.value).length > 0) snippetFiles.push(file);
  }
  return {
    name,
    folder,
    ...convertSettings(settings?.value),
    keybindings: keybindingsIn(keybindings?.value),
    snippetFiles,
    problems,
  };
}

export function findVsCodeProfiles(): Promise<VsCodeProfile[]> {
  const installed = Object.entries(EDITORS)
    .map(([dataFolder, name]) => ({ name, folder: joinPath(parentPath(defaultUserDataDir()), `${dataFolder}/User`) }))
    .filter(({ folder }) => existsSync(folder));
  return Promise.all(installed.map(({ name, folder }) => readVsCodeProfile(name, folder)));
}
