// The rescue heuristic nearest, with no library: --heuristic "cmd:java Nearest.java"
import java.io.*;
import java.util.*;

public class Nearest {
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        for (String state; (state = in.readLine()) != null; ) {
            double[] rates = numbers(state, "rates"), distances = numbers(state, "distances");
            int trucks = numbers(state, "trucks").length / 2;
            double total = 0;
            for (int person = 0; person < rates.length; person++) {
                double nearest = Double.POSITIVE_INFINITY;
                for (int truck = 0; truck < trucks; truck++)
                    nearest = Math.min(nearest, distances[person * trucks + truck]);
                total += rates[person] * (nearest - 1);
            }
            System.out.println(total);
            System.out.flush();
        }
    }

    /** All the numbers under a key, row after row. Null is infinity, true 1 and false 0. */
    static double[] numbers(String state, String key) {
        int from = state.indexOf('"' + key + '"') + key.length() + 3, to = state.indexOf('"', from);
        StringTokenizer words = new StringTokenizer(state.substring(from, to < 0 ? state.length() : to), "[],}");
        double[] values = new double[words.countTokens()];
        for (int i = 0; i < values.length; i++) {
            String word = words.nextToken().replace("null", "Infinity").replace("true", "1").replace("false", "0");
            values[i] = Double.parseDouble(word);
        }
        return values;
    }
}
