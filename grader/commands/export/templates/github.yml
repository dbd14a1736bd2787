name: Check
on: [push, workflow_dispatch]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "@PYTHON@"
      - name: Install the grader and the compilers
        run: |
          sh checks/toolchains.sh . >> "$GITHUB_PATH"
          pip install --quiet @INSTALL@
      - name: Check the program
        run: grader check . . --all -o reports
      - name: Publish the JUnit results and the page
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: report
          path: |
            reports/index.html
            reports/junit.xml
            reports/results.json
