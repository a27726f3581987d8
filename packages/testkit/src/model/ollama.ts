import { execFile, spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { checkout } from '../cli.ts';
import { cleanEnvironment, scratchFolder } from '../scratch.ts';
import { endProgram, freePort, untilReady } from './programs.ts';

/** The real Ollama from `PATH`, with one small real model. */
export interface RealOllama {
  url: string;
  model: string;
  /** User settings that turn AI on and choose this server, through its own API or its OpenAI-compatible one. */
  settings(provider?: 'ollama' | 'openai'): Record<string, unknown>;
  /** The model as Ollama converted it, which llama.cpp reads too. */
  ggufFile(): Promise<string>;
  stop(): Promise<void>;
}

/** By Hugging Face, under the Apache 2.0 licence. It has a window of 8,192 tokens, and takes no tools. */
const REPOSITORY = 'HuggingFaceTB/SmolLM2-135M-Instruct';
const MODEL = 'smollm2-135m:latest';
/** No randomness, an end to an answer that goes round in circles, and one thread: several crawl on a busy machine. */
const PARAMETERS = ['temperature 0', 'top_k 1', 'num_predict 200', 'num_thread 1'];
const FILES = [
  'config.json',
  'generation_config.json',
  'special_tokens_map.json',
  'tokenizer.json',
  'tokenizer_config.json',
  'model.safetensors',
];

/** Downloads 270 MB, once. */
async function weightsFolder(): Promise<string> {
  const folder = `${checkout}.cache/models/${REPOSITORY.split('/')[1]}`;
  await mkdir(folder, { recursive: true });
  for (const name of FILES.filter((name) => !existsSync(`${folder}/${name}`))) {
    const response = await fetch(`https://huggingface.co/${REPOSITORY}/resolve/main/${name}`);
    if (!response.ok || !response.body) throw new Error(`Can't download ${name} of ${REPOSITORY}: ${response.status}.`);
    await writeFile(`${folder}/${name}.part`, response.body);
    await rename(`${folder}/${name}.part`, `${folder}/${name}`);
  }
  return folder;
}

export async function startOllama(): Promise<RealOllama> {
  const url = `http://127.0.0.1:${await freePort()}`;
  // A default window of 512 tokens, so that a prompt can exceed it and still be quick to read.
  const env = cleanEnvironment({ OLLAMA_HOST: url, OLLAMA_NO_CLOUD: '1', OLLAMA_CONTEXT_LENGTH: '512' });
  const server = spawn('ollama', ['serve'], { env, stdio: 'ignore' });
  await untilReady(server, async () => (await fetch(`${url}/api/version`)).ok).catch((cause) => {
    throw new Error("Ollama didn't start. These tests need `ollama` on the PATH.", { cause });
  });
  const stop = (): Promise<void> => endProgram(server, 'SIGTERM');
  try {
    const Modelfile = [`FROM ${await weightsFolder()}`, ...PARAMETERS.map((line) => `PARAMETER ${line}`)].join('\n');
    await promisify(execFile)('ollama', ['create', MODEL], { env, cwd: scratchFolder({ Modelfile }) });
  } catch (error) {
    await stop();
    throw error;
  }
  return {
    url,
    model: MODEL,
    settings: (provider = 'ollama') => ({
      'ai.enabled': true,
      'ai.provider': provider,
      [`ai.${provider}.endpoint`]: `${url}/v1`,
      'ai.localServers': [],
    }),
    async ggufFile() {
      const { stdout } = await promisify(execFile)('ollama', ['show', '--modelfile', MODEL], { env });
      return /^FROM (.+)/m.exec(stdout)?.[1] ?? '';
    },
    stop,
  };
}
