export { ColouredCode } from './ColouredCode.tsx';
export { findLanguage } from './colouring.ts';
export { type Drawing, drawDiagram } from './diagrams.ts';
export { changeText } from './drawing.ts';
export { GrowingMarkdown } from './GrowingMarkdown.tsx';
export { ImageLink, Link, Markdown, Nodes, type Renderers } from './Markdown.tsx';
export type { CodeNode, ImageNode, TableNode } from './nodes.ts';
