// A right solution.
const fs = require("fs");

const [source = 0, target] = process.argv.slice(2);
const [, k, ...words] = fs.readFileSync(source, "utf8").trim().split(/\s+/);
const line = words.slice(k).concat(words.slice(0, k)).join(" ");
if (target) {
  fs.writeFileSync(target, line + "\n");
} else {
  console.log(line);
}
