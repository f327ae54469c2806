import { InvalidArgumentError, type Command } from 'commander';
import type { McpOptions } from './command.js';

function pageCeiling(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number from 1 to 999999999.');
}

export function addMcpCommand(program: Command, exitWith: (code: number) => void): void {
  const mcp = program
    .command('mcp')
    .description('serve an AI assistant over stdio')
    .option('--max-pages <n>', 'the most pages that an audit may have (default: 500)', pageCeiling)
    .option('--allow-private', 'allow http, ports, and private or loopback hosts');
  mcp.action(async () => {
    exitWith(await (await import('./command.js')).mcp(mcp.optsWithGlobals<McpOptions>()));
  });
}
