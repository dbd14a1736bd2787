package grader.tests;

import java.lang.reflect.Modifier;
import java.util.*;
import org.junit.runner.*;
import org.junit.runner.manipulation.*;
import org.junit.runner.notification.*;

/** Lists or runs tests with JUnit 4. */
public final class GraderJUnit4 extends RunListener {
    private final Map<Description, String> ids = new LinkedHashMap<>();

    public static void main(String[] args) {
        try {
            GraderReport.open();
            for (Map.Entry<String, String> each : GraderReport.CLASSES.entrySet()) {
                GraderReport.start(GraderReport.idOf(each.getValue(), each.getKey(), ""), false);
                Class<?> type = Class.forName(each.getKey(), false, GraderJUnit4.class.getClassLoader());
                if (hasTests(type)) new GraderJUnit4().run(type, each.getValue());
                GraderReport.end("");
            }
            GraderReport.finish(null);
        } catch (Throwable error) {
            GraderReport.finish(error);
        }
    }

    private static boolean hasTests(Class<?> type) {
        RunWith runner = type.getAnnotation(RunWith.class);
        if (runner != null && runner.value() == org.junit.runners.Suite.class) return false;
        boolean found = runner != null || junit.framework.TestCase.class.isAssignableFrom(type);
        for (Class<?> at = type; at != null; at = at.getSuperclass()) {
            for (java.lang.reflect.Method method : at.getDeclaredMethods()) found |= method.isAnnotationPresent(org.junit.Test.class);
        }
        return found && !Modifier.isAbstract(type.getModifiers());
    }

    private void run(Class<?> type, String file) {
        Runner runner = Request.aClass(type).getRunner();
        boolean isBroken = runner instanceof org.junit.internal.runners.ErrorReportingRunner;
        if (!isBroken) identify(runner.getDescription(), file, new HashMap<>());
        if (!isBroken && GraderReport.WANTED.isEmpty()) return;
        try {
            if (!isBroken) new Filter() {
                @Override public String describe() { return "wanted"; }
                @Override public boolean shouldRun(Description test) {
                    return ids.containsKey(test) || test.getChildren().stream().anyMatch(this::shouldRun);
                }
            }.apply(runner);
        } catch (NoTestsRemainException none) {
            return;
        }
        RunNotifier notifier = new RunNotifier();
        notifier.addListener(this);
        runner.run(notifier);
    }

    private void identify(Description test, String file, Map<String, Integer> counts) {
        for (Description child : test.getChildren()) identify(child, file, counts);
        if (test.getMethodName() == null) return;
        String[] parts = test.getMethodName().split("[\\[(]", 2);
        String id = GraderReport.idOf(file, test.getClassName(), parts[0]);
        if (parts.length > 1) id += "[" + counts.merge(id, 1, Integer::sum) + "]";
        if (GraderReport.WANTED.isEmpty()) {
            String parameters = parts.length > 1 ? parts[1].replaceFirst("]$", "") : "";
            GraderReport.list(id, parameters, test.getAnnotation(org.junit.Ignore.class) != null);
        } else if (GraderReport.wanted(id) != null) {
            ids.put(test, GraderReport.wanted(id));
        }
    }

    @Override public void testStarted(Description test) {
        if (ids.containsKey(test)) GraderReport.start(ids.get(test), true);
    }

    @Override public void testFailure(Failure failure) {
        Throwable error = failure.getException();
        org.junit.ComparisonFailure texts = error instanceof org.junit.ComparisonFailure ? (org.junit.ComparisonFailure) error : null;
        GraderReport.fail(null, error, texts == null ? null : texts.getExpected(), texts == null ? null : texts.getActual());
    }

    @Override public void testAssumptionFailure(Failure failure) {
        GraderReport.fail("skipped", failure.getException(), null, null);
    }

    @Override public void testFinished(Description test) {
        if (ids.containsKey(test)) GraderReport.end("");
    }
}
