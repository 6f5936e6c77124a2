/** Polls until `probe` gives something truthy, and returns that. After a minute it fails with `describe()`. */
export async function eventually<T>(
  probe: () => T | Promise<T>,
  describe: () => string = () => `Still not true: ${probe}`,
): Promise<NonNullable<T>> {
  const deadline = Date.now() + 60_000;
  while (true) {
    const value = await probe();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(describe());
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
}
