import { once } from 'node:events';
import { constants } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { baseName, joinPath, messageOf } from '@codalus/protocol';
import { startWorker } from '@codalus/system';
import type { Adapter, Reader, Report, RunRequest, Target } from '../adapter.ts';
import { scanCSharp } from '../scanners/csharp.ts';
import { distinct, testedProjectOf } from '../selection.ts';
import { readTrx } from './trx.ts';

/** Other languages aren't scanned: their tests show under the project's file once they have run. */
const OTHER_PROJECT = /\.(fs|vb)proj$/;

const LONGEST_IN_PLACE = 200_000;

const escaped = (name: string): string => name.replace(/[\\()&|=!~]/g, '\\$&');

/** A row of data runs with its method's other rows. NUnit puts a row's arguments into the name. */
function filterFor({ files }: RunRequest, targets: Target[]): string[] {
  const declared = new Map(files.map(({ path, declarations }) => [path, declarations.filter(({ group }) => group)]));
  const named = targets.map((target) => (target.names.length > 0 ? [target] : (declared.get(target.path) ?? [])));
  if (named.some((each) => each.length === 0)) return [];
  const conditions = named.flat().map(({ names: [type = '', method] }) => {
    const name = escaped(`${type}.${method ?? ''}`);
    return method ? `FullyQualifiedName=${name}|FullyQualifiedName~${name}\\(` : `FullyQualifiedName~${name}`;
  });
  return ['--filter', distinct(conditions).join('|')];
}

/** A long report gets a thread of its own, so that typing goes on meanwhile. */
export async function readAnyTrx(text: string): Promise<ReturnType<typeof readTrx>> {
  if (text.length <= LONGEST_IN_PLACE) return readTrx(text);
  return (await once(startWorker(new URL('./trx.worker.ts', import.meta.url), { workerData: text }), 'message'))[0];
}

function readReports({ files, project, scratch }: RunRequest, report: Report): Reader {
  const paths = new Map(
    files.flatMap(({ path, declarations }) => declarations.map(({ names }) => [names.join('\n'), path])),
  );
  return {
    async end() {
      // There is one for each target framework. The tests could have left a link, which isn't followed.
      for (const entry of await readdir(scratch, { withFileTypes: true })) {
        if (!entry.isFile() || !entry.name.endsWith('.trx')) continue;
        try {
          const flag = constants.O_RDONLY | (constants.O_NOFOLLOW ?? 0);
          const { results, aborted } = await readAnyTrx(
            await readFile(joinPath(scratch, entry.name), { encoding: 'utf8', flag }),
          );
          for (const result of results) {
            const [type = '', method] = result.names;
            report.result({
              ...result,
              path: paths.get(`${type}\n${method}`) ?? paths.get(type) ?? project?.file ?? '',
            });
          }
          if (aborted) report.problem('The test host ended early.');
        } catch (error) {
          report.problem(`The report of dotnet test can't be read: ${messageOf(error)}`);
        }
      }
    },
  };
}

export const dotnetAdapter: Adapter = {
  runner: 'dotnet',
  title: 'dotnet test',
  mayHoldTests: (path) => (path.endsWith('.cs') && !/(^|\/)(obj|bin)\//.test(path)) || OTHER_PROJECT.test(path),
  placeOf: async ({ path }, projects) => testedProjectOf(path, projects, 'dotnet'),
  scan: (text, path) => (OTHER_PROJECT.test(path) ? [] : scanCSharp(text)),

  async steps(request) {
    const { project, targets, args, scratch } = request;
    return [
      {
        program: 'dotnet',
        args: [
          ...['test', `./${baseName(project?.file ?? '')}`, '--logger', 'trx', '--results-directory', scratch],
          ...[...(targets ? filterFor(request, targets) : []), ...args],
        ],
        read: (report) => readReports(request, report),
      },
    ];
  },
};
