import type { Tool } from '@codalus/chat';
import { asBuiltIn } from '../for-any-agent.ts';
import { lookupCode } from './code.ts';
import { gitDiffTool, gitLogTool, gitStatusTool } from './git.ts';
import { grepTool } from './grep.ts';
import { buildOutputTool, diagnosticsTool } from './ide.ts';
import { globTool, listFilesTool } from './listing.ts';
import { readFileTool } from './read-file.ts';
import type { Sources } from './sources.ts';

export function readingTools(sources: Sources): Tool[] {
  return [
    readFileTool,
    listFilesTool,
    globTool,
    grepTool,
    () => asBuiltIn(sources, lookupCode),
    gitStatusTool,
    gitDiffTool,
    gitLogTool,
    diagnosticsTool,
    buildOutputTool,
  ].map((create) => create(sources));
}
