import { checkEach, type Operation } from '@codalus/broker';
import type { Tool, ToolContext } from '@codalus/chat';
import { cleared } from '@codalus/gate';
import { CodalusError, codeOf, messageOf } from '@codalus/protocol';
import * as z from 'zod';
import { defineTool } from '../define.ts';
import type { Editing } from './editing.ts';
import { type FilePatch, parsePatch } from './patch-format.ts';
import { editForHunks } from './patch-hunks.ts';

const MOST_FILES = 200;

async function operationFor(editing: Editing, file: FilePatch, context: ToolContext): Promise<Operation> {
  const path = editing.resolve(file.path);
  const name = editing.nameOf(path);
  const target = file.moveTo === undefined ? path : editing.resolve(file.moveTo);
  const moveTo = target === path ? undefined : target;
  if (file.action === 'update' && file.hunks.length === 0) return { action: 'move', path, to: target };
  const exists = new CodalusError('exists', `${name} exists already, so it can't be added. Update it instead.`);
  const base = await editing.baseFor(path, context).catch((error: unknown) => {
    if (codeOf(error) === 'not-read' && file.action === 'delete') return undefined;
    throw file.action === 'add' && ['not-read', 'stale'].includes(codeOf(error) ?? '') ? exists : error;
  });
  if (!base || file.action === 'delete') return { action: 'delete', path };
  if (file.action === 'update') {
    if (!base.exists) throw new CodalusError('missing', `${name} doesn't exist, so it can't be updated.`);
    return { action: 'write', base, edit: editForHunks(base.text, name, file.hunks), moveTo };
  }
  if (base.original !== '') throw exists;
  const text = file.hunks.flatMap(({ newLines }) => newLines.map((line) => `${line}\n`)).join('');
  return { action: 'write', base, edit: { text: file.hunks.at(-1)?.finalBreak === false ? text.slice(0, -1) : text } };
}

export function applyPatchTool(editing: Editing): Tool {
  return defineTool({
    name: 'apply_patch',
    description: cleared`Change several places or files at once: all of it applies, or none. Read each file to update first. Takes a unified diff, or:
*** Begin Patch
*** Update File: path
@@ an earlier line, optional
 context
-old
+new
*** Add File: path
+line
*** Delete File: path
*** End Patch`,
    kind: 'edit',
    access: 'edit',
    input: z.object({ patch: z.string() }),
    describe: ({ patch }) => ({ locations: parsePatch(patch).map(({ path }) => ({ path: editing.resolve(path) })) }),
    async run({ patch }, context) {
      const files = parsePatch(patch);
      if (files.length > MOST_FILES)
        throw new CodalusError('too-large', `A patch can name at most ${MOST_FILES} files.`);
      try {
        const operations = await checkEach(files, (file) => operationFor(editing, file, context));
        return await editing.submit(operations, 'Applies a patch', context);
      } catch (error) {
        if (files.length === 1 || context.signal.aborted) throw error;
        throw new CodalusError(codeOf(error) ?? 'failed', `${messageOf(error)} No file of the patch was changed.`);
      }
    },
  });
}
