// A test framework and its VSTest adapter, so that the real `dotnet test` has something to run without NuGet.
// It names tests as xUnit does, and as NUnit does for a fixture with arguments.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using Microsoft.VisualStudio.TestPlatform.ObjectModel;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Adapter;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Logging;

public class FactAttribute : Attribute { }

public class TestFixtureAttribute(int argument) : Attribute
{
    public int Argument => argument;
}

[FileExtension(".dll"), DefaultExecutorUri(Name), ExtensionUri(Name)]
public class TinyAdapter : ITestDiscoverer, ITestExecutor
{
    const string Name = "executor://tiny";

    public void DiscoverTests(
        IEnumerable<string> sources, IDiscoveryContext context, IMessageLogger logger, ITestCaseDiscoverySink sink)
    {
        foreach (var (test, _, _) in Find(sources)) sink.SendTestCase(test);
    }

    public void RunTests(IEnumerable<string> sources, IRunContext context, IFrameworkHandle handle)
    {
        var filter = context.GetTestCaseFilter(["FullyQualifiedName"], _ => TestCaseProperties.FullyQualifiedName);
        foreach (var (test, type, method) in Find(sources))
        {
            if (filter != null && !filter.MatchTestCase(test, _ => test.FullyQualifiedName)) continue;
            var result = new TestResult(test) { Outcome = TestOutcome.Passed, StartTime = DateTimeOffset.Now };
            try
            {
                method.Invoke(Activator.CreateInstance(type), null);
            }
            catch (TargetInvocationException error)
            {
                (result.Outcome, result.ErrorMessage) = (TestOutcome.Failed, error.InnerException.Message);
            }
            result.Duration = DateTimeOffset.Now - result.StartTime;
            handle.RecordResult(result);
        }
    }

    public void RunTests(IEnumerable<TestCase> tests, IRunContext context, IFrameworkHandle handle) =>
        RunTests(tests.Select(test => test.Source).Distinct(), context, handle);

    public void Cancel() { }

    static IEnumerable<(TestCase, Type, MethodInfo)> Find(IEnumerable<string> sources) =>
        from source in sources
        from type in Assembly.LoadFrom(source).GetTypes()
        where !type.IsAbstract
        let fixture = type.GetCustomAttribute<TestFixtureAttribute>()
        from method in type.GetMethods()
        where method.IsDefined(typeof(FactAttribute))
        let name = $"{type.FullName}{(fixture == null ? "" : $"({fixture.Argument})")}.{method.Name}"
        select (new TestCase(name, new Uri(Name), source), type, method);
}
