import { CodalusError, type Picture } from '@codalus/protocol';

/** Providers scale a larger picture down themselves, or refuse it. */
const LONGEST_SIDE = 2000;
const MOST_BYTES = 3_500_000;
const JPEG_QUALITY = 0.9;

export function addressOf({ mediaType, data }: { mediaType: string; data: string }): string {
  return `data:${mediaType};base64,${data}`;
}

export function base64Of(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^data:(.*,)?/, ''));
    reader.onerror = () => reject(new CodalusError('unreadable', "It can't be read. A folder can be attached with @."));
    reader.readAsDataURL(blob);
  });
}

export interface DrawnPicture {
  picture: Picture;
  width: number;
  height: number;
}

/** Draws it anew, so only its pixels go: a photo's file also says where and when it was taken. */
export async function redraw(file: Blob): Promise<DrawnPicture> {
  const bitmap = await createImageBitmap(file).catch(() => {
    throw new CodalusError('bad-picture', "It isn't a picture that can be read. Save it as PNG or JPEG.");
  });
  const scale = Math.min(1, LONGEST_SIDE / Math.max(bitmap.width, bitmap.height));
  const [width = 1, height = 1] = [bitmap.width, bitmap.height].map((side) => Math.ceil(side * scale - 0.001));
  const canvas = new OffscreenCanvas(width, height);
  const pen = canvas.getContext('2d') as OffscreenCanvasRenderingContext2D;
  // Many models see what is transparent as black, which hides dark text.
  pen.fillStyle = 'white';
  pen.fillRect(0, 0, width, height);
  pen.imageSmoothingQuality = 'high';
  pen.drawImage(bitmap, 0, 0, width, height);
  bitmap.close();

  const png = file.type === 'image/jpeg' ? undefined : await canvas.convertToBlob({ type: 'image/png' });
  const fits = png && png.size <= MOST_BYTES;
  const blob = fits ? png : await canvas.convertToBlob({ type: 'image/jpeg', quality: JPEG_QUALITY });
  return { picture: { mediaType: fits ? 'image/png' : 'image/jpeg', data: await base64Of(blob) }, width, height };
}
