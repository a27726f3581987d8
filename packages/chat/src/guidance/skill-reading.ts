import { resolve } from 'node:path';
import type { Cleared } from '@codalus/gate';
import { CodalusError, displayPath, isInside, messageOf, parentPath } from '@codalus/protocol';
import { resolveLinks, toContractPath } from '@codalus/system';
import { findSkills, reloadSkill, type Skill } from './skills.ts';
import { filesUnder, type GuidanceSources, isFile, isPersonal, labelFor, readGuidance } from './sources.ts';

export interface SkillText {
  text: Cleared;
  path: string;
  /** It is a file of the workspace. */
  inWorkspace: boolean;
}

const MOST_LISTED = 50;
const DEEPEST_LISTED = 3;
const MOST_CHARACTERS = 60_000;

async function instructionsOf(sources: GuidanceSources, skill: Skill): Promise<string> {
  const folder = parentPath(skill.path);
  const paths = (await filesUnder(folder, DEEPEST_LISTED)).filter((path) => path !== skill.path);
  const isOwn = isPersonal(sources, folder);
  const verdicts = await (isOwn ? sources.gate.judgePersonal(paths) : sources.gate.judgeAll(paths));
  const names = paths.filter((_, index) => verdicts[index]?.sent).map((path) => displayPath(folder, path));
  if (names.length === 0) return skill.text;
  const listed = `${names.slice(0, MOST_LISTED).join(', ')}${names.length > MOST_LISTED ? ' and more' : ''}`;
  const reach = isOwn ? ", where commands can't reach" : '';
  return `${skill.text}\n\n(This skill is in ${labelFor(sources, folder)}${reach}. Its other files: ${listed}.)`;
}

async function resourceOf(sources: GuidanceSources, skill: Skill, path: string, given: string): Promise<string> {
  const folder = parentPath(skill.path);
  const [realFolder, realPath] = await Promise.all([resolveLinks(folder), resolveLinks(path)]);
  if (!isInside(folder, path) || !isInside(realFolder, realPath))
    throw new CodalusError('outside', `${given} is outside the skill's folder.`);
  if (!(await isFile(path))) throw new CodalusError('missing', `The skill ${skill.name} has no file ${given}.`);
  return readGuidance(sources, path).catch((error: unknown) => {
    throw new CodalusError('left-out', `${given} is not sent: ${messageOf(error)}.`);
  });
}

/**
 * A skill's instructions, or one of its other files. `invoked` are the skills that the user has asked for.
 * `lastSeenAt` spares reading all the others, if the skill is still there.
 */
export async function readSkill(
  sources: GuidanceSources,
  { name, path: given }: { name: string; path?: string },
  invoked: ReadonlySet<string>,
  lastSeenAt?: string,
): Promise<SkillText> {
  const isUsable = (each: Skill): boolean => !each.isManual || invoked.has(each.name);
  const seen = lastSeenAt === undefined ? undefined : await reloadSkill(sources, lastSeenAt);
  const usable = seen?.name === name && isUsable(seen) ? [seen] : (await findSkills(sources)).skills.filter(isUsable);
  const skill = usable.find((each) => each.name === name);
  if (!skill) {
    const names = usable.map((each) => each.name).join(', ') || 'none';
    throw new CodalusError('no-skill', `There is no skill named ${name}. The skills are: ${names}.`);
  }
  const path = toContractPath(resolve(parentPath(skill.path), given || skill.path));
  const whole = await (given && path !== skill.path
    ? resourceOf(sources, skill, path, given)
    : instructionsOf(sources, skill));
  const shown =
    whole.length > MOST_CHARACTERS ? `${whole.slice(0, MOST_CHARACTERS).toWellFormed()}\n(The rest is cut.)` : whole;
  // The files have passed the gate whole. This looks at the names around them.
  const { text } = await sources.gate.clearAnswer(shown || '(It is empty.)');
  return { text, path, inWorkspace: !isPersonal(sources, path) };
}
