/** From `0xc0` on: how many bytes follow a value's first, before those that a length among them counts. */
const FIXED_BYTES = [0, 0, 0, 0, 1, 2, 4, 2, 3, 5, 4, 8, 1, 2, 4, 8, 1, 2, 4, 8, 2, 3, 5, 9, 17, 1, 2, 4, 2, 4, 2, 4];
/** By first byte, for binaries, extensions and strings: how many bytes hold their length. */
const LENGTH_BYTES = new Map(
  [0xc4, 0xc7, 0xd9].flatMap((first) => [1, 2, 4].map((size, index) => [first + index, size])),
);
const LIST_LENGTH_BYTES = new Map([
  [0xdc, 2],
  [0xdd, 4],
]);

/**
 * How many values some MessagePack holds or announces, without making them. One byte can stand for an object, so decoding
 * a message of a size that is fine for text could use up the heap, which nothing can catch.
 */
export function countValues(bytes: Buffer) {
  let count = 0;
  for (let at = 0; at < bytes.length; count++) {
    const first = bytes.readUInt8(at++);
    if (first >= 0xa0 && first < 0xc0) at += first - 0xa0;
    if (first < 0xc0 || first >= 0xe0) continue;
    // Room for a list is made before its items are read.
    const listLengthBytes = LIST_LENGTH_BYTES.get(first);
    if (listLengthBytes) count += bytes.readUIntBE(at, listLengthBytes);
    const lengthBytes = LENGTH_BYTES.get(first);
    at += (FIXED_BYTES[first - 0xc0] ?? 0) + (lengthBytes ? bytes.readUIntBE(at, lengthBytes) : 0);
  }
  return count;
}
