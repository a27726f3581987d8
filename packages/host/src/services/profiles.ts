import { createRecorder } from '@codalus/toolchain/profiles';
import { launchTools } from '../parts/launch-tools.ts';
import { outputPart } from '../parts/output.ts';
import { processesPart } from '../parts/processes.ts';
import { profileReaderPart } from '../parts/profile-reader.ts';
import { workspacePart } from '../parts/workspace.ts';
import type { Service } from '../service.ts';

const CHANNEL = 'Profiler';

export const profilesService: Service<'profiles'> = async (context) => {
  const [workspace, read] = await Promise.all([context.use(workspacePart), context.use(profileReaderPart)]);
  const output = context.use(outputPart);
  // Made first, so that it closes after the recording has.
  context.use(processesPart);
  const recorder = createRecorder({
    workspace,
    tools: () => launchTools(context),
    output: { clear: () => output.clear(CHANNEL), append: (text) => output.append(CHANNEL, text) },
  });
  recorder.onStateChange((state) => context.emit('profiles', 'stateChanged', state));
  context.onDispose(recorder.discard);
  return {
    read: ({ path }) => workspace.watcher.beforeReading(path).then(() => read(path)),
    record: ({ target }) => recorder.record(target),
    stop: recorder.stop,
    state: () => recorder.state() ?? null,
  };
};
