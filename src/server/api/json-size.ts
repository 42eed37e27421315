import { AppError } from '@/domain/error';
import { limits } from '@/domain/limits';

const [QUOTE, BACKSLASH, COMMA, OPEN_ARRAY, OPEN_OBJECT] = Buffer.from('"\\,[{');

/** Parsing blocks the server for a time that grows with the number of values, so count them first, which is quick. */
export function refuseHugeJson(json: Uint8Array) {
  let values = 0;
  let isInString = false;
  for (let index = 0; index < json.length; index++) {
    const byte = json[index];
    if (byte === QUOTE) {
      isInString = !isInString;
    } else if (isInString) {
      if (byte === BACKSLASH) index++;
    } else if ((byte === COMMA || byte === OPEN_ARRAY || byte === OPEN_OBJECT) && ++values > limits.jsonValues) {
      const most = limits.jsonValues.toLocaleString('en');
      throw new AppError('validation', `The request holds more than the limit of ${most} JSON values.`);
    }
  }
}
