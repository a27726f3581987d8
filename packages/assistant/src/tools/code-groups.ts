import type { Tool } from '@codalus/chat';
import { cleared } from '@codalus/gate';
import { asBuiltIn } from './for-any-agent.ts';
import { onRequest } from './on-request.ts';
import { typeLayout } from './reading/layout.ts';
import type { Sources } from './reading/sources.ts';
import { showingTools } from './showing.ts';

const SHOW = {
  name: cleared`show`,
  summary: cleared`highlight, annotate or tour code in the editor`,
  askedBy: /\b(highlight|annotat|tour\b|show me\b|walk me\b)|_tour\b|_annotations\b/i,
};
const LAYOUT = {
  name: cleared`layout`,
  summary: cleared`a type's size and offsets`,
  askedBy: /\b(type|memory|struct)[ _]layout\b|\bsizeof\b/i,
};

/** The built-in agent's tools for showing code, and for a type's layout. */
export function codeGroups(sources: Sources): Tool[] {
  const showing = showingTools.map((tool) => asBuiltIn(sources, tool));
  return [...onRequest(SHOW, showing), ...onRequest(LAYOUT, [asBuiltIn(sources, typeLayout)])];
}
