/** Calls the method of Loops that the first argument names, with the others as its numbers. */
public class Driver {
    public static void main(String[] args) {
        int rows = Integer.parseInt(args[1]);
        if (args[0].equals("rectangleOfStars")) {
            Loops.rectangleOfStars(rows, Integer.parseInt(args[2]));
        } else if (args[0].equals("products")) {
            Loops.products(rows, Integer.parseInt(args[2]));
        } else {
            Loops.triangleOfProducts(rows);
        }
    }
}
