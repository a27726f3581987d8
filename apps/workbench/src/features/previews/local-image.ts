import { messageOf } from '@codalus/protocol';
import { type Accessor, createMemo, createResource, onCleanup } from 'solid-js';
import { touches } from '../../core/file-changes.ts';
import { host } from '../../core/host.ts';
import { imageType, isSvg } from './image-types.ts';

type LocalImage = { address: string; bytes: number } | { problem: string };

/** A picture from the disk, read again when its file changes. In an `img`, an SVG runs nothing. */
export function createLocalImage(path: () => string | undefined): Accessor<LocalImage | undefined> {
  const [content, { refetch }] = createResource(path, async (file): Promise<LocalImage | Blob> => {
    try {
      const base64 = await host.files.readBytes({ path: file });
      const [bytes, type] = [Uint8Array.fromBase64(base64), imageType(file)];
      // Opened in a tab of its own, an SVG at a `blob:` address would have the page's origin.
      if (isSvg(file)) return { address: `data:${type};base64,${base64}`, bytes: bytes.length };
      return new Blob([bytes], { type });
    } catch (error) {
      return { problem: messageOf(error) };
    }
  });
  onCleanup(host.files.on('changed', (files) => touches(files, path()) && refetch()));
  return createMemo(() => {
    const read = content();
    if (!(read instanceof Blob)) return read;
    const address = URL.createObjectURL(read);
    onCleanup(() => URL.revokeObjectURL(address));
    return { address, bytes: read.size };
  });
}

export function loaded(image: LocalImage | undefined): { address: string; bytes: number } | undefined {
  return image && 'address' in image ? image : undefined;
}
