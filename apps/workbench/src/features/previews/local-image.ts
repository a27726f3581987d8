import { messageOf } from '@codalus/protocol';
import { createResource, onCleanup, type Resource } from 'solid-js';
import { touches } from '../../core/file-changes.ts';
import { host } from '../../core/host.ts';
import { imageType } from './image-types.ts';

type LocalImage = { address: string; bytes: number } | { problem: string };

/** A picture from the disk as a `data:` address, read again when its file changes. In an `img`, an SVG runs nothing. */
export function createLocalImage(path: () => string | undefined): Resource<LocalImage> {
  const [image, { refetch }] = createResource(path, async (file): Promise<LocalImage> => {
    try {
      const base64 = await host.files.readBytes({ path: file });
      const bytes = (base64.length * 3) / 4 - base64.slice(-2).replace(/[^=]/g, '').length;
      return { address: `data:${imageType(file)};base64,${base64}`, bytes };
    } catch (error) {
      return { problem: messageOf(error) };
    }
  });
  onCleanup(host.files.on('changed', (files) => touches(files, path()) && refetch()));
  return image;
}

export function loaded(image: LocalImage | undefined): { address: string; bytes: number } | undefined {
  return image && 'address' in image ? image : undefined;
}
