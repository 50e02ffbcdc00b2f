#!/usr/bin/env node
"use strict";
var __create = Object.create;
var __defProp = Object.defineProperty;
var __getOwnPropDesc = Object.getOwnPropertyDescriptor;
var __getOwnPropNames = Object.getOwnPropertyNames;
var __getProtoOf = Object.getPrototypeOf;
var __hasOwnProp = Object.prototype.hasOwnProperty;
var __copyProps = function(to, from, except, desc) {
  if (from && typeof from === "object" || typeof from === "function")
    for (var keys = __getOwnPropNames(from), i = 0, n = keys.length, key; i < n; i++) {
      key = keys[i];
      if (!__hasOwnProp.call(to, key) && key !== except)
        __defProp(to, key, { get: function(k) {
          return from[k];
        }.bind(null, key), enumerable: !(desc = __getOwnPropDesc(from, key)) || desc.enumerable });
    }
  return to;
};
var __toESM = function(mod, isNodeMode, target) {
  return target = mod != null ? __create(__getProtoOf(mod)) : {}, __copyProps(
    // If the importer is in node compatibility mode or this is not an ESM
    // file that has been converted to a CommonJS file using a Babel-
    // compatible transform (i.e. "__esModule" has not been set), then set
    // "default" to the CommonJS "module.exports" for node compatibility.
    isNodeMode || !mod || !mod.__esModule ? __defProp(target, "default", { value: mod, enumerable: true }) : target,
    mod
  );
};

// src/cli/start/launch.ts
var import_node_crypto = require("crypto");
var fs = __toESM(require("fs"), 1);
var import_node_os = require("os");
var import_node_path = require("path");
var import_node_vm = require("vm");

// src/common/switches.ts
function isSwitchedOff(variable) {
  var _a;
  return /^\s*(?:off|0|false|no)\s*$/i.test((_a = process.env[variable]) != null ? _a : "");
}
function areHooksOff() {
  return isSwitchedOff("ENGINEERING_BOARD");
}

// src/cli/start/old-node.ts
var METHOD_NOT_FOUND = -32601;
var ADVICE = "Engineering Board needs Node ".concat(20, " or later, and ").concat(process.execPath, " is Node ").concat(process.versions.node, ". Install a newer Node, put it first on PATH, and start again.");
function isNodeTooOld() {
  return parseInt(process.versions.node, 10) < 20;
}
function parse(text) {
  try {
    return Object(JSON.parse(text));
  } catch (e) {
    return {};
  }
}
function print(value) {
  process.stdout.write("".concat(JSON.stringify(value), "\n"));
}
function answer(request) {
  var _a;
  var params = (_a = request.params) != null ? _a : {};
  var isHook = params.name === "board_hook";
  switch (request.method) {
    case "initialize":
      return {
        protocolVersion: params.protocolVersion,
        capabilities: { tools: {} },
        serverInfo: { name: "engineering-board", version: "2.0.0" },
        instructions: "".concat(ADVICE, " Until then no board tool works. Tell the user.")
      };
    case "tools/list":
      return {
        tools: ["board_context", "board_status", "board_hook"].map(function(name) {
          return {
            name: name,
            description: ADVICE,
            inputSchema: { type: "object" },
            annotations: { readOnlyHint: true }
          };
        })
      };
    case "tools/call":
      return { content: [{ type: "text", text: isHook ? "" : "Error: ".concat(ADVICE) }], isError: !isHook };
    default:
      return request.method === "ping" ? {} : void 0;
  }
}
function serveAdvice() {
  var readline = require("readline");
  readline.createInterface({ input: process.stdin, output: process.stderr, terminal: false }).on("line", function(line) {
    var request = parse(line);
    if (request.id === void 0 || !request.method) return;
    var result = answer(request);
    var error = result ? void 0 : { code: METHOD_NOT_FOUND, message: ADVICE };
    print({ jsonrpc: "2.0", id: request.id, result: result, error: error });
  });
}
function adviseAtSessionStart() {
  var chunks = [];
  process.stdin.on("error", function() {
    return void 0;
  });
  process.stdin.on("data", function(chunk) {
    return chunks.push(chunk);
  });
  process.stdin.on("end", function() {
    if (parse(Buffer.concat(chunks).toString()).hook_event_name === "SessionStart" && !areHooksOff())
      print({ systemMessage: ADVICE });
  });
}
function explainOldNode(argv) {
  var command = argv.filter(function(arg, at) {
    return arg[0] !== "-" && argv[at - 1] !== "--root";
  })[0];
  process.stdout.on("error", function() {
    return void 0;
  });
  process.stderr.on("error", function() {
    return void 0;
  });
  process.stderr.write("Error: ".concat(ADVICE, "\n"));
  if (command === "mcp") serveAdvice();
  else if (command === "hook") adviseAtSessionStart();
  else {
    if (argv.indexOf("--json") >= 0) print({ error: "Error: ".concat(ADVICE) });
    process.on("exit", function() {
      return process.exit(1);
    });
  }
}

