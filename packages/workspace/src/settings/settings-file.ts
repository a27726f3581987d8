import { joinPath, messageOf, type Settings, type SettingsProblem, type SettingsTarget } from '@codalus/protocol';
import { entryAt, fileError, isMissing } from '@codalus/system';
import { textOf } from '../documents/content.ts';
import { labelOf } from '../documents/encodings.ts';
import { loadTextFile, type TextFile } from '../documents/text-file.ts';
import { AI_HELD_OFF, lineAt, type ParsedSettings, parseSettings, type SettingsSource } from './parse-settings.ts';

export interface SettingsFile {
  path: string;
  /** `broken` has a syntax error; its `values` are those that could still be made out. */
  status: 'missing' | 'ok' | 'broken' | 'unreadable';
  /** The valid values that this kind of file may set. With `holdsAiOff`, `ai.enabled` is false here. */
  values: Partial<Settings>;
  problems: SettingsProblem[];
  /** The mistake that hides what this file says about AI. Until it is mended, AI is off wherever the file applies. */
  holdsAiOff?: SettingsProblem;
}

/** With neither field, the file is not there. */
export interface LoadedSettings {
  file?: TextFile;
  failure?: string;
}

const SIZE_LIMIT = 1024 * 1024;

export function folderSettingsPath(folder: string): string {
  return joinPath(folder, '.codalus/settings.json');
}

export async function loadSettings(path: string): Promise<LoadedSettings> {
  let isLink = false;
  try {
    // The gate looks in every folder above the open one before each step, and nearly all have no such file.
    const entry = await entryAt(path);
    if (!entry) return {};
    isLink = entry.isSymbolicLink();
    return { file: await loadTextFile(path, { limit: SIZE_LIMIT }) };
  } catch (error) {
    if (!isMissing(error)) return { failure: messageOf(fileError('read', path, error)) };
    return isLink ? { failure: "This is a link to a file that doesn't exist." } : {};
  }
}

function failed(path: string, line: number, message: string, values = {}): ParsedSettings {
  const problem = { path, line, message: `${message} ${AI_HELD_OFF}` };
  return { broken: true, values, problems: [problem], holdsAiOff: problem };
}

function parseFile({ content, encoding, undecodable }: TextFile, source: SettingsSource): ParsedSettings {
  const text = textOf(content);
  try {
    const parsed = parseSettings(text, source);
    if (!undecodable) return parsed;
    const message = `This line is not valid ${labelOf(encoding)}. Save the file as UTF-8.`;
    return failed(source.path, lineAt(text, text.indexOf('\uFFFD')), message, parsed.values);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return failed(source.path, 1, 'The settings are nested too deeply.');
  }
}

export function interpretSettings({ file, failure }: LoadedSettings, source: SettingsSource): SettingsFile {
  const { path } = source;
  const parsed = file ? parseFile(file, source) : failure && failed(path, 1, failure);
  if (!parsed) return { path, status: 'missing', values: {}, problems: [] };
  const { broken, values, problems, holdsAiOff } = parsed;
  const status = !file ? 'unreadable' : broken ? 'broken' : 'ok';
  return { path, status, values: holdsAiOff ? { ...values, 'ai.enabled': false } : values, problems, holdsAiOff };
}

/** Reads the user's settings, or any folder's as if it were not trusted. It never throws: see `status`. */
export async function readSettingsFile(path: string, target: SettingsTarget): Promise<SettingsFile> {
  return interpretSettings(await loadSettings(path), { path, target, trusted: false });
}
