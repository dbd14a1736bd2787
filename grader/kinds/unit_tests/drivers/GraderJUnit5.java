package grader.tests;

import java.lang.reflect.Method;
import java.util.*;
import org.junit.jupiter.api.Disabled;
import org.junit.platform.engine.*;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.*;
import org.junit.platform.launcher.*;
import org.junit.platform.launcher.core.*;
import org.opentest4j.AssertionFailedError;

/** Lists or runs tests with JUnit 5. */
public final class GraderJUnit5 implements TestExecutionListener {
    private static final String INVOCATION = "/[test-template-invocation:#";
    private final boolean isListing = GraderReport.WANTED.isEmpty();
    private final Map<String, String> ids = new LinkedHashMap<>(); // by JUnit's own ids
    private final Set<String> unlisted = new LinkedHashSet<>();
    private final List<DiscoverySelector> selected = new ArrayList<>();
    private String current = "";

    public static void main(String[] args) {
        try {
            GraderReport.open();
            Launcher launcher = LauncherFactory.create(LauncherConfig.builder()
                .enableTestEngineAutoRegistration(false).enableTestExecutionListenerAutoRegistration(false)
                .addTestEngines(new org.junit.jupiter.engine.JupiterTestEngine()).build());
            for (Map.Entry<String, String> each : GraderReport.CLASSES.entrySet()) {
                GraderReport.start(GraderReport.idOf(each.getValue(), each.getKey(), ""), false);
                new GraderJUnit5().run(launcher, each.getKey(), each.getValue());
                GraderReport.end("");
            }
            GraderReport.finish(null);
        } catch (Throwable error) {
            GraderReport.finish(error);
        }
    }

    private static LauncherDiscoveryRequest request(List<DiscoverySelector> selectors) {
        // A junit-platform.properties could be the student's.
        return LauncherDiscoveryRequestBuilder.request().enableImplicitConfigurationParameters(false).selectors(selectors).build();
    }

    private void run(Launcher launcher, String className, String file) throws ClassNotFoundException {
        Class<?> type = Class.forName(className, false, GraderJUnit5.class.getClassLoader());
        List<DiscoverySelector> classes = new ArrayList<>(List.of(DiscoverySelectors.selectClass(type)));
        for (Class<?> inner : type.getDeclaredClasses()) classes.add(DiscoverySelectors.selectClass(inner));
        TestPlan plan = launcher.discover(request(classes));
        for (TestIdentifier root : plan.getRoots()) identify(plan, root, file, false);
        if (!selected.isEmpty()) launcher.execute(request(selected), this);
        for (String id : unlisted) GraderReport.list(id, "", false);
    }

    private void identify(TestPlan plan, TestIdentifier test, String file, boolean isOff) {
        TestSource source = test.getSource().orElse(null);
        String key = test.getUniqueId();
        if (source instanceof ClassSource) {
            isOff |= ((ClassSource) source).getJavaClass().isAnnotationPresent(Disabled.class);
            ids.put(key, GraderReport.idOf(file, ((ClassSource) source).getClassName(), ""));
        } else if (source instanceof MethodSource) {
            Method method = ((MethodSource) source).getJavaMethod();
            String id = GraderReport.idOf(file, ((MethodSource) source).getClassName(), method.getName());
            while (ids.containsValue(id)) id += "'"; // The name is overloaded.
            ids.put(key, id);
            isOff |= method.isAnnotationPresent(Disabled.class);
            // Only running a parameterised test shows how many sets of parameters it has.
            if (isListing && (isOff || !key.contains("[test-template:"))) GraderReport.list(id, "", isOff);
            else if (isListing ? unlisted.add(id) : GraderReport.WANTED.contains(id)) selected.add(DiscoverySelectors.selectUniqueId(key));
            for (String wanted : GraderReport.WANTED) {
                if (wanted.startsWith(id + "[")) selected.add(DiscoverySelectors.selectUniqueId(key + INVOCATION + wanted.substring(id.length() + 1)));
            }
        }
        for (TestIdentifier child : plan.getChildren(test)) identify(plan, child, file, isOff);
    }

    /** Returns the id of a class, a method or one of its invocations, or null for anything else. */
    private String idOf(TestIdentifier test) {
        int at = test.getUniqueId().lastIndexOf(INVOCATION);
        if (at < 0) return ids.get(test.getUniqueId());
        return ids.get(test.getUniqueId().substring(0, at)) + "[" + test.getUniqueId().substring(at + INVOCATION.length());
    }

    @Override public void executionStarted(TestIdentifier test) {
        String id = idOf(test);
        if (id == null || !current.isEmpty()) return; // The parts of a wanted test count as one.
        if (isListing && test.isTest()) {
            unlisted.remove(id.substring(0, id.lastIndexOf('[')));
            GraderReport.list(id, test.getDisplayName().replaceFirst("^\\[\\d+] ", ""), false);
        }
        if (GraderReport.WANTED.contains(id)) current = test.getUniqueId();
        GraderReport.start(id, !current.isEmpty());
    }

    @Override public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        Throwable error = isListing ? null : result.getThrowable().orElse(null);
        if (error instanceof AssertionFailedError && ((AssertionFailedError) error).isExpectedDefined()) {
            AssertionFailedError values = (AssertionFailedError) error;
            GraderReport.fail(null, error, values.getExpected().getStringRepresentation(), values.getActual().getStringRepresentation());
        } else if (error != null) {
            GraderReport.fail(result.getStatus() == TestExecutionResult.Status.ABORTED ? "skipped" : null, error, null, null);
        }
        if (current.isEmpty() ? idOf(test) != null : current.equals(test.getUniqueId())) {
            current = "";
            GraderReport.end(test.getDisplayName().matches("[\\w$]+\\(.*\\)|\\[\\d+] .*") ? "" : test.getDisplayName());
        }
    }
}
