# yaml-language-server: $schema=suite.schema.json
format: 1
name: Long books
reference: solution
packages: {apt: [sqlite3]}
support: [schema.sql]
languages:
  sql:
    extensions: [.sql]
    run: [sqlite3, -bail, ":memory:", .read schema.sql, .read rows.txt, ".read {main}"]
compare: unordered        # a query with no ORDER BY may give its rows in any order
cases:
  - name: long and short
    files: {rows.txt: "INSERT INTO books VALUES ('A', 500), ('B', 90), ('C', 301);"}
  - name: just long enough
    files: {rows.txt: "INSERT INTO books VALUES ('A', 300);"}
