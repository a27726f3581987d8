import { displayPath, joinPath, type Project } from '@codalus/protocol';
import type { Processes } from '@codalus/system';
import type { Documents } from '@codalus/workspace';
import { listFiles } from '../projects/detect/detect.ts';
import type { Adapter, TestFile } from './adapter.ts';
import { cargoAdapter } from './adapters/cargo.ts';
import { dotnetAdapter } from './adapters/dotnet.ts';
import { goAdapter } from './adapters/go.ts';
import { jestAdapter } from './adapters/jest.ts';
import { nodeAdapter } from './adapters/node.ts';
import { pytestAdapter } from './adapters/pytest.ts';
import { vitestAdapter } from './adapters/vitest.ts';

const ADAPTERS: readonly Adapter[] = [
  vitestAdapter,
  jestAdapter,
  nodeAdapter,
  pytestAdapter,
  goAdapter,
  cargoAdapter,
  dotnetAdapter,
];

const SOURCES = '*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,py,go,rs,cs,fsproj,vbproj}';
/** The tests of a longer file show once it has run. */
const MOST_SCANNED_CHARACTERS = 2_000_000;
const FILES_AT_ONCE = 16;

export interface Survey {
  root: string;
  projects: Project[];
  documents: Pick<Documents, 'read'>;
}

export const mayHoldTests = (root: string, path: string): boolean =>
  ADAPTERS.some((adapter) => adapter.mayHoldTests(displayPath(root, path)));

export async function listCandidates(processes: Processes, root: string, excluded: string[]): Promise<string[]> {
  const names = await listFiles(processes, root, SOURCES, excluded);
  return names.map((name) => joinPath(root, name)).filter((path) => mayHoldTests(root, path));
}

/** Undefined when the file is gone, can't be read or holds no tests. */
async function readTestFile({ root, projects, documents }: Survey, path: string): Promise<TestFile | undefined> {
  const whole = await documents.read(path).catch(() => undefined);
  if (whole === undefined) return undefined;
  const text = whole.slice(0, MOST_SCANNED_CHARACTERS);
  for (const adapter of ADAPTERS.filter((each) => each.mayHoldTests(displayPath(root, path)))) {
    const place = await adapter.placeOf({ path, text }, projects, root);
    const declarations = place && adapter.scan(text, path);
    if (place && declarations) return { path, suite: { ...place, adapter }, declarations };
  }
  return undefined;
}

/** Reads a few files at a time, so that the host stays responsive. Nothing of a project's is run. */
export async function readTestFiles(
  survey: Survey,
  paths: readonly string[],
  onFile: (path: string, file: TestFile | undefined) => void,
): Promise<void> {
  for (let start = 0; start < paths.length; start += FILES_AT_ONCE) {
    const some = paths.slice(start, start + FILES_AT_ONCE);
    const files = await Promise.all(some.map((path) => readTestFile(survey, path)));
    for (const [index, path] of some.entries()) onFile(path, files[index]);
  }
}
