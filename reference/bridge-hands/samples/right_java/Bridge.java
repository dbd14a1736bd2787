// A sample: a right solution.
import java.util.*;

public class Bridge {
    static final String RANKS = "AKQJT98765432";
    static final String[] SUITS = {"CLUBS", "DIAMONDS", "HEARTS", "SPADES"};

    public static void main(String[] args) {
        Scanner input = new Scanner(System.in);
        while (input.hasNextLine()) {
            String line = input.nextLine().trim();
            if (line.isEmpty()) continue;
            List<String> cards = Arrays.asList(line.split("\\s+"));
            String problem = problem(cards);
            if (problem == null) show(cards);
            else System.out.println("ERROR: " + problem);
            System.out.println();
        }
    }

    static String problem(List<String> cards) {
        for (String card : cards)
            if (!card.matches("[2-9TJQKA][CDHS]")) return "bad card " + card;
        Set<String> seen = new HashSet<>();
        for (String card : cards)
            if (!seen.add(card)) return "duplicate card " + card;
        return cards.size() == 13 ? null : "expected 13 cards, got " + cards.size();
    }

    static void show(List<String> cards) {
        for (String suit : SUITS) {
            StringBuilder line = new StringBuilder(suit);
            for (char rank : RANKS.toCharArray())
                if (cards.contains(new String(new char[] {rank, suit.charAt(0)})))
                    line.append(' ').append(rank == 'T' ? "10" : String.valueOf(rank));
            System.out.println(line);
        }
    }
}
