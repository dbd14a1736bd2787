/** A sample mistake: j stops short of i. */
public class Loops {
    public static void rectangleOfStars(int rows, int columns) {
        for (int row = 0; row < rows; row++) {
            for (int column = 0; column < columns; column++) {
                System.out.print("*");
            }
            System.out.println();
        }
    }

    public static void products(int rows, int columns) {
        for (int i = 0; i < rows; i++) {
            for (int j = 0; j < columns; j++) {
                printProduct(i, j);
            }
        }
    }

    public static void triangleOfProducts(int rows) {
        for (int i = 0; i < rows; i++) {
            for (int j = 0; j < i; j++) {
                printProduct(i, j);
            }
        }
    }

    private static void printProduct(int i, int j) {
        System.out.println(i + " " + j + " " + i * j);
    }
}
