format: 1
name: Nested loops in Java
reference: ../../reference/nested-loops-java/Loops.java
languages: [java]
support: [Driver.java]

mistakes:
  - program: ../../reference/nested-loops-java/samples/diagonal_left_out
    hint: In the triangle, j goes up to and including i.
  - program: ../../reference/nested-loops-java/samples/numbers_added
    hint: Between two numbers, + adds. Put a " " between them.

cases:
  - name: a rectangle
    args: [rectangleOfStars, 3, 5]
    stdout: |
      *****
      *****
      *****
  - {name: one star, args: [rectangleOfStars, 1, 1]}
  - {name: a tall rectangle, args: [rectangleOfStars, 4, 2]}
  - {name: a rectangle with no rows, args: [rectangleOfStars, 0, 3]}
  - {name: a rectangle with no columns, args: [rectangleOfStars, 2, 0]}

  - {name: products, args: [products, 2, 3]}
  - {name: one product, args: [products, 1, 1]}
  - {name: products of two digits, args: [products, 12, 4]}
  - {name: products with no rows, args: [products, 0, 2]}
  - {name: products with no columns, args: [products, 2, 0]}

  - {name: a triangle, args: [triangleOfProducts, 3]}
  - {name: a triangle of one row, args: [triangleOfProducts, 1]}
  - {name: a large triangle, args: [triangleOfProducts, 11]}
  - {name: a triangle with no rows, args: [triangleOfProducts, 0]}
