import { CodalusError } from '@codalus/protocol';
import { ensureLaunchFile, launchFileOf, readConfigurations } from '@codalus/toolchain/debug';
import { debuggerPart } from '../parts/debugger.ts';
import { workspacePart } from '../parts/workspace.ts';
import type { Service } from '../service.ts';

export const debugService: Service<'debug'> = async (context) => {
  const [debug, workspace] = await Promise.all([context.use(debuggerPart), context.use(workspacePart)]);
  const { folder } = workspace;
  return {
    async configurations() {
      if (!folder) return [];
      await workspace.watcher.beforeReading(launchFileOf(folder));
      return (await readConfigurations(folder)).map(({ name, type }) => ({ name, type }));
    },
    launchFile({ file }) {
      if (!folder) throw new CodalusError('no-folder', 'Launch configurations belong to a folder. Open one first.');
      return ensureLaunchFile(workspace, folder, file);
    },
    start: debug.start,
    stop: debug.stop,
    state: () => debug.state() ?? null,
    control: ({ action, threadId }) => debug.session().control(action, threadId),
    setBreakpoints: ({ breakpoints }) => debug.setBreakpoints(breakpoints),
    setFilters: ({ filters }) => debug.session().setFilters(filters),
    stack: ({ threadId }) => debug.session().stack(threadId),
    scopes: ({ frameId }) => debug.session().scopes(frameId),
    variables: (children) => debug.session().variables(children),
    setVariable: ({ reference, name, value }) => debug.session().setVariable(reference, name, value),
    evaluate: ({ expression, frameId, context: where }) => debug.session().evaluate(expression, frameId, where),
    submit: ({ expression, frameId }) => debug.submit(expression, frameId),
    console: debug.console.entries,
    clearConsole: debug.console.clear,
  };
};
