// Applies the differences in which the sidecar sends each panel. sidecar/rulescope/lsp/patches.py describes them.
export type Patch = { set: unknown } | { keys: Record<string, Patch> } | { items: Part[] };
type Part = (Patch & { of?: number }) | [number, number];

export function patched(old: unknown, patch: Patch): unknown {
  if ("set" in patch) return patch.set;
  if ("items" in patch) {
    const before = old as unknown[];
    const items: unknown[] = [];
    for (const part of patch.items) {
      if (Array.isArray(part)) items.push(...before.slice(...part));
      else items.push(patched(before[part.of ?? items.length], part));
    }
    return items;
  }
  const before = old as Record<string, unknown>;
  const changes = Object.entries(patch.keys).map(([key, change]) => [key, patched(before[key], change)] as const);
  return { ...before, ...Object.fromEntries(changes) };
}
