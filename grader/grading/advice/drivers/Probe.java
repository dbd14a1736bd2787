// This class watches a Java program, and runs its edits. See __init__.py for the protocol.
package grader_probe;

import java.io.*;
import java.net.URL;
import java.nio.file.*;
import java.util.*;

public final class Probe {
    public static int edit = Integer.parseInt(System.getenv("GRADER_EDIT"));

    private static final long MOST_STEPS = Long.parseLong(System.getenv("GRADER_STEPS"));
    private static final int OUT_OF_STEPS = 113, SITES = 4096, LONGEST_WINDOW = 1 << 23;
    private static final long[] counts = new long[SITES];
    private static final boolean[] reached = new boolean[SITES];
    private static final Map<String, byte[]> classFiles = new HashMap<>();
    private static final long LONGEST_MILLISECONDS = 1000;
    private static volatile long steps;
    private static long window = 64;
    private static volatile Trial trial;

    public static boolean at(int site) {
        steps++;
        if (MOST_STEPS == 0) watch(site);
        else if (steps > MOST_STEPS) exit(OUT_OF_STEPS);
        return true;
    }

    /** Takes the place of System.exit, so that the process can go on to the next edit. */
    public static void exit(int status) {
        if (trial == null) {
            System.out.flush();
            Runtime.getRuntime().halt(status);
        }
        if (trial.parentOf(Thread.currentThread().getThreadGroup())) trial.end(status);
        throw new Error();
    }

    private static void watch(int site) {
        if (!reached[site]) trace("reached\t\t" + site + "\n");
        reached[site] = true;
        counts[site]++;
        if (steps < window) return;
        StringBuilder lines = new StringBuilder("window\t" + steps + "\n");
        for (site = 0; site < SITES; site++) {
            if (counts[site] > 0) lines.append("ran\t\t" + site + "\t" + counts[site] + "\n");
        }
        trace(lines.toString());
        Arrays.fill(counts, 0);
        steps = 0;
        window = Math.min(2 * window, LONGEST_WINDOW);
    }

    private static void trace(String lines) {
        try (OutputStream file = new FileOutputStream(".grader-probe/trace", true)) {
            file.write(lines.getBytes());
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    /** The request has the edits, the most bytes of output, and the files to restore and collect. */
    public static void main(String[] args) throws Exception {
        List<String> request = Files.readAllLines(Paths.get(".grader-probe/request"));
        String[] restored = fields(request.get(2)), collected = fields(request.get(3));
        Map<String, byte[]> inputs = new HashMap<>();
        for (String name : restored) inputs.put(name, read(name));
        byte[] stdin = System.in.readAllBytes();
        OutputStream runs = new FileOutputStream(".grader-probe/runs");
        for (String number : fields(request.get(0))) {
            for (String name : collected) new File(name).delete();
            for (String name : restored) Files.write(Paths.get(name), inputs.get(name));
            ByteArrayOutputStream out = new ByteArrayOutputStream(), err = new ByteArrayOutputStream();
            System.setIn(new BufferedInputStream(new ByteArrayInputStream(stdin)));
            System.setOut(new PrintStream(out, true, "UTF-8"));
            System.setErr(new PrintStream(err, true, "UTF-8"));
            edit = Integer.parseInt(number);
            steps = 0;
            trial = new Trial(args);
            Thread thread = new Thread(trial, trial, "main");
            thread.setContextClassLoader(new FreshClasses());
            thread.start();
            thread.join(LONGEST_MILLISECONDS);
            steps = MOST_STEPS; // If its few steps are slow, the next one ends it.
            thread.join();
            List<byte[]> outputs = new ArrayList<>(List.of(out.toByteArray(), err.toByteArray()));
            for (String name : collected) outputs.add(read(name));
            StringBuilder header = new StringBuilder().append(trial.status);
            ByteArrayOutputStream bodies = new ByteArrayOutputStream();
            for (byte[] each : outputs) {
                int size = each == null ? -1 : Math.min(each.length, Integer.parseInt(request.get(1)));
                header.append(' ').append(size);
                if (size > 0) bodies.write(each, 0, size);
            }
            runs.write(header.append('\n').toString().getBytes());
            bodies.writeTo(runs);
        }
        Runtime.getRuntime().halt(0);
    }

    private static String[] fields(String line) {
        return line.isEmpty() ? new String[0] : line.split("\t");
    }

    private static byte[] read(String name) throws IOException {
        return new File(name).isFile() ? Files.readAllBytes(Paths.get(name)) : null;
    }

    /** This is one run of the main class, with the threads that it starts. */
    private static final class Trial extends ThreadGroup implements Runnable {
        private final String[] args;
        volatile Integer status;

        Trial(String[] args) {
            super("main");
            this.args = args;
        }

        @Override public void run() {
            try {
                Class<?> type = Thread.currentThread().getContextClassLoader().loadClass(args[0]);
                java.lang.reflect.Method main = type.getDeclaredMethod("main", String[].class);
                main.setAccessible(true);
                main.invoke(null, (Object) Arrays.copyOfRange(args, 1, args.length));
                end(0);
            } catch (Throwable error) {
                end(1);
            }
        }

        synchronized void end(int first) {
            if (status == null) status = first;
        }

        @Override public void uncaughtException(Thread thread, Throwable error) {}
    }

    /** Loads the classes that are not in a jar anew, so that their static fields start afresh. */
    private static final class FreshClasses extends ClassLoader {
        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) return loaded;
            byte[] code = name.startsWith("grader_probe.") || name.startsWith("java.") ? null : classFile(name);
            return code == null ? super.loadClass(name, resolve) : defineClass(name, code, 0, code.length);
        }

        private synchronized byte[] classFile(String name) throws ClassNotFoundException {
            if (!classFiles.containsKey(name)) {
                URL url = getSystemResource(name.replace('.', '/').concat(".class"));
                try (InputStream file = url != null && url.getProtocol().equals("file") ? url.openStream() : null) {
                    classFiles.put(name, file == null ? null : file.readAllBytes());
                } catch (IOException error) {
                    throw new ClassNotFoundException(name, error);
                }
            }
            return classFiles.get(name);
        }
    }
}
