/** The first items of a list whose JSON stays within a number of bytes. */
export function fitting<T>(items: T[], bytes: number): T[] {
  const over = items.findIndex((item) => (bytes -= new TextEncoder().encode(JSON.stringify(item)).length + 1) < 0);
  return over < 0 ? items : items.slice(0, over);
}
