// The typed key-value pairs of a GGUF header.
/** A value in a GGUF file's header. The type names are GGUF's; an array is a list of that type. */
export interface MetadataEntry {
  type: 'UINT32' | 'INT32' | 'FLOAT32' | 'BOOL' | 'STRING';
  value: number | boolean | string | number[] | string[];
}

export type Metadata = Record<string, MetadataEntry>;

/** Gives `values` one type and a common prefix, and leaves out those that are not set. */
export function entries(
  prefix: string,
  type: MetadataEntry['type'],
  values: Record<string, MetadataEntry['value'] | null | undefined>,
): Metadata {
  const metadata: Metadata = {};
  for (const [key, value] of Object.entries(values)) {
    if (value !== undefined && value !== null) metadata[`${prefix}.${key}`] = { type, value };
  }
  return metadata;
}
