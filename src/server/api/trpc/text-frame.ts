const FINAL_TEXT_FRAME = 0x81;
/** In place of a length, these say that it follows in 2 or in 8 bytes. */
const [LENGTH_IN_2_BYTES, LENGTH_IN_8_BYTES] = [126, 127];

/** A server's WebSocket message as it goes on the wire (RFC 6455, section 5.2), so that many sockets can share it. */
export function textFrame(text: string) {
  const length = Buffer.byteLength(text);
  const lengthBytes = length < LENGTH_IN_2_BYTES ? 0 : length <= 0xffff ? 2 : 8;
  const frame = Buffer.allocUnsafe(2 + lengthBytes + length);
  frame[0] = FINAL_TEXT_FRAME;
  frame[1] = { 0: length, 2: LENGTH_IN_2_BYTES, 8: LENGTH_IN_8_BYTES }[lengthBytes];
  if (lengthBytes === 2) frame.writeUInt16BE(length, 2);
  if (lengthBytes === 8) frame.writeBigUInt64BE(BigInt(length), 2);
  frame.write(text, 2 + lengthBytes);
  return frame;
}
