import type { SharedTool } from '../tools/for-any-agent.ts';
import { lookupCode } from '../tools/reading/code.ts';
import { typeLayout } from '../tools/reading/layout.ts';
import { showingTools } from '../tools/showing.ts';

export type { Sources, Stage } from '../tools/reading/sources.ts';
export type { SharedTool };

/** The tools that agents outside Codalus get too. */
export const sharedTools: readonly SharedTool[] = [lookupCode, typeLayout, ...showingTools];
