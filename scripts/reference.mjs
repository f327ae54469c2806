// Writes the reference pages and the JSON Schema from the built checks and settings.
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { format, resolveConfig } from 'prettier';
import { CHECKS } from '../dist/lib/audit/catalogue.js';
import { checksReference } from '../dist/lib/audit/reference.js';
import { flagFor } from '../dist/lib/cli/flags.js';
import { settingsJsonSchema } from '../dist/lib/settings/json-schema.js';
import { settingsReference } from '../dist/lib/settings/reference.js';
import { limitsReference } from './limits/reference.mjs';

const pathOf = (name) => fileURLToPath(new URL(`../${name}`, import.meta.url));

async function writeFormatted(name, text) {
  const filepath = pathOf(name);
  writeFileSync(filepath, await format(text, { ...(await resolveConfig(filepath)), filepath }));
}

writeFileSync(pathOf('docs/checks.md'), checksReference(CHECKS));
writeFileSync(pathOf('docs/limits.md'), limitsReference());
await writeFormatted('docs/settings.md', settingsReference(flagFor));
await writeFormatted('schema/settings.schema.json', JSON.stringify(settingsJsonSchema(), null, 2));
