/**
 * Runs `work` while Kevin's code in this test file reads these variables. `Deno.env.set` would change them for the
 * test files that run beside it too, and those would change them back.
 */
export async function withVariables<T>(variables: Record<string, string>, work: () => T | Promise<T>): Promise<T> {
  const { get } = Deno.env;
  Deno.env.get = (name) => variables[name] ?? get(name);
  try {
    return await work();
  } finally {
    Deno.env.get = get;
  }
}
