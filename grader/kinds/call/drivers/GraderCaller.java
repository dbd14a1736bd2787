// This driver makes one call in Java, and reports how far it got. It knows no answer.
// Its imports name each class, so that a student's own List or Map cannot take its place.
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

@SuppressWarnings("overloads")
final class GraderCaller {
    interface Action { void run() throws Throwable; }

    interface Expression { Object get() throws Throwable; }

    private static final Object VOID = new Object();

    public static void main(String[] args) throws Throwable {
        // The request has the call's number, a flag that only C++ needs, and the classes to load.
        String[] request = Files.readAllLines(Paths.get(".grader/request")).get(0).split(" ");
        String name = GraderCaller.class.getName().replace("GraderCaller", "grader_call_");
        try {
            report("importing", "");
            for (int i = 2; i < request.length; i++) Class.forName(request[i]);
            report("setup", "");
            ((Action) Class.forName(name.concat(request[0])).getDeclaredConstructor().newInstance()).run();
        } catch (Throwable error) {
            error.setStackTrace(Arrays.stream(error.getStackTrace())
                .filter(frame -> !frame.getClassName().matches(".*(GraderCaller|grader_call_).*"))
                .toArray(StackTraceElement[]::new));
            throw error;
        }
        System.out.flush();
        System.exit(0);
    }

    // The compiler picks this overload only for a call that has no value.
    static void call(Action action) throws Throwable {
        call(() -> { action.run(); return VOID; });
    }

    static void call(Expression expression) throws Throwable {
        System.out.print("\036call\036");
        System.out.flush();
        report("calling", "");
        Object value;
        try {
            value = expression.get();
        } catch (Throwable error) {
            List<String> classes = new ArrayList<>();
            for (Class<?> type = error.getClass(); type != Object.class; type = type.getSuperclass()) {
                classes.add(quoted(type.getName()));
            }
            report("calling", ",\"raised\":".concat(classes.toString()));
            throw error;
        }
        report("returned", ",\"value\":".concat(data(value, 0)));
    }

    private static void report(String stage, String rest) throws Exception {
        String text = String.join("", "{\"stage\":", quoted(stage), rest, "}");
        Files.write(Paths.get(".grader/report.json"), text.getBytes("US-ASCII"));
    }

    private static String data(Object value, int depth) {
        if (value == null || value == VOID) return text("None", value == null ? "None" : "void");
        if (value instanceof Boolean) return text("bool", (Boolean) value ? "True" : "False");
        if (value instanceof Float) return text("float32", ((Float) value).doubleValue());
        if (value instanceof Double || value instanceof BigDecimal) return text("float", value);
        boolean isJavas = value.getClass().getName().startsWith("java.");
        if (value instanceof Number && isJavas) return text("int", value);
        if (value instanceof CharSequence || value instanceof Character) return text("str", value);
        if (value instanceof Enum) return text("str", ((Enum<?>) value).name());
        if (depth > 60) return text("other", "...");
        if (value instanceof Optional) return data(((Optional<?>) value).orElse(null), depth + 1);
        if (value instanceof Map) return items("dict", ((Map<?, ?>) value).entrySet(), depth);
        if (value instanceof Map.Entry) {
            Map.Entry<?, ?> entry = (Map.Entry<?, ?>) value;
            return items("tuple", Arrays.asList(entry.getKey(), entry.getValue()), depth);
        }
        if (value instanceof Collection) return items(value instanceof Set ? "set" : "list", (Collection<?>) value, depth);
        if (!value.getClass().isArray()) return text("other", "an object of ".concat(value.getClass().getName()));
        List<Object> items = new ArrayList<>();
        for (int i = 0; i < Array.getLength(value); i++) items.add(Array.get(value, i));
        return items("list", items, depth);
    }

    private static String items(String kind, Collection<?> items, int depth) {
        List<String> parts = new ArrayList<>();
        for (Object item : items) parts.add(data(item, depth + 1));
        return String.join("", "[", quoted(kind), ",\"\",[", String.join(",", parts), "]]");
    }

    private static String text(String kind, Object value) {
        return String.join("", "[", quoted(kind), ",", quoted(value.toString()), "]");
    }

    private static String quoted(String text) {
        StringBuilder out = new StringBuilder("\"");
        for (char c : text.toCharArray()) {
            if (c >= 32 && c < 127 && c != '"' && c != '\\') out.append(c);
            else out.append("\\u").append(Integer.toHexString(0x10000 + c).substring(1));
        }
        return out.append('"').toString();
    }
}
