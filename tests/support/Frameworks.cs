// Stand-ins for the parts of the test libraries that generated tests use, and a program that runs those tests.
// The overloads are those of the real libraries, so that a call which fits none, or several, fails here too.
#nullable disable
using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Threading.Tasks;

public abstract class TestMark : Attribute
{
    public string Skip { get; set; }
}

public class IgnoreMark : Attribute { }

public static class Check
{
    public static void That(bool holds, object expected = null, object actual = null)
    {
        if (!holds) throw new Exception($"expected {Show(expected)}, found {Show(actual)}");
    }

    public static void Same(object expected, object actual) => That(Equals(expected, actual), expected, actual);

    public static void Items(IEnumerable expected, IEnumerable actual) =>
        That(expected.Cast<object>().SequenceEqual(actual.Cast<object>()), expected, actual);

    public static void Close(double expected, double actual, double by) =>
        That(Math.Abs(expected - actual) <= by, expected, actual);

    public static T Throws<T>(Action action) where T : Exception
    {
        try { action(); }
        catch (Exception error) when (error.GetType() == typeof(T)) { return (T)error; }
        throw new Exception($"expected {typeof(T)}");
    }

    public static T Rejects<T>(Func<Task> action) where T : Exception =>
        Throws<T>(() => action().GetAwaiter().GetResult());

    static string Show(object value) =>
        value is IEnumerable items and not string ? string.Join(", ", items.Cast<object>()) : $"{value}";

    public static void Main()
    {
        var tests = Assembly.GetExecutingAssembly().GetTypes().SelectMany(type => type.GetMethods());
        foreach (var test in tests.Where(method => method.IsDefined(typeof(TestMark))))
            Console.WriteLine($"{test.DeclaringType}.{test.Name} {Run(test)}");
    }

    static string Run(MethodInfo test)
    {
        if (test.GetCustomAttribute<TestMark>().Skip != null || test.IsDefined(typeof(IgnoreMark))) return "skipped";
        try
        {
            (test.Invoke(Activator.CreateInstance(test.DeclaringType), null) as Task)?.Wait();
            return "passed";
        }
        catch (Exception error)
        {
            return $"failed: {error.GetBaseException().Message.ReplaceLineEndings(" ")}";
        }
    }
}

namespace Xunit
{
    public class FactAttribute : TestMark { }

    public static class Record
    {
        public static Exception Exception(Action code) { code(); return null; }
        public static Exception Exception(Func<object> code) { code(); return null; }
    }

    public static class Assert
    {
        public static void Equal<T>(T expected, T actual)
        {
            if (expected is IEnumerable items) Check.Items(items, (IEnumerable)actual);
            else Check.Same(expected, actual);
        }
        public static void Equal<T>(IEnumerable<T> expected, IEnumerable<T> actual) => Check.Items(expected, actual);
        public static void Equal(string expected, string actual) => Check.Same(expected, actual);
        public static void InRange<T>(T actual, T low, T high) where T : IComparable =>
            Check.That(low.CompareTo(actual) <= 0 && high.CompareTo(actual) >= 0, high, actual);
        public static void Null(object actual) => Check.Same(null, actual);
        public static void True(bool? actual) => Check.Same(true, actual);
        public static void False(bool? actual) => Check.Same(false, actual);
        public static void Empty(IEnumerable actual) => Check.Items(new int[0], actual);
        public static void StartsWith(string start, string actual) => Check.That(actual.StartsWith(start), start, actual);
        public static T Throws<T>(Action code) where T : Exception => Check.Throws<T>(code);
        public static T Throws<T>(Func<object> code) where T : Exception => Check.Throws<T>(() => code());
        [Obsolete("Use ThrowsAsync", true)]
        public static T Throws<T>(Func<Task> code) where T : Exception => null;
        public static Task<T> ThrowsAsync<T>(Func<Task> code) where T : Exception => Task.FromResult(Check.Rejects<T>(code));
    }
}

namespace NUnit.Framework
{
    public class TestFixtureAttribute : Attribute { }
    public class TestAttribute : TestMark { }
    public class IgnoreAttribute : IgnoreMark { public IgnoreAttribute(string reason) { } }
    public delegate void TestDelegate();
    public delegate Task AsyncTestDelegate();

    public record Constraint(Action<object> Apply, object Expected = null)
    {
        public Constraint Within(double by) =>
            new(actual => Check.Close(Convert.ToDouble(Expected), Convert.ToDouble(actual), by));
    }

    public static class Is
    {
        public static Constraint Null => EqualTo(null);
        public static Constraint True => EqualTo(true);
        public static Constraint False => EqualTo(false);
        public static Constraint Empty => EqualTo(new int[0]);
        public static Constraint EqualTo(object expected) => new(actual => Xunit.Assert.Equal(expected, actual), expected);
    }

