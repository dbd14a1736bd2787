check:
  image: python:@PYTHON@
  timeout: 30 minutes
  script:
    - tools="$(sh checks/toolchains.sh .)" || exit
    - export PATH="$tools:$PATH"
    - |
      pip install --quiet @INSTALL@
    - grader check . . --all -o reports
  artifacts:
    when: always
    expose_as: Report
    paths:
      - reports/index.html
      - reports/junit.xml
      - reports/results.json
    reports:
      junit: reports/junit.xml
