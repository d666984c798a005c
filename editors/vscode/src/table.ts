// One run of `gdc play --web`.

import { spawn } from "node:child_process";

export interface Table {
  address: string;
  close(): void;
}

/** Resolves once the page is served, and rejects with what gdc said if it ends before that. */
export function openTable(program: string, args: string[], onClosed: () => void): Promise<Table> {
  return new Promise((resolve, reject) => {
    const child = spawn(program, ["play", "--web", ...args], { stdio: ["ignore", "pipe", "pipe"] });
    let said = "";
    const hear = (chunk: Buffer): void => {
      said += chunk.toString();
      const address = /(http:\/\/\S+)\s/.exec(said)?.[1];
      if (address) resolve({ address, close: () => child.kill() });
    };
    child.stdout.on("data", hear);
    child.stderr.on("data", hear);
    child.on("error", reject);
    child.on("close", () => {
      onClosed();
      reject(new Error(said.trim()));
    });
  });
}
