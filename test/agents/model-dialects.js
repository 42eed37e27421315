// One scripted answer, text or a tool call, in each provider's wire format: whole, and as server-sent events.
export const INPUT = 1000;
export const OUTPUT = 10;

function chatCompletions({ number, model, text, call }) {
  const head = { id: `chatcmpl-${number}`, object: 'chat.completion.chunk', created: 1, model };
  const usage = { prompt_tokens: INPUT, completion_tokens: OUTPUT, total_tokens: INPUT + OUTPUT };
  const tool_calls = call && [
    { index: 0, id: call.id, type: 'function', function: { name: call.name, arguments: JSON.stringify(call.input) } },
  ];
  const message = { role: 'assistant', content: text ?? null, tool_calls };
  const finish_reason = call ? 'tool_calls' : 'stop';
  return {
    whole: { ...head, object: 'chat.completion', choices: [{ index: 0, message, finish_reason }], usage },
    events: [
      { ...head, choices: [{ index: 0, delta: message }] },
      { ...head, choices: [{ index: 0, delta: {}, finish_reason }], usage },
      '[DONE]',
    ],
  };
}

function responses({ number, text, call }) {
  const item = call
    ? {
        type: 'function_call',
        id: `fc_${number}`,
        call_id: call.id,
        namespace: call.namespace,
        name: call.name,
        arguments: JSON.stringify(call.input),
      }
    : { type: 'message', id: `msg_${number}`, role: 'assistant', content: [{ type: 'output_text', text }] };
  const response = {
    id: `resp_${number}`,
    usage: { input_tokens: INPUT, output_tokens: OUTPUT, total_tokens: INPUT + OUTPUT },
  };
  const streamedText = [
    { type: 'response.output_item.added', output_index: 0, item: { ...item, content: [] } },
    { type: 'response.output_text.delta', item_id: item.id, output_index: 0, content_index: 0, delta: text },
  ];
  return {
    whole: { ...response, output: [item] },
    events: [
      { type: 'response.created', response: { id: response.id } },
      ...(text ? streamedText : []),
      { type: 'response.output_item.done', output_index: 0, item },
      { type: 'response.completed', response },
    ],
  };
}

function messages({ number, model, text, call }) {
  const message = {
    id: `msg_${number}`,
    type: 'message',
    role: 'assistant',
    model,
    usage: { input_tokens: INPUT, output_tokens: OUTPUT },
  };
  const stop_reason = call ? 'tool_use' : 'end_turn';
  const [content_block, delta] = call
    ? [
        { type: 'tool_use', ...call, input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(call.input) },
      ]
    : [
        { type: 'text', text: '' },
        { type: 'text_delta', text },
      ];
  return {
    whole: { ...message, content: [call ? { type: 'tool_use', ...call } : { type: 'text', text }], stop_reason },
    events: [
      { type: 'message_start', message: { ...message, content: [] } },
      { type: 'content_block_start', index: 0, content_block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: OUTPUT } },
      { type: 'message_stop' },
    ],
  };
}

function generateContent({ text, call, finishReason = 'STOP' }) {
  const parts = [call ? { functionCall: { name: call.name, args: call.input } } : { text }];
  const whole = {
    candidates: [{ index: 0, finishReason, content: { role: 'model', parts } }],
    usageMetadata: { promptTokenCount: INPUT, candidatesTokenCount: OUTPUT, totalTokenCount: INPUT + OUTPUT },
  };
  return { whole, events: [whole] };
}

export const dialects = [
  { route: /chat\/completions$/, reply: chatCompletions },
  { route: /responses$/, reply: responses },
  { route: /messages$/, reply: messages },
  { route: /generateContent$/i, reply: generateContent },
];
