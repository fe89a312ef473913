// A draft as a file, for when there is no server to write it in its own layout.

// JSON's values are YAML's too. A list gets a line for each item.
const entry = ([key, value]) =>
  Array.isArray(value) ? `${key}:\n${value.map((item) => `  - ${JSON.stringify(item)}\n`).join("")}` : `${key}: ${JSON.stringify(value)}\n`;

// What a .txt file cannot hold goes to a YAML file of the same stem.
export function plainFile(draft, name) {
  const entries = Object.entries(draft).filter(([, value]) => value != null);
  const isMapAlone = draft.kind === "rescue" && entries.every(([key]) => ["kind", "name", "map"].includes(key));
  if (isMapAlone && /\.txt$/i.test(name)) return { name, text: `${draft.map.join("\n")}\n` };
  return { name: name.replace(/\.txt$/i, ".yaml"), text: entries.map(entry).join("") };
}
