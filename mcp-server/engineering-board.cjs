#!/usr/bin/env node
"use strict";
var __create = Object.create;
var __defProp = Object.defineProperty;
var __getOwnPropDesc = Object.getOwnPropertyDescriptor;
var __getOwnPropNames = Object.getOwnPropertyNames;
var __getProtoOf = Object.getPrototypeOf;
var __hasOwnProp = Object.prototype.hasOwnProperty;
var __copyProps = (to, from, except, desc) => {
  if (from && typeof from === "object" || typeof from === "function") {
    for (let key of __getOwnPropNames(from))
      if (!__hasOwnProp.call(to, key) && key !== except)
        __defProp(to, key, { get: () => from[key], enumerable: !(desc = __getOwnPropDesc(from, key)) || desc.enumerable });
  }
  return to;
};
var __toESM = (mod, isNodeMode, target) => (target = mod != null ? __create(__getProtoOf(mod)) : {}, __copyProps(
  // If the importer is in node compatibility mode or this is not an ESM
  // file that has been converted to a CommonJS file using a Babel-
  // compatible transform (i.e. "__esModule" has not been set), then set
  // "default" to the CommonJS "module.exports" for node compatibility.
  isNodeMode || !mod || !mod.__esModule ? __defProp(target, "default", { value: mod, enumerable: true }) : target,
  mod
));

// src/cli/launch.ts
var fs = __toESM(require("node:fs"), 1);
var import_node_os = require("node:os");
var import_node_path = require("node:path");
var import_node_vm = require("node:vm");
var BUILD_ID = "534b0a9169a2af37";
var UNUSED_FOR_MS = 14 * 864e5;
function cacheFolder() {
  const { XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  const chosen = process.platform === "win32" ? LOCALAPPDATA : XDG_CACHE_HOME;
  const usual = process.platform === "darwin" ? (0, import_node_path.join)("Library", "Caches") : ".cache";
  return (0, import_node_path.join)(chosen && (0, import_node_path.isAbsolute)(chosen) ? chosen : (0, import_node_path.join)((0, import_node_os.homedir)(), usual), "engineering-board");
}
function isPrivate(folder) {
  const stats = fs.lstatSync(folder);
  return stats.isDirectory() && (!process.getuid || stats.uid === process.getuid() && (stats.mode & 18) === 0);
}
function orNothing(attempt) {
  try {
    return attempt();
  } catch {
    return void 0;
  }
}
function readCode(name) {
  return orNothing(() => isPrivate(cacheFolder()) ? fs.readFileSync((0, import_node_path.join)(cacheFolder(), name)) : void 0);
}
function saveCode(script2, name) {
  const folder = cacheFolder();
  fs.mkdirSync(folder, { recursive: true, mode: 448 });
  if (!isPrivate(folder)) return;
  const staged = (0, import_node_path.join)(folder, `${name}.${process.pid}`);
  fs.writeFileSync(staged, script2.createCachedData(), { mode: 384, flush: true });
  fs.renameSync(staged, (0, import_node_path.join)(folder, name));
  for (const other of fs.readdirSync(folder).filter((file) => !file.startsWith(BUILD_ID))) {
    if (Date.now() - fs.statSync((0, import_node_path.join)(folder, other)).mtimeMs > UNUSED_FOR_MS) fs.rmSync((0, import_node_path.join)(folder, other));
  }
}
var argv = process.argv.slice(2);
var nameOf = (command) => [BUILD_ID, process.version, process.arch, command].join("-");
var cacheName = nameOf(/^[a-z-]{1,20}$/.exec(argv[0] ?? "")?.[0] ?? "other");
var ownCode = readCode(cacheName);
var cachedData = ownCode ?? readCode(nameOf("hook"));
var filename = (0, import_node_path.join)(__dirname, "dist", "main.cjs");
var script = new import_node_vm.Script(fs.readFileSync(filename, "latin1"), { filename, cachedData });
var isCached = ownCode !== void 0 && !script.cachedDataRejected;
var launch = {
  executable: __filename,
  keepCompiledCode: () => {
    if (!isCached) orNothing(() => saveCode(script, cacheName));
    isCached = true;
  }
};
var bundle = { exports: {} };
script.runInThisContext()(bundle, require, filename);
void bundle.exports.main(argv, launch);
