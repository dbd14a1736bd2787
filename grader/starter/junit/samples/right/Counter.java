public class Counter {
    private int total;

    public void add(int amount) {
        if (amount < 0) throw new IllegalArgumentException("negative");
        total += amount;
    }

    public int total() {
        return total;
    }
}
