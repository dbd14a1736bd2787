// This program runs javac once for each request, in its own working folder. See warm_javac.py.

import java.io.*;
import java.lang.reflect.Field;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.nio.file.attribute.FileTime;
import java.util.*;
import java.util.concurrent.TimeUnit;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;

public class JavacServer {
    // A quarter of javac's own stack, so that code which might overflow that one fails here.
    static final int STACK = 256 << 10;
    static final int LONGEST_LOG = 100_000;
    static final int MOST_CLASSES = 2000;
    static final int MOST_BYTES = 16 << 20;
    static final String PLUGINS = "META-INF/services/com.sun.source.util.Plugin";
    // This stays empty. By default, the JVM and javac would load code from the student's files.
    static final String NO_CODE = System.getProperty("java.class.path");
    static final Path HERE = Paths.get(".");
    static final DataInputStream in = new DataInputStream(System.in);
    static final DataOutputStream out = new DataOutputStream(new BufferedOutputStream(System.out));

    public static void main(String[] unused) throws Exception {
        Files.createDirectory(Paths.get(NO_CODE));
        Thread.setDefaultUncaughtExceptionHandler((thread, error) -> Runtime.getRuntime().halt(1));
        reset();
        reply(Map.of());
        // Another thread compiles, so that this one notices at once if the grader hangs up.
        for (Thread compiler = null; in.read() >= 0; compiler.start()) {
            if (compiler != null) compiler.join();
            List<String> arguments = new ArrayList<>();
            for (int left = in.readInt(); left > 0; left--) arguments.add(readText());
            for (int left = in.readInt(); left > 0; left--) readFile();
            compiler = new Thread(null, () -> answer(arguments), "javac", STACK);
        }
        Runtime.getRuntime().halt(0);
    }

    static void answer(List<String> arguments) {
        try {
            Map<Path, byte[]> made = hasPlugin(arguments) ? Map.of() : compile(arguments);
            reset();
            reply(made);
        } catch (IOException | ReflectiveOperationException error) {
            throw new IllegalStateException(error);
        }
    }

    /** Returns whether a plain javac would run a plugin, which it does even with -proc:none. */
    static boolean hasPlugin(List<String> arguments) throws IOException {
        String[] entries = arguments.get(arguments.indexOf("-cp") + 1).split(File.pathSeparator);
        URL[] urls = new URL[entries.length];
        for (int i = 0; i < urls.length; i++) urls[i] = Paths.get(entries[i]).toUri().toURL();
        try (URLClassLoader finder = new URLClassLoader(urls, null)) {
            return finder.findResource(PLUGINS) != null;
        }
    }

    /** Returns the files that javac wrote, or none if it failed or came near a build's limits. */
    static Map<Path, byte[]> compile(List<String> arguments) throws IOException {
        Map<Path, FileTime> before = new HashMap<>();
        for (Path path : paths()) before.put(path, Files.getLastModifiedTime(path));
        arguments.addAll(0, List.of("-processorpath", NO_CODE));
        StringWriter log = new StringWriter();
        PrintWriter writer = new PrintWriter(log);
        ToolProvider javac = ToolProvider.findFirst("javac").get();
        int status = javac.run(writer, writer, arguments.toArray(new String[0]));
        // Above 2, javac has run out of stack or memory, or crashed, and cannot be trusted again.
        if (status > 2) throw new IllegalStateException();
        if (status != 0 || log.getBuffer().length() > LONGEST_LOG) return Map.of();
        Map<Path, byte[]> made = new LinkedHashMap<>();
        long bytes = 0;
        for (Path path : paths()) {
            if (Files.isDirectory(path)) continue;
            if (Files.getLastModifiedTime(path).equals(before.get(path))) continue;
            bytes += Files.size(path);
            if (bytes > MOST_BYTES || made.size() == MOST_CLASSES) return Map.of();
            made.put(path, Files.readAllBytes(path));
        }
        return made;
    }

    /** Removes all that one compilation could leave for the next. */
    static void reset() throws IOException, ReflectiveOperationException {
        List<Path> paths = paths();
        Collections.reverse(paths);
        for (Path path : paths) Files.delete(path);
        // javac reuses its tables of names, and sorts some types by when it first saw their names.
        Field tables = Class.forName("com.sun.tools.javac.util.SharedNameTable").getDeclaredField("freelist");
        tables.setAccessible(true);
        tables.set(null, tables.getType().getMethod("nil").invoke(null));
    }

    static List<Path> paths() throws IOException {
        try (Stream<Path> all = Files.walk(HERE)) {
            return all.skip(1).collect(Collectors.toCollection(ArrayList::new));
        }
    }

    static void readFile() throws IOException {
        String name = readText();
        if (name.endsWith("/")) {
            Files.createDirectory(Paths.get(name));
            return;
        }
        // Given a source and a class file of one name, javac uses the newer.
        FileTime changed = FileTime.from(in.readLong(), TimeUnit.NANOSECONDS);
        Files.setLastModifiedTime(Files.write(Paths.get(name), readBytes()), changed);
    }

    static String readText() throws IOException {
        return new String(readBytes(), StandardCharsets.UTF_8);
    }

    static byte[] readBytes() throws IOException {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        return bytes;
    }

    static void reply(Map<Path, byte[]> files) throws IOException {
        out.writeInt(files.size());
        for (Map.Entry<Path, byte[]> file : files.entrySet()) {
            writeBytes(file.getKey().toString().getBytes(StandardCharsets.UTF_8));
            writeBytes(file.getValue());
        }
        out.flush();
    }

    static void writeBytes(byte[] bytes) throws IOException {
        out.writeInt(bytes.length);
        out.write(bytes);
    }
}