    public static class Does
    {
        public static Constraint StartWith(string start) => new(actual => Xunit.Assert.StartsWith(start, (string)actual));
    }

    public static class Assert
    {
        public static void That<T>(T actual, Constraint constraint) => constraint.Apply(actual);
        public static void DoesNotThrow(TestDelegate code) => code();
        public static T Throws<T>(TestDelegate code) where T : Exception => Check.Throws<T>(() => code());
        public static T ThrowsAsync<T>(AsyncTestDelegate code) where T : Exception => Check.Rejects<T>(() => code());
    }
}

namespace Microsoft.VisualStudio.TestTools.UnitTesting
{
    public class TestClassAttribute : Attribute { }
    public class TestMethodAttribute : TestMark { }
    public class IgnoreAttribute : IgnoreMark { public IgnoreAttribute(string reason) { } }

    public static class CollectionAssert
    {
        public static void AreEqual(ICollection expected, ICollection actual) => Check.Items(expected, actual);
    }

    public static class StringAssert
    {
        public static void StartsWith(string actual, string start) => Xunit.Assert.StartsWith(start, actual);
    }

    public static class Assert
    {
        public static void AreEqual<T>(T expected, T actual) => Check.Same(expected, actual);
        public static void AreEqual(double expected, double actual, double by) => Check.Close(expected, actual, by);
        public static void AreEqual(float expected, float actual, float by) => Check.Close(expected, actual, by);
        public static void IsNull(object actual) => Check.Same(null, actual);
        public static void IsTrue(bool? actual) => Check.Same(true, actual);
        public static void IsFalse(bool? actual) => Check.Same(false, actual);
        public static T ThrowsExactly<T>(Action code) where T : Exception => Check.Throws<T>(code);
        public static T ThrowsExactly<T>(Func<object> code) where T : Exception => Check.Throws<T>(() => code());
        public static Task<T> ThrowsExactlyAsync<T>(Func<Task> code) where T : Exception =>
            Task.FromResult(Check.Rejects<T>(code));
    }
}

namespace FluentAssertions
{
    public record Caught<T>(T Which);

    public class Of<T>(T actual)
    {
        public void Be(T expected) => Check.Same(expected, actual);
        public void BeNull() => Check.Same(null, actual);
        public void BeTrue() => Check.Same(true, actual);
        public void BeFalse() => Check.Same(false, actual);
        public void BeApproximately(T expected, T by) =>
            Check.Close(Convert.ToDouble(expected), Convert.ToDouble(actual), Convert.ToDouble(by));
        public void BeEmpty() => Xunit.Assert.Empty((IEnumerable)actual);
        public void Equal(IEnumerable expected) => Check.Items(expected, (IEnumerable)actual);
        public void StartWith(string start) => Xunit.Assert.StartsWith(start, actual as string);
        public void NotThrow() => (actual as Action)();
        public Caught<E> ThrowExactly<E>() where E : Exception => new(Check.Throws<E>(actual as Action));
        public Task<Caught<E>> ThrowExactlyAsync<E>() where E : Exception =>
            Task.FromResult(new Caught<E>(Check.Rejects<E>(actual as Func<Task>)));
    }

    public static class FluentActions
    {
        public static Of<T> Should<T>(this T actual) => new(actual);
        public static Action Invoking(Action code) => code;
        public static Func<Task> Awaiting(Func<Task> code) => code;
    }
}

namespace Shouldly
{
    public static class Should
    {
        public static void ShouldBe<T>(this T actual, T expected) => Xunit.Assert.Equal(expected, actual);
        public static void ShouldBe(this double actual, double expected, double by) => Check.Close(expected, actual, by);
        public static void ShouldBe(this float actual, float expected, double by) => Check.Close(expected, actual, by);
        public static void ShouldBe<T>(this IEnumerable<T> actual, IEnumerable<T> expected, bool ignoreOrder = false) =>
            Check.Items(expected, actual);
        public static void ShouldBeNull<T>(this T actual) => Check.Same(null, actual);
        public static void ShouldBeEmpty<T>(this IEnumerable<T> actual) => Xunit.Assert.Empty(actual);
        public static void ShouldStartWith(this string actual, string start) => Xunit.Assert.StartsWith(start, actual);
        public static void NotThrow(Action code) => code();
        public static T Throw<T>(Action code) where T : Exception => Check.Throws<T>(code);
        public static Task<T> ThrowAsync<T>(Func<Task> code) where T : Exception => Task.FromResult(Check.Rejects<T>(code));
    }
}

namespace Moq
{
    public class Mock : DispatchProxy
    {
        public static T Of<T>() where T : class => Create<T, Mock>();
        protected override object Invoke(MethodInfo method, object[] arguments) => null;
    }
}
