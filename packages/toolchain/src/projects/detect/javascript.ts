import { baseName, foldersUpFrom, joinPath, type ProjectTool } from '@codalus/protocol';
import { parse as parseYaml } from 'yaml';
import { membersMatching } from './members.ts';
import {
  type DetectedProject,
  filesNamed,
  findUpwards,
  folderOf,
  linkByName,
  type ProjectSource,
  readProjects,
  type Table,
  type Task,
  tableIn,
  textIn,
  textsIn,
} from './project.ts';

const PNPM_WORKSPACE = 'pnpm-workspace.yaml';
/** A `package-lock.json` beside another lock file is usually left over from a stray `npm install`. */
const TOOL_FILES: [string, ProjectTool][] = [
  ['pnpm-lock.yaml', 'pnpm'],
  [PNPM_WORKSPACE, 'pnpm'],
  ['bun.lock', 'bun'],
  ['bun.lockb', 'bun'],
  ['yarn.lock', 'yarn'],
  ['package-lock.json', 'npm'],
];
const FRAMEWORKS = ['typescript', 'react', 'next', 'vue', 'svelte', '@angular/core', 'solid-js', 'electron', 'express'];
const TEST_FRAMEWORKS = ['vitest', 'jest', 'mocha', 'ava', 'jasmine', '@playwright/test', 'cypress'];
const BUILD_SCRIPTS = ['build', 'compile', 'typecheck'];

async function readManifest(source: ProjectSource, folder: string): Promise<Table> {
  return tableIn(JSON.parse((await source.read(joinPath(folder, 'package.json'))) ?? '{}'));
}

/** The nearest `packageManager` field or lock file decides, even above the open folder. */
async function toolFor(source: ProjectSource, start: string): Promise<ProjectTool> {
  for (const folder of foldersUpFrom(start)) {
    const { packageManager } = await readManifest(source, folder).catch((): Table => ({}));
    const named = TOOL_FILES.find(([, tool]) => textIn(packageManager)?.startsWith(`${tool}@`));
    if (named) return named[1];
    for (const [name, tool] of TOOL_FILES) if (await source.exists(joinPath(folder, name))) return tool;
  }
  return 'npm';
}

async function workspacePatterns(source: ProjectSource, folder: string, { workspaces }: Table): Promise<string[]> {
  const pnpm = await source.read(joinPath(folder, PNPM_WORKSPACE));
  const listed = pnpm === undefined ? undefined : tableIn(parseYaml(pnpm, { logLevel: 'error' })).packages;
  return textsIn(listed ?? tableIn(workspaces).packages ?? workspaces);
}

/** Without a script to say where output belongs, the project's own compiler only checks. */
async function typeCheck(source: ProjectSource, folder: string): Promise<Task | undefined> {
  if (!(await source.exists(joinPath(folder, 'tsconfig.json')))) return undefined;
  const program = await findUpwards(source, folder, ['node_modules/.bin/tsc']);
  return program ? { program, args: ['--noEmit'], label: 'tsc --noEmit' } : undefined;
}

export async function javascriptProjects(source: ProjectSource): Promise<DetectedProject[]> {
  const manifests = filesNamed(source, /^package\.json$/);
  const bareRoots = source.files.filter(
    (file) => baseName(file) === PNPM_WORKSPACE && !manifests.includes(joinPath(folderOf({ file }), 'package.json')),
  );
  const dependencies = new Map<string, string[]>();
  const onlyChecked = new Set<DetectedProject>();

  const projects = await readProjects(
    [...bareRoots, ...manifests],
    { ecosystem: 'javascript', tool: 'npm' },
    async (project) => {
      const folder = folderOf(project);
      project.tool = await toolFor(source, folder);
      const manifest = await readManifest(source, folder);
      const used = {
        ...tableIn(manifest.peerDependencies),
        ...tableIn(manifest.devDependencies),
        ...tableIn(manifest.dependencies),
      };
      const versions = { ...tableIn(manifest.engines), ...used };
      dependencies.set(project.file, Object.keys(used));

      project.name = textIn(manifest.name) ?? project.name;
      project.members = membersMatching(folder, await workspacePatterns(source, folder, manifest), manifests);
      project.frameworks = ['node', 'bun', ...FRAMEWORKS]
        .filter((name) => textIn(versions[name]))
        // A version can also be an address, with a token in it.
        .map((name) => (/^[\d^~<>=]/.test(String(versions[name])) ? `${name} ${versions[name]}` : name));
      const isLibrary = manifest.exports || manifest.main || manifest.types;
      project.outputTypes = [manifest.bin ? 'command' : [], isLibrary ? 'library' : []].flat();
      project.scripts = Object.entries(tableIn(manifest.scripts)).flatMap(([name, detail]) =>
        typeof detail === 'string' ? { name, detail, task: { program: project.tool, args: ['run', name] } } : [],
      );
      const usesNodeTest = project.scripts.some(({ detail }) => / --test\b/.test(detail));
      project.testFrameworks = [
        ...TEST_FRAMEWORKS.filter((name) => name in used),
        ...(usesNodeTest ? ['node:test'] : []),
      ];

      const script = BUILD_SCRIPTS.flatMap((wanted) => project.scripts.filter(({ name }) => name === wanted))[0];
      project.build = script?.task ?? (await typeCheck(source, folder));
      if (script?.name !== 'build') onlyChecked.add(project);
      // A file such as {"type": "module"} only marks a folder.
      return manifest.name !== undefined || [project.scripts, project.members, Object.keys(used)].flat().length > 0;
    },
  );

  // A workspace's root that has no build script gives way to its members' own.
  const built = new Set(
    projects.filter((project) => project.build && !onlyChecked.has(project)).map(({ file }) => file),
  );
  for (const root of onlyChecked) if (root.members.some((file) => built.has(file))) root.build = undefined;
  linkByName(projects, dependencies);
  return projects;
}
