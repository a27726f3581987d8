import {
  baseName,
  CodalusError,
  joinPath,
  type LeftOut,
  messageOf,
  parentPath,
  type SkillSummary,
} from '@codalus/protocol';
import { namesIn } from '@codalus/system';
import { splitFrontMatter } from './front-matter.ts';
import { fileInAnyCase, type GuidanceSources, labelFor, readGuidance } from './sources.ts';

/** Past the gate. */
export interface Skill extends SkillSummary {
  text: string;
  /** Only the user invokes it: the model isn't told of it. */
  isManual: boolean;
}

export interface FoundSkills {
  /** By name. */
  skills: Skill[];
  leftOut: LeftOut[];
}

const MOST_SKILLS = 200;
const LONGEST_DESCRIPTION = 1024;
const NAME = /^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,63}$/u;

/** Where a skill's file would be: the folder's before the user's. */
async function skillPlaces({ workspace, personal }: GuidanceSources): Promise<string[]> {
  const { folder, settings, trust } = workspace;
  if (!settings.get('ai.skills.enabled') || !trust.isTrusted()) return [];
  const homes = new Set([...(folder === undefined ? [] : [joinPath(folder, '.agents')]), personal]);
  const placesIn = async (home: string): Promise<string[]> =>
    (await namesIn(`${home}/skills`)).sort().map((name) => joinPath(home, `skills/${name}/SKILL.md`));
  return (await Promise.all([...homes].map(placesIn))).flat();
}

/** It reads none of them. */
export async function hasSkills(sources: GuidanceSources): Promise<boolean> {
  for (const place of await skillPlaces(sources)) if (await fileInAnyCase(place)) return true;
  return false;
}

async function loadSkill(sources: GuidanceSources, path: string): Promise<Skill> {
  const { fields, body } = await splitFrontMatter(await readGuidance(sources, path));
  const name = [fields.name, baseName(parentPath(path))].find((each) => typeof each === 'string' && NAME.test(each));
  if (typeof name !== 'string') throw new CodalusError('bad-skill', 'its name is not one word of up to 64 characters');
  const description = typeof fields.description === 'string' ? fields.description.replace(/\s+/g, ' ').trim() : '';
  if (!description) throw new CodalusError('bad-skill', 'it has no description in front matter between two --- lines');
  return {
    name,
    description: description.slice(0, LONGEST_DESCRIPTION).toWellFormed(),
    path,
    text: body,
    isManual: fields['disable-model-invocation'] === true,
  };
}

/** Reads one skill afresh, if skills are still taken from there. */
export async function reloadSkill(sources: GuidanceSources, path: string): Promise<Skill | undefined> {
  const isTaken = (await skillPlaces(sources)).some((place) => parentPath(place) === parentPath(path));
  return isTaken ? loadSkill(sources, path).catch(() => undefined) : undefined;
}

/** Of two with one name, the folder's wins. */
export async function findSkills(sources: GuidanceSources): Promise<FoundSkills> {
  const paths = (await Promise.all((await skillPlaces(sources)).map(fileInAnyCase))).flatMap((path) => path ?? []);
  const loaded = await Promise.allSettled(paths.slice(0, MOST_SKILLS).map((path) => loadSkill(sources, path)));
  const skills = new Map<string, Skill>();
  const leftOut: LeftOut[] = [];
  for (const [index, each] of loaded.entries()) {
    if (each.status === 'rejected')
      leftOut.push({ label: labelFor(sources, paths[index] ?? ''), reason: messageOf(each.reason) });
    else if (!skills.has(each.value.name)) skills.set(each.value.name, each.value);
  }
  if (paths.length > MOST_SKILLS)
    leftOut.push({ label: 'More skills', reason: `only the first ${MOST_SKILLS} are read` });
  return { skills: [...skills.values()].sort((one, other) => (one.name < other.name ? -1 : 1)), leftOut };
}

/** The name in a question such as `/release to staging`. */
export function invokedName(question: string): string | undefined {
  return /^\s*\/([^\s/]+)(?:\s|$)/.exec(question)?.[1];
}

/** The name is held to what every agent that reads `.agents/skills` takes. */
export async function createSkill({ workspace }: GuidanceSources, name: string): Promise<string> {
  if (workspace.folder === undefined) throw new CodalusError('no-folder', 'Open a folder first.');
  if (!/^[a-z\d]+(-[a-z\d]+)*$/.test(name) || !NAME.test(name))
    throw new CodalusError('bad-name', "A skill's name is up to 64 lower-case letters, digits and single hyphens.");
  const path = joinPath(workspace.folder, `.agents/skills/${name}/SKILL.md`);
  const fields = `name: ${name}\ndescription: What this skill does, and when to use it.`;
  await workspace.documents.create(path, `---\n${fields}\n---\n\nThe steps to follow.\n`);
  return path;
}
