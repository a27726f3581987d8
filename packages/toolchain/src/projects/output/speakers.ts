import { displayPath, isInside } from '@codalus/protocol';
import { type DetectedProject, folderOf, resolveFrom } from '../detect/project.ts';

/** What a workspace's script runner says about the package that a line comes from. All folders are absolute. */
export interface Speakers {
  /** Splits off a prefix such as `packages/a build: `. Without one, the line is the runner's own. */
  split(line: string): { prefix?: string; folders?: string[]; text: string };
  /** The folders that the lines after this heading may be relative to. */
  announced(line: string): string[] | undefined;
  /** The folder that the lines before this one, a report of a failure, came from. */
  blamed(line: string): string | undefined;
}

/** Yarn and concurrently, then pnpm and Bun, then Turborepo, then Lerna. */
const PREFIXES = [
  /^(?:➤ YN\d+: )?\[(\S+)\]:?(?: |$)/,
  /^(\S.{0,200}?) [\w:.-]+:(?: |$)/,
  /^([^\s:]+):\S+:(?: |$)/,
  /^([^\s:]+):(?: |$)/,
];
const BLAME =
  /^(?:npm (?:error|ERR!) path |Directory: |The command failed in workspace \S+@workspace:)(.+?)(?: with exit code \d+)?$/;

/** For a command that runs in `folder`. */
export function createSpeakers(folder: string, projects: readonly DetectedProject[]): Speakers {
  const packages = projects.filter(({ ecosystem, file }) => ecosystem === 'javascript' && isInside(folder, file));
  const byLabel = new Map<string, string>();
  for (const project of packages) {
    byLabel.set(project.name, folderOf(project));
    byLabel.set(displayPath(folder, folderOf(project)), folderOf(project));
  }
  byLabel.set('.', folder);
  let headings = 0;
  let afterHeading = false;

  function foldersLabelled(label: string): string[] {
    // pnpm cuts a long path from the left.
    if (label.startsWith('...')) return packages.map(folderOf).filter((each) => each.endsWith(label.slice(3)));
    const named = byLabel.get(label.replaceAll('\\', '/'));
    return named ? [named] : [];
  }

  function split(line: string): ReturnType<Speakers['split']> {
    for (const pattern of packages.length > 0 ? PREFIXES : []) {
      const [prefix, label = ''] = pattern.exec(line) ?? [];
      if (!prefix) continue;
      const folders = foldersLabelled(label);
      // concurrently numbers its commands, or gives them any name.
      if (folders.length > 0 || pattern === PREFIXES[0]) {
        return {
          prefix: prefix.trimEnd(),
          folders: folders.length > 0 ? folders : undefined,
          text: line.slice(prefix.length),
        };
      }
    }
    return { text: line };
  }

  function announced(line: string): string[] | undefined {
    // Under its heading, npm repeats the script's text, which can be any word, such as a package's name.
    const isEcho = afterHeading;
    afterHeading = !isEcho && line.startsWith('> ');
    const entered = /^\S*make(?:\[\d+\])?: Entering directory ['`](.+)'$|^[>$] cd "?([^"&]+?)"? &&/.exec(line);
    if (entered) return [resolveFrom(folder, entered[1] ?? entered[2] ?? '')];
    // npm and pnpm, Nx, then Yarn 1.
    const [, ...labels] = /^> (?:(@?[^\s@]+)@\S* \S+(?: .+)?|nx run ([^\s:]+):\S+|(\S+))$/.exec(line) ?? [];
    const label = labels.find(Boolean);
    if (label === undefined || isEcho) return undefined;
    const isFirst = headings === 0;
    if (!labels[2]?.startsWith('pre')) headings++;
    // For a package with no version, npm prints only the script's name.
    const withScript = labels[2] ? packages.filter(({ scripts }) => scripts.some(({ name }) => name === label)) : [];
    if (withScript.length > 0) return isFirst ? [folder] : withScript.map(folderOf);
    return byLabel.has(label) ? foldersLabelled(label) : undefined;
  }

  return {
    split,
    announced,
    blamed(line) {
      const path = BLAME.exec(line)?.[1];
      return path && resolveFrom(folder, path);
    },
  };
}
