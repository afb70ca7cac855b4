// A team's guardrails repository, served over HTTP on loopback, and the installed program that fetches it.
import { execFile } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { promisify } from "node:util";
import { installed, type Workbench } from "./workbench";

export async function serveTeamRepository(code: Workbench) {
  const [cwd, home] = [code.path("../team"), code.path("~/")];
  const run = (program: string, ...args: string[]) =>
    promisify(execFile)(program, args, { cwd, env: { PATH: process.env.PATH, HOME: home, LANG: "C.UTF-8" } });
  const git = (...args: string[]) =>
    run("git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", ...args);
  const server = http.createServer((request, response) => {
    const file = path.join(cwd, ".git", new URL(request.url!, "http://localhost").pathname);
    fs.readFile(file, (error, content) => response.writeHead(error ? 404 : 200).end(content));
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  code.write({ "../team/guardrails/system-prompt.md": "Be careful.\n{packages_context}\n" });
  await git("init");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    async publish(packages: string) {
      code.write({ "../team/packages/python/approved.txt": packages });
      for (const command of [["add", "."], ["commit", "--message", "Approve"], ["update-server-info"]])
        await git(...command);
    },
    repos: (...args: string[]) => run(path.join(installed(), "bin/rulescope"), "repos", ...args),
    close: () => server.close(),
  };
}
