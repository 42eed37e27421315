/**
 * A mark is a 53-bit hash that identifies a response, so that it is recognised at the next reading without a database
 * row of its own. Among a million marks, the chance that any two collide is 1 in 18,000. `within` scopes it to another
 * mark.
 */
export function markOf(text: string, within = 0) {
  let low = (within >>> 0) ^ 0x9e3779b9;
  let high = Math.floor(within / 2 ** 32) ^ 0x7f4a7c15;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    low = Math.imul(low ^ unit, 0x85ebca6b);
    high = Math.imul(high ^ unit, 0xc2b2ae35);
    low ^= high >>> 15;
    high ^= low >>> 13;
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}
