import static org.junit.jupiter.api.Assertions.*;

import org.junit.jupiter.api.Test;

class CounterTest {
    private final Counter counter = new Counter();

    @Test
    void addsUp() {
        counter.add(2);
        counter.add(3);
        assertEquals(5, counter.total());
    }

    @Test
    void refusesNegatives() {
        assertThrows(IllegalArgumentException.class, () -> counter.add(-1));
    }
}
