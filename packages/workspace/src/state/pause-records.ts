import { type StateFile, stateFile, statePath } from '@codalus/system';
import * as z from 'zod';

const pausedFile = z.object({
  path: z.string(),
  action: z.enum(['create', 'edit', 'delete', 'move']),
  from: z.string().optional(),
  remark: z.string().optional(),
  /** Names the copy of its text from before the first change. */
  copy: z.string().optional(),
});

const record = z.object({
  revision: z.string(),
  files: z.array(pausedFile),
  gaps: z.array(z.string()),
  /** Ids of the agents' work that has begun. One that a crash leaves behind keeps the folder paused. */
  unfinished: z.array(z.string()),
});

export type PausedFile = z.infer<typeof pausedFile>;
export type PauseRecord = z.infer<typeof record>;

/** By real folder. A folder that isn't paused has none. */
export type PauseRecords = Record<string, PauseRecord>;

export function pauseRecordsFile(userDataDir: string): StateFile<PauseRecords> {
  const format = { version: 1, schema: z.record(z.string(), record), empty: {}, failsClosed: true };
  return stateFile<PauseRecords>(statePath(userDataDir, 'paused.json'), format);
}
