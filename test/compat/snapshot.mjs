// `npm run snapshot`: records this release's interfaces and a data folder, for later ones to honour.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { buildProgram } from '../../dist/lib/cli/program.js';
import { startServing } from '../../dist/lib/cli/serve-command.js';
import { createKey } from '../../dist/lib/service/accounts/keys.js';
import { breaksBetween } from './breaks.mjs';
import { apiInterfaceOf, commandInterfaceOf, mcpInterfaceOf } from './interfaces.mjs';
import { readReleased, writeReleased } from './interfaces.mjs';
import { libraryInterface } from './library-types.mjs';
import { writeDataFolder } from './write-data.mjs';

async function servedInterfaces() {
  const data = fs.mkdtempSync(path.join(os.tmpdir(), 'legwork-'));
  const { url, service, close } = await startServing({ port: 0, data }, console.error);
  const owner = { account: 'default', projectId: null };
  const fields = { name: 'Snapshot', email: null, readOnly: false };
  const { token } = await createKey(service.platform, owner, fields);
  const client = new Client({ name: 'snapshot', version: '1' });
  const requestInit = { headers: { Authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', url), { requestInit }));
  const mcp = mcpInterfaceOf((await client.listTools()).tools);
  const api = apiInterfaceOf(await (await fetch(`${url}/v1/openapi.json`)).json());
  await client.close();
  await close();
  fs.rmSync(data, { recursive: true });
  return { api, mcp };
}

const present = Object.entries({
  ...(await servedInterfaces()),
  commands: commandInterfaceOf(buildProgram(() => {})),
  library: libraryInterface(),
});
const breaks = present.flatMap(([name, each]) => breaksBetween(readReleased(name), each));
if (breaks.length > 0) {
  console.error(`Nothing was recorded, as these break the last release:\n${breaks.join('\n')}`);
  process.exit(1);
}
for (const [name, each] of present) writeReleased(name, each);

const { version } = JSON.parse(fs.readFileSync('package.json', 'utf8'));
const archive = path.resolve('test', 'compat', 'data', `${version}.tar.gz`);
if (fs.existsSync(archive)) console.error(`The data folder of ${version} stays as it is.`);
else await writeDataFolder(archive);
