/** The address of each built-in model's file. Packing writes models.js, since a bundler follows only addresses that are spelled out. */
export const models: Record<string, URL>;
