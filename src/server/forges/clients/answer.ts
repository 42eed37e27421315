/** A forge's reply, read to its end. */
export interface Answer {
  status: number;
  headers: Headers;
  body: Buffer;
}

export const isJson = (headers: Headers) => /[/+]json\b/i.test(headers.get('content-type') ?? '');

export const isHtml = (headers: Headers) => /^text\/html\b/i.test(headers.get('content-type') ?? '');

/** Undefined if the body is not JSON. */
export function parseJson({ body }: Answer): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(body));
  } catch {
    return undefined;
  }
}
