package grader.tests;

import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;

/** Reads the request, writes a line of JSON as each test starts and ends, and stops one that runs on. */
public final class GraderReport {
    /** For the name of each test class, its file. */
    static final Map<String, String> CLASSES = new LinkedHashMap<>();
    /** The ids of the tests to run. If there are none, the tests are only listed. */
    static final Set<String> WANTED = new HashSet<>();

    private static final int LONGEST_TEXT = 4000;
    private static final double WARM_UP_SECONDS = 0.3; // The JVM's own threads count as well.
    private static final Deque<String> running = new ArrayDeque<>();
    private static final ByteArrayOutputStream printed = new ByteArrayOutputStream() {
        @Override public synchronized void write(int b) { if (count < LONGEST_TEXT) super.write(b); }
        @Override public synchronized void write(byte[] b, int from, int size) {
            super.write(b, from, Math.min(size, LONGEST_TEXT - count));
        }
    };
    private static OutputStream file;
    private static double time, loadingTime, started, allowed = Double.MAX_VALUE;
    private static int threads;
    private static String failure;

    private GraderReport() {}

    static void open() throws IOException {
        List<String> lines = Files.readAllLines(Paths.get(".grader/request.txt"));
        time = Double.parseDouble(lines.get(0)) + WARM_UP_SECONDS;
        loadingTime = Double.parseDouble(lines.get(1));
        for (String line : lines.subList(2, lines.size())) {
            String[] fields = line.split("\t");
            if (fields.length == 2) CLASSES.put(fields[0], fields[1]); else WANTED.add(line);
        }
        file = new FileOutputStream(".grader/report.jsonl");
        System.setOut(new PrintStream(printed, true, "UTF-8"));
        System.setErr(System.out);
        Thread watch = new Thread() { @Override public void run() { watch(); } };
        watch.setDaemon(true);
        watch.start();
        Runtime.getRuntime().addShutdownHook(new Thread() { @Override public void run() { abort("exit"); } });
    }

    /** Returns the id of a class, or of its method if one is named. */
    static String idOf(String file, String className, String method) {
        String classes = className.substring(className.lastIndexOf('.') + 1).replace("$", "::");
        return file + "::" + classes + (method.isEmpty() ? "" : "::" + method);
    }

    /** Returns the id under which a test is wanted: its own, its method's, or else null. */
    static String wanted(String id) {
        String method = id.replaceFirst("\\[\\d+]$", "");
        return WANTED.contains(id) ? id : WANTED.contains(method) ? method : null;
    }

    static synchronized void list(String id, String parameters, boolean isOff) {
        write("{\"test\":{\"id\":" + quote(id) + ",\"parameters\":" + quote(parameters) + ",\"is_off\":" + isOff + "}}");
    }

    static synchronized void start(String id, boolean isTest) {
        running.push(id);
        failure = null;
        printed.reset();
        threads = Thread.activeCount();
        started = cpuSeconds();
        allowed = isTest ? time : loadingTime;
        write("{\"start\":" + quote(id) + "}");
    }

    /** Notes why the current test fails, unless it has failed already. */
    static synchronized void fail(String kind, Throwable error, String expected, String actual) {
        if (failure != null) return;
        while (error.getCause() != null && (error instanceof ExceptionInInitializerError
                || error instanceof NoClassDefFoundError || isUnexpected(error))) {
            error = error.getCause();
        }
        if (kind == null) kind = error instanceof AssertionError ? "assertion" : "exception";
        StringJoiner frames = new StringJoiner(",");
        for (StackTraceElement at : new LinkedHashSet<>(Arrays.asList(error.getStackTrace()))) {
            if (at.getModuleName() == null && at.getFileName() != null && !at.getClassName().matches("(org\\.)?junit\\..*")) {
                frames.add("[" + quote(at.getFileName()) + "," + at.getLineNumber() + "]");
            }
        }
        failure = "{\"kind\":\"" + kind + "\",\"exception\":" + quote(error.getClass().getSimpleName())
            + ",\"message\":" + quote(Objects.toString(error.getMessage(), ""))
            + ",\"expected\":" + quote(expected) + ",\"actual\":" + quote(actual) + ",\"frames\":[" + frames + "]}";
    }

    private static boolean isUnexpected(Throwable error) {
        return error.getClass().getName().startsWith("org.junit") && !(error instanceof AssertionError)
            && error.getCause().getStackTrace().length > 0 && !error.getClass().getName().contains("Time");
    }

    /** Takes the place of a test's code that does not compile. No catch can make the test pass. */
    public static Error uncompiled(String reason) {
        Error error = new Error(reason);
        if (!WANTED.isEmpty()) fail("uncompiled", error, null, null);
        return error;
    }

    static synchronized void end(String title) {
        String output = new String(printed.toByteArray(), StandardCharsets.UTF_8);
        write("{\"end\":" + quote(running.pop()) + ",\"cpu\":" + (cpuSeconds() - started) + ",\"failure\":" + failure
            + ",\"title\":" + quote(title) + ",\"output\":" + quote(output) + "}");
        // The next test must not pay for what this one left running.
        if (failure != null && Thread.activeCount() > threads) Runtime.getRuntime().halt(0);
        failure = null;
        started = cpuSeconds();
        allowed = loadingTime;
    }

    /** Ends the process, after failing the current test with an error that JUnit let through. */
    static synchronized void finish(Throwable error) {
        if (error != null && !running.isEmpty()) {
            fail(null, error, null, null);
            end("");
        }
        Runtime.getRuntime().halt(0);
    }

    private static void watch() {
        for (;;) {
            java.util.concurrent.locks.LockSupport.parkNanos(100_000_000);
            synchronized (GraderReport.class) {
                if (cpuSeconds() - started > allowed) abort("timeout");
            }
        }
    }

    private static synchronized void abort(String kind) {
        Error where = new Error();
        for (Map.Entry<Thread, StackTraceElement[]> each : Thread.getAllStackTraces().entrySet()) {
            if (each.getKey().getName().equals("main")) where.setStackTrace(each.getValue());
        }
        fail(kind, where, null, null);
        finish(where);
    }

    private static double cpuSeconds() {
        return ProcessHandle.current().info().totalCpuDuration().orElse(java.time.Duration.ZERO).toMillis() / 1e3;
    }

    private static void write(String line) {
        try {
            file.write((line + "\n").getBytes(StandardCharsets.UTF_8));
        } catch (IOException error) {
            Runtime.getRuntime().halt(1);
        }
    }

    private static String quote(String text) {
        if (text == null) return "null";
        StringBuilder json = new StringBuilder("\"");
        for (char c : text.substring(0, Math.min(text.length(), LONGEST_TEXT)).toCharArray()) {
            if (c < ' ' || c == '"' || c == '\\') json.append("\\u").append(Integer.toHexString(0x10000 + c).substring(1));
            else json.append(c);
        }
        return json.append('"').toString();
    }
}
