// This driver loads a JavaScript submission, makes one call, and reports how far it got.
// It knows no answer.
const fs = require("fs"), path = require("path"), { pathToFileURL } = require("url");
const request = JSON.parse(fs.readFileSync(path.join(__dirname, "request.json"), "utf8"));
const builtIns = Object.getOwnPropertyDescriptors(globalThis);
const print = process.stdout.write.bind(process.stdout), exit = process.exit.bind(process);
let stage;

function report(name, details) {
  stage = name;
  fs.writeFileSync(path.join(__dirname, "report.json"), JSON.stringify({ stage, ...details }));
}

function data(value, depth = 0) {
  const items = (kind, all) => [kind, "", Array.from(all, (item) => data(item, depth + 1))];
  if (value === null || value === undefined) return ["None", value === null ? "None" : "undefined"];
  if (typeof value === "boolean") return ["bool", value ? "True" : "False"];
  if (typeof value === "bigint" || Number.isSafeInteger(value)) return ["int", String(value)];
  if (typeof value === "number") return ["float", String(value)];
  if (typeof value === "string") return ["str", value];
  if (typeof value !== "object" || depth > 60) return ["other", `a ${typeof value}`];
  if (value instanceof Float32Array) return ["list", "", Array.from(value, (x) => ["float32", String(x)])];
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return items("list", value);
  if (value instanceof Set) return items("set", value);
  if (value instanceof Map) return items("dict", value);
  const tag = Object.prototype.toString.call(value);
  return tag === "[object Object]" ? items("dict", Object.entries(value)) : ["other", tag];
}

// Each scope is a function that evaluates code at the top level of one of the student's files.
const scopes = [], exported = [], known = [];
async function load(file) {
  known.push(...(fs.readFileSync(file, "utf8").match(/(?<=^(?:export |async )*(?:function|class|const|let|var) +)[\w$]+/gm) || []));
  const namespace = await import(pathToFileURL(file));
  exported.push(namespace, Object(namespace.default));
}

// Return the getter and setter of one of the student's names, if there is such a name.
function find(name) {
  for (const scope of scopes) {
    try {
      const value = scope(name), builtIn = builtIns[name];
      if (builtIn && Object.is(value, builtIn.get ? globalThis[name] : builtIn.value)) continue;
      return { get: () => value, set: (given) => scope(`${name} = arguments[1]`, given) };
    } catch {} // The file has no such name.
  }
  const owner = exported.find((each) => Object.keys(each).includes(name));
  return owner && { get: () => owner[name], set: (given) => (owner[name] = given) };
}

function refuseToReadWhileLoading(method) {
  const read = fs[method];
  fs[method] = (file, ...rest) => {
    if (stage !== "importing" || ![0, "/dev/stdin"].includes(file)) return read(file, ...rest);
    const frames = [...new Error().stack.matchAll(/(?:file:\/\/|\(|at )(\/.+?):(\d+):\d+/g)];
    const [, at = "", line = ""] = frames.filter((frame) => frame[1] !== __filename).pop() || [];
    report("reading", { location: [path.relative("", decodeURI(at)), line] });
    exit(1);
  };
}

async function main() {
  let call;
  try {
    const body = `with (graderNames) {${request.setup}\n;graderCalling(); return (${request.expression}\n)}`;
    call = new main.constructor("graderNames", "graderCalling", body);
  } catch (error) {
    return report("invalid", { name: error.message });
  }
  report("importing");
  ["readFileSync", "readSync", "openSync"].forEach(refuseToReadWhileLoading);
  require("module").syncBuiltinESMExports();
  globalThis.graderScopes = scopes;
  for (const file of request.files) fs.appendFileSync(file, "\n;graderScopes.push(function () { return eval(arguments[0]); });");
  for (const file of request.files) await load(file);
  const { tested, names } = request, missing = (name) => report("missing", { name, known });
  if (!tested.every(find)) return missing(tested.find((name) => !find(name)));
  if (names.length && !names.some(find)) return missing(names.find((name) => !builtIns[name]) || names[0]);
  const scope = new Proxy({}, {
    has: (_, name) => Boolean(find(name)),
    get: (_, name) => (typeof name === "string" ? find(name).get() : undefined),
    set: (_, name, value) => (find(name).set(value), true),
  });
  report("setup");
  let value;
  try {
    value = await call(scope, () => (print("\x1ecall\x1e"), report("calling")));
  } catch (error) {
    // An error in the call itself shows that something is missing, and is not the student's throw.
    const isInCall = /^ +at eval \(eval at main /.test(/^ +at .*/m.exec(error?.stack)?.[0]);
    if (isInCall && error instanceof ReferenceError) return missing(error.message.split(" ")[0]);
    const raised = [];
    for (let type = Object(error); (type = Object.getPrototypeOf(type)); ) raised.push(String(type.constructor?.name));
    if (!(isInCall && / is not a (function|constructor)/.test(error.message))) report(stage, stage === "calling" && { raised });
    throw error;
  }
  report("returned", { value: data(value) });
}

function crash(error) {
  const frames = String(error?.stack).split("\n").filter((line) => /^ +at /.test(line) && !/caller\.cjs|node:internal/.test(line));
  const text = error instanceof Error ? `${error.constructor.name}: ${error.message}` : `${require("util").inspect(error)} was thrown`;
  fs.writeSync(2, [/^\w*Error:/.test(text) ? text : `Error: ${text}`, ...frames, "    at the call\n"].join("\n"));
  return 1;
}

process.on("beforeExit", () => exit(crash(new Error("a promise was never resolved"))));
// The exit stops any timers or readers that the file has left waiting.
main().then(() => 0, crash).then((status) => print("", () => exit(status)));
