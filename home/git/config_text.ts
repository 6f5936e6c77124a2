/** Reads git's configuration as text, for hooks, which cannot afford to load the git library. @module */

/** The text of each section that has this header, such as `remote "origin"`, in the order of the file. */
export function configSections(config: string, header: string): string[] {
  return config.split(/^[\uFEFF \t]*\[/m).filter((section) => section.startsWith(`${header}]`));
}
