// Does a piece of set-up or building once for each state of its inputs, safely when several scripts run at once.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { ROOT } from "./processes.mjs";

export const CACHE = path.join(ROOT, ".cache");

// Longer than any test run, so a build is never removed from under one.
const UNUSED_BUILD_LIFETIME_MS = 60 * 60 * 1000;
const LOCK_RETRY_MS = 250;

/** A short hash of these files and folders, given relative to the repository. */
export function fingerprint(inputs) {
  const hash = createHash("sha256");
  const add = (file) => {
    if (!fs.statSync(file).isDirectory()) return hash.update(`${file}\0`).update(fs.readFileSync(file));
    for (const name of fs.readdirSync(file).sort()) if (name !== "__pycache__") add(path.join(file, name));
  };
  for (const input of inputs) add(path.resolve(ROOT, input));
  return hash.digest("hex").slice(0, 16);
}

/** Runs `work` unless the file `stamp` says that it has been done for this `key`. */
export async function once(stamp, key, work) {
  const done = () => fs.existsSync(stamp) && fs.readFileSync(stamp, "utf8") === key;
  if (done()) return;
  const lock = path.join(CACHE, "locks", path.relative(ROOT, stamp).replace(/\W/g, "-"));
  await acquire(lock);
  try {
    if (done()) return;
    await work();
    fs.writeFileSync(stamp, key);
  } finally {
    fs.rmSync(lock, { force: true });
  }
}

/** The folder that `build` fills for this `key`. Each key has its own, so a rebuild disturbs no running test. */
export async function built(kind, key, build) {
  const shelf = path.join(CACHE, kind);
  const folder = path.join(shelf, key);
  await once(path.join(folder, ".built"), key, async () => {
    fs.rmSync(folder, { recursive: true, force: true });
    fs.mkdirSync(folder, { recursive: true });
    await build(folder);
  });
  fs.utimesSync(folder, new Date(), new Date());
  for (const other of fs.readdirSync(shelf).map((name) => path.join(shelf, name))) {
    const used = fs.statSync(other, { throwIfNoEntry: false })?.mtimeMs;
    if (Date.now() - used > UNUSED_BUILD_LIFETIME_MS) fs.rmSync(other, { recursive: true, force: true });
  }
  return folder;
}

async function acquire(lock) {
  fs.mkdirSync(path.dirname(lock), { recursive: true });
  for (;;) {
    try {
      return fs.writeFileSync(lock, String(process.pid), { flag: "wx" });
    } catch (error) {
      if (error.code !== "EEXIST") throw error;
    }
    await pause(LOCK_RETRY_MS);
    try {
      process.kill(Number(fs.readFileSync(lock, "utf8")), 0);
    } catch (error) {
      // Its holder was interrupted.
      if (error.code === "ESRCH") fs.rmSync(lock, { force: true });
    }
  }
}
