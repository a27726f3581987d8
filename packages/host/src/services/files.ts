import { workspacePart } from '../parts/workspace.ts';
import type { Service } from '../service.ts';

export const filesService: Service<'files'> = async (context) => {
  const { files, watcher } = await context.use(workspacePart);
  return {
    list: ({ path }) => files.list(path),
    kindOf: ({ path }) => files.kindOf(path),
    create: ({ path, kind }) => files.create(path, kind),
    move: ({ from, to }) => files.move(from, to),
    copy: ({ from, to }) => files.copy(from, to),
    delete: ({ path, permanently }) => files.delete(path, { permanently }),
    async readBytes({ path }) {
      await watcher.beforeReading(path);
      return (await files.readBytes(path)).toString('base64');
    },
  };
};
