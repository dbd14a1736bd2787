format: 1
name: Rotate
reference: ../../reference/rotate/rotate.py

mistakes:
  - program: ../../reference/rotate/samples/single_shifts.py
    hint: Shifting by one place k times moves every word k times. Find a way to move each only once or twice.
  - program: ../../reference/rotate/samples/rotates_right.py
    hint: Rotate to the left, so that the first k words go to the end.
  - program: ../../reference/rotate/samples/prints_with_files.py
    hint: With two arguments, the answer goes to the second file.
  - program: ../../reference/rotate/samples/appends.py
    hint: Open the second file for writing, not for appending.

cases:
  - {name: the example, stdin: "7 3\na b c d e f g", stdout: d e f g a b c}
  - {name: one word, stdin: "1 1\nalone"}
  - {name: by one, stdin: "4 1\nnorth east south west"}
  - {name: by all but one, stdin: "4 3\nnorth east south west"}
  - {name: all the way round, stdin: "4 4\nnorth east south west"}
  - {name: k and n have a common factor, stdin: "6 4\na b c d e f"}
  - {name: repeated words, stdin: "6 2\nto be or not to be"}
  - {name: words that look like numbers, stdin: "4 1\n007 1.50 -0 1e3"}
  - {name: words on several lines, stdin: "5 2\none two\nthree\nfour five"}

  - name: from a file to a file
    points: 2
    args: [in.txt, out.txt]
    files: {in.txt: "7 3\na b c d e f g\n"}
    output_files: {out.txt: d e f g a b c}

  - name: the second file is there already
    args: [words.txt, rotated.txt]
    files: {words.txt: "3 1\nred green blue\n", rotated.txt: "an older and longer answer\n"}
    output_files: [rotated.txt]

  - name: very many words
    points: 2
    generate: {program: many_words.py, count: 1}
    limits: {time: 4s}
