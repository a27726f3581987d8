import type { ProfileFunction } from '@codalus/protocol';
import { codeFont, colour } from '../../core/theme.ts';
import { callsIn, type FlameLayout, type Span } from './flame-layout.ts';
import { ownerOf } from './functions.ts';

export const ROW_HEIGHT = 20;

interface Scene {
  layout: FlameLayout;
  functions: readonly ProfileFunction[];
  span: Span;
  width: number;
  height: number;
  scrollTop: number;
  selected: number;
  /** Functions that are not among these are dimmed. Absent when none is singled out. */
  lit?: ReadonlySet<ProfileFunction>;
}

const NARROWEST = 1;
const NARROWEST_NAMED = 24;
/** The font is monospaced, so a name is cut to its bar without measuring. */
const LETTER_WIDTH = 6.6;

export function drawFlames(canvas: HTMLCanvasElement, scene: Scene): void {
  const { layout, functions, span, width, height, scrollTop, selected, lit } = scene;
  const [pixelWidth, pixelHeight] = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
  if (canvas.width !== pixelWidth || canvas.height !== pixelHeight)
    Object.assign(canvas, { width: pixelWidth, height: pixelHeight });
  const pen = canvas.getContext('2d');
  if (!pen || span.to <= span.from) return;
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width, height);
  pen.font = `11px ${codeFont()}`;
  pen.textBaseline = 'middle';
  const fills = {
    project: `${colour('syntaxNumber')}59`,
    dependency: `${colour('accent')}40`,
    runtime: `${colour('textFaint')}33`,
  };
  const [dimFill, text, dimText, outline] = [colour('hover'), colour('text'), colour('textFaint'), colour('accent')];
  const scale = width / (span.to - span.from);

  for (const call of callsIn(layout, span, NARROWEST / scale, (scrollTop + height) / ROW_HEIGHT)) {
    const y = (layout.depths[call] as number) * ROW_HEIGHT - scrollTop;
    if (y <= -ROW_HEIGHT) continue;
    const start = ((layout.starts[call] as number) - span.from) * scale;
    const x = Math.max(0, start);
    const size = Math.min(width, start + (layout.totals[call] as number) * scale) - x;
    const own = functions[layout.functions[call] as number];
    const isDim = lit !== undefined && !(own && lit.has(own));
    pen.fillStyle = isDim ? dimFill : fills[own ? ownerOf(own) : 'runtime'];
    pen.fillRect(x, y, size > 2 ? size - 1 : size, ROW_HEIGHT - 1);
    if (size >= NARROWEST_NAMED) {
      const [name, room] = [own?.name ?? 'All', Math.floor((size - 8) / LETTER_WIDTH)];
      pen.fillStyle = isDim ? dimText : text;
      pen.fillText(name.length > room ? `${name.slice(0, room - 1)}…` : name, x + 4, y + ROW_HEIGHT / 2, size - 6);
    }
    if (call !== selected || call === 0) continue;
    pen.strokeStyle = outline;
    pen.strokeRect(x + 0.5, y + 0.5, Math.max(1, size - 2), ROW_HEIGHT - 2);
  }
}