// src/cli/start/launch.ts
var BUILD_ID = "d9bd4818f0b33583";
var UNUSED_FOR_MS = 14 * 864e5;
var CHECKSUM_BYTES = 20;
function findCacheFolder() {
  var chosen = process.platform === "win32" ? process.env.LOCALAPPDATA : process.env.XDG_CACHE_HOME;
  var usual = process.platform === "darwin" ? (0, import_node_path.join)("Library", "Caches") : ".cache";
  return (0, import_node_path.join)(chosen && (0, import_node_path.isAbsolute)(chosen) ? chosen : (0, import_node_path.join)((0, import_node_os.homedir)(), usual), "engineering-board");
}
function isPrivate(folder) {
  var stats = fs.lstatSync(folder);
  return stats.isDirectory() && (!process.getuid || stats.uid === process.getuid() && (stats.mode & 18) === 0);
}
function orNothing(attempt) {
  try {
    return attempt();
  } catch (e) {
    return void 0;
  }
}
function computeChecksum(code) {
  return (0, import_node_crypto.createHash)("sha1").update(BUILD_ID).update(code).digest();
}
function readCode(name) {
  var bytes = orNothing(
    function() {
      return isPrivate(findCacheFolder()) ? fs.readFileSync((0, import_node_path.join)(findCacheFolder(), name)) : void 0;
    }
  );
  if (!bytes) return void 0;
  var code = bytes.subarray(0, -CHECKSUM_BYTES);
  return computeChecksum(code).equals(bytes.subarray(-CHECKSUM_BYTES)) ? code : void 0;
}
function saveCode(script, name) {
  var folder = findCacheFolder();
  fs.mkdirSync(folder, { recursive: true, mode: 448 });
  if (!isPrivate(folder)) return;
  var staged = (0, import_node_path.join)(folder, "".concat(name, ".").concat(process.pid));
  var code = script.createCachedData();
  fs.writeFileSync(staged, Buffer.concat([code, computeChecksum(code)]), { mode: 384, flush: true });
  fs.renameSync(staged, (0, import_node_path.join)(folder, name));
  fs.readdirSync(folder).forEach(function(file) {
    var path = (0, import_node_path.join)(folder, file);
    if (!file.startsWith(BUILD_ID) && Date.now() - fs.statSync(path).mtimeMs > UNUSED_FOR_MS) fs.rmSync(path);
  });
}
function runBundle(argv) {
  var _a, _b, _c;
  var nameCache = function(command) {
    return [BUILD_ID, process.version, process.arch, command].join("-");
  };
  var cacheName = nameCache((_c = (_b = /^[a-z-]{1,20}$/.exec((_a = argv[0]) != null ? _a : "")) == null ? void 0 : _b[0]) != null ? _c : "other");
  var ownCode = readCode(cacheName);
  var cachedData = ownCode != null ? ownCode : readCode(nameCache("hook"));
  var filename = (0, import_node_path.join)(__dirname, "dist", "main.cjs");
  var script = new import_node_vm.Script(fs.readFileSync(filename, "latin1"), { filename: filename, cachedData: cachedData });
  var isCached = ownCode !== void 0 && !script.cachedDataRejected;
  var launch = {
    executable: __filename,
    keepCompiledCode: function() {
      if (!isCached) orNothing(function() {
        return saveCode(script, cacheName);
      });
      isCached = true;
    }
  };
  var bundle = { exports: {} };
  script.runInThisContext()(bundle, require, filename);
  void bundle.exports.main(argv, launch);
}
if (isNodeTooOld()) explainOldNode(process.argv.slice(2));
else runBundle(process.argv.slice(2));
