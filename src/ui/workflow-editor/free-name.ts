/** `wanted`, or else the first of "wanted 2", "wanted 3" and so on that nothing has in any letter case. */
export function freeName(wanted: string, others: { name: string }[]) {
  const taken = new Set(others.map(({ name }) => name.trim().toLowerCase()));
  for (let number = 1; ; number++) {
    const candidate = number === 1 ? wanted : `${wanted} ${number}`;
    if (!taken.has(candidate.toLowerCase())) return candidate;
  }
}
