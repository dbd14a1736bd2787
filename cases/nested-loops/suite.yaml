format: 1
name: Nested loops
reference: ../../reference/nested-loops/loops.py
languages: [python]

mistakes:
  - program: ../../reference/nested-loops/samples/rows_for_columns.py
    hint: The outer loop counts the rows, and the inner one the stars in a row.
  - program: ../../reference/nested-loops/samples/one_long_line.py
    hint: End the line after each row, outside the inner loop.
  - program: ../../reference/nested-loops/samples/counts_from_one.py
    hint: Both i and j start at 0, and stay below their limits.
  - program: ../../reference/nested-loops/samples/diagonal_left_out.py
    hint: In the triangle, j goes up to and including i.

cases:
  - name: a rectangle
    call: rectangleOfStars(3, 5)
    stdout: |
      *****
      *****
      *****
  - {name: one star, call: "rectangleOfStars(1, 1)"}
  - {name: a tall rectangle, call: "rectangleOfStars(4, 2)"}
  - {name: a rectangle with no rows, call: "rectangleOfStars(0, 3)"}
  - {name: a rectangle with no columns, call: "rectangleOfStars(2, 0)"}

  - {name: products, call: "products(2, 3)"}
  - {name: one product, call: "products(1, 1)"}
  - {name: products of two digits, call: "products(12, 4)"}
  - {name: products with no rows, call: "products(0, 2)"}
  - {name: products with no columns, call: "products(2, 0)"}

  - {name: a triangle, call: "triangleOfProducts(3)"}
  - {name: a triangle of one row, call: "triangleOfProducts(1)"}
  - {name: a large triangle, call: "triangleOfProducts(11)"}
  - {name: a triangle with no rows, call: "triangleOfProducts(0)"}
