/** One part of src/common/fitted.ts. To add one, write its module and list it in bench/fit.ts. */
export interface Section {
  name: string;
  /** Gives the section's TypeScript, and prints its figures with each project left out in turn. */
  fit: (folder: string) => string | Promise<string>;
}

export function writeConstant(comment: string, name: string, value: unknown): string {
  return `/** ${comment} */\nexport const ${name} = ${JSON.stringify(value, undefined, 2)};`;
}

/** Computes once for a data folder, so that a section can build on another. */
export function oncePerFolder<Value>(compute: (folder: string) => Value): (folder: string) => Value {
  const known = new Map<string, Value>();
  return (folder) => {
    if (!known.has(folder)) known.set(folder, compute(folder));
    return known.get(folder) as Value;
  };
}
