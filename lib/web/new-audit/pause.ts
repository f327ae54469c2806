/** Ends a load that newer typing has replaced before it makes its request. */
export async function typingPause(ms: number, signal: AbortSignal): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve, ms));
  signal.throwIfAborted();
}
