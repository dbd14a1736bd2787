check:
  image: python:@PYTHON@
  timeout: 30 minutes
  script:
    - sh checks/toolchains.sh .
    - |
      pip install --quiet @INSTALL@
    - grader check . . -o reports
  artifacts:
    when: always
    expose_as: Report
    paths:
      - reports/index.html
      - reports/junit.xml
      - reports/results.json
    reports:
      junit: reports/junit.xml
