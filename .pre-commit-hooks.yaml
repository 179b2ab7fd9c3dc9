- id: transpile
  name: transpile build
  description: Write the modules of the listings that [tool.transpile] names.
  entry: transpile build --tracked
  language: python
  pass_filenames: false
  always_run: true
- id: transpile-check
  name: transpile build --check
  description: Fail if a generated module is stale, missing, untracked or orphaned.
  entry: transpile build --tracked --check
  language: python
  pass_filenames: false
  always_run: true
