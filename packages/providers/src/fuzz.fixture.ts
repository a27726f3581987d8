// One answer as each API streams it: the thought "Hm.", the text "Héllo 🌍", and a call of `read`.

const TEXT = 'Héllo 🌍';
const INPUT = { path: 'a' };
const ARGUMENTS = JSON.stringify(INPUT);
const delta = (fields: object) => ({ choices: [{ delta: fields }] });
const start = (index: number, content_block: object) => ({ type: 'content_block_start', index, content_block });
const more = (index: number, fields: object) => ({ type: 'content_block_delta', index, delta: fields });
const parts = (...list: object[]) => ({ content: { parts: list } });

export const ANSWERS = {
  'openai-chat': [
    delta({ reasoning_content: 'Hm.' }),
    delta({ content: TEXT }),
    delta({ tool_calls: [{ index: 0, id: 'c1', function: { name: 'read', arguments: '{"path"' } }] }),
    delta({ tool_calls: [{ index: 0, function: { arguments: ':"a"}' } }] }),
    { choices: [{ finish_reason: 'tool_calls' }], usage: { prompt_tokens: 3, completion_tokens: 4 } },
  ],
  'openai-responses': [
    { type: 'response.reasoning_text.delta', delta: 'Hm.' },
    { type: 'response.output_text.delta', delta: TEXT },
    { type: 'response.output_item.done', item: { type: 'reasoning', id: 'r', summary: [], encrypted_content: 'x' } },
    {
      type: 'response.output_item.done',
      item: { type: 'function_call', call_id: 'c1', name: 'read', arguments: ARGUMENTS },
    },
    { type: 'response.completed', response: { status: 'completed', usage: { input_tokens: 3, output_tokens: 4 } } },
  ],
  anthropic: [
    { type: 'message_start', message: { usage: { input_tokens: 3 } } },
    start(0, { type: 'thinking', thinking: '', signature: 's' }),
    more(0, { type: 'thinking_delta', thinking: 'Hm.' }),
    start(1, { type: 'text', text: '' }),
    more(1, { type: 'text_delta', text: TEXT }),
    start(2, { type: 'tool_use', id: 'c1', name: 'read', input: {} }),
    more(2, { type: 'input_json_delta', partial_json: ARGUMENTS }),
    { type: 'message_delta', delta: { stop_reason: 'tool_use' }, usage: { output_tokens: 4 } },
  ],
  gemini: [
    { candidates: [parts({ text: 'Hm.', thought: true }, { text: TEXT })] },
    {
      candidates: [
        {
          ...parts({ functionCall: { id: 'c1', name: 'read', args: INPUT }, thoughtSignature: 's' }),
          finishReason: 'STOP',
        },
      ],
      usageMetadata: { promptTokenCount: 3, candidatesTokenCount: 4 },
    },
  ],
  ollama: [
    { message: { thinking: 'Hm.' } },
    { message: { content: TEXT, tool_calls: [{ id: 'c1', function: { name: 'read', arguments: INPUT } }] } },
    { done: true, done_reason: 'stop', prompt_eval_count: 3, eval_count: 4 },
  ],
};

/** A list of models in the forms of all the APIs at once. */
export const MODELS = {
  data: [{ id: 'm', name: 'M', display_name: 'M', context_length: 8192, max_input_tokens: 8192 }],
  models: [{ name: 'm', displayName: 'M', inputTokenLimit: 8192, thinking: true }],
};

/** A picture in OpenAI's form and in Gemini's. */
export const pictureReply = (data: string) => ({
  data: [{ b64_json: data }],
  usage: { input_tokens: 3, output_tokens: 4 },
  candidates: [{ ...parts({ text: TEXT }, { inlineData: { data } }), finishReason: 'STOP' }],
  usageMetadata: { promptTokenCount: 3, candidatesTokenCount: 4 },
});

const call = { id: 'c1', function: { name: 'read', arguments: ARGUMENTS } };

/** The same answer from a server that doesn't stream. */
export const WHOLE_ANSWERS = {
  'openai-chat': {
    choices: [{ message: { content: TEXT, tool_calls: [call] }, finish_reason: 'tool_calls' }],
    usage: { prompt_tokens: 3, completion_tokens: 4 },
  },
  'openai-responses': {
    status: 'completed',
    output: [
      { type: 'message', content: [{ type: 'output_text', text: TEXT, annotations: [] }] },
      { type: 'function_call', call_id: 'c1', ...call.function },
    ],
    usage: { input_tokens: 3, output_tokens: 4 },
  },
  anthropic: {
    content: [
      { type: 'text', text: TEXT },
      { type: 'tool_use', id: 'c1', name: 'read', input: INPUT },
    ],
    stop_reason: 'tool_use',
    usage: { input_tokens: 3, output_tokens: 4 },
  },
  gemini: ANSWERS.gemini[1],
  ollama: { ...ANSWERS.ollama[1], ...ANSWERS.ollama[2] },
};

/** A result in the forms of Imagen, OpenRouter, a video job and Veo. */
export const mediaReplies = (data: string) => ({
  imagen: { predictions: [{ bytesBase64Encoded: data, raiFilteredReason: 'None' }] },
  chat: {
    choices: [{ message: { content: TEXT, images: [{ image_url: { url: `data:image/png;base64,${data}` } }] } }],
    usage: { prompt_tokens: 3, completion_tokens: 4 },
  },
  job: { id: 'v1', status: 'completed', progress: 100, error: null, data: [{ b64_json: data }] },
  veo: {
    name: 'operations/1',
    done: true,
    response: {
      generateVideoResponse: { generatedSamples: [{ video: { encodedVideo: data } }], raiMediaFilteredReasons: ['No'] },
    },
  },
});
